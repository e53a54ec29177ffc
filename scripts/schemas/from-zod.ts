/** A JSON Schema of a settings file, made from the zod schema that reads it. */
import * as z from "zod";
import type { Words } from "../../src/checks/review/rule.js";
import { knownKey, Strings } from "../../src/config/keys.js";
import { LocaleName } from "../../src/config/schema.js";
import type { Say } from "../../src/text/locale.js";

export type Schema = Record<string, unknown>;

export interface Format {
  readonly say: Say;
  /** Each key's description, by its path. */
  readonly words: Readonly<Record<string, Words>>;
  /** By path, what zod's shape does not tell. It is given a way to convert the shape of its members. */
  readonly special: Readonly<Record<string, (convert: (type: z.core.$ZodType) => Schema) => Schema>>;
  /** To take all that the reader takes, with VS Code's own keywords. If not, only the manual's spellings, and no other key. */
  readonly isForgiving: boolean;
}

interface Place extends Format {
  readonly path: readonly string[];
  readonly pointer: string;
}

/** The reader keeps its list of these to itself, so each is put to it before it is used. */
const OTHER_NAMES = ["specialty", "roles"];

/** @param pointer where in its document the result will lie */
export function fromZod(type: z.ZodObject, format: Format, pointer = "#"): Schema {
  return schemaOf(type, { ...format, path: [], pointer });
}

function inner(place: Place, key: string, step: string): Place {
  return { ...place, path: [...place.path, key], pointer: `${place.pointer}/${step}` };
}

function schemaOf(type: z.core.$ZodType, place: Place): Schema {
  if (type instanceof z.ZodOptional || type instanceof z.ZodNullable) return orNull(schemaOf(type.unwrap(), place));
  const special = place.special[place.path.join(".")];
  if (special) return special((part) => schemaOf(part, inner(place, "*", "additionalProperties")));
  if (type === Strings) return { type: ["string", "array"], items: { type: "string" } };
  if (type instanceof z.ZodPipe) return wordOf(type, place, type === LocaleName ? "([-_.].*)?" : "");
  if (type instanceof z.ZodArray) return { type: "array", items: schemaOf(type.element, inner(place, "*", "items")) };
  if (type instanceof z.ZodRecord)
    return {
      type: "object",
      additionalProperties: schemaOf(type.valueType, inner(place, "*", "additionalProperties")),
    };
  if (type instanceof z.ZodObject) return objectOf(type, place);
  // The reader mends no spelling inside a union.
  if (type instanceof z.ZodUnion)
    return { anyOf: type.options.map((option) => schemaOf(option, { ...place, isForgiving: false })) };
  const { $schema: _draft, ...leaf } = z.toJSONSchema(type, { target: "draft-7", io: "input" });
  if (!(type instanceof z.ZodNumber && place.isForgiving)) return leaf;
  const patternErrorMessage = place.say("Write a number.", "数値を書いてください。");
  return { ...leaf, type: [leaf.type, "string"], pattern: "^\\d+(\\.\\d+)?$", patternErrorMessage };
}

function objectOf({ shape }: z.ZodObject, place: Place): Schema {
  const { pointer, say, words, isForgiving } = place;
  const keys = Object.keys(shape);
  const properties: Schema = Object.fromEntries(
    keys.map((key) => {
      const own = inner(place, key, `properties/${key}`);
      const said = words[own.path.join(".")];
      if (!said) throw new Error(`"${own.path.join(".")}" has no description. Give it one in scripts/schemas/.`);
      return [key, { description: say(...said), ...schemaOf(shape[key], own) }];
    }),
  );
  const names = [...keys, ...OTHER_NAMES].flatMap((name) => {
    const key = knownKey(name, keys);
    return key ? { name, key } : [];
  });
  const needed = keys.filter((key) => !z.safeParse(shape[key], undefined).success);
  // `$schema` is one of these, and `//` is how people comment in JSON.
  const remarks = { "^(\\$|//)": {} };
  if (!isForgiving) {
    return {
      type: "object",
      properties: Object.fromEntries(names.map(({ name, key }) => [name, properties[key]])),
      patternProperties: remarks,
      additionalProperties: false,
      ...(needed.length > 0 && { required: needed }),
    };
  }
  const spellings = names.map(({ name, key }) => [keyPattern(name), { $ref: `${pointer}/properties/${key}` }]);
  return {
    type: "object",
    properties,
    patternProperties: { ...Object.fromEntries(spellings), ...remarks },
    // The reader only warns of an unknown key, and this is how a schema says so without failing.
    additionalProperties: {
      deprecationMessage: say(
        "AnimaWorks has no such setting. Check its spelling.",
        "AnimaWorks にこの設定はありません。つづりを確認してください。",
      ),
    },
    ...(needed.length > 0 && {
      allOf: needed.map((key) => ({
        anyOf: [{ required: [key] }, { not: { patternProperties: { [keyPattern(key)]: false } } }],
      })),
    }),
  };
}

/** One of some words; if forgiving, in any letter case or width. The editor offers `examples` as it would an `enum`. */
function wordOf({ out }: z.ZodPipe, place: Place, ending: string): Schema {
  if (out instanceof z.ZodPipe) return wordOf(out, place, ending);
  if (out instanceof z.ZodLiteral) return schemaOf(out, place);
  if (!(out instanceof z.ZodEnum))
    throw new Error(`"${place.path.join(".")}" is a new kind of value. Teach its forms to scripts/schemas/.`);
  const words = out.options.map(String);
  if (!place.isForgiving) return { type: "string", enum: words };
  const wide = (letter: string) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0);
  const forms = (letter: string) => [letter.toLowerCase(), letter.toUpperCase()].flatMap((it) => [it, wide(it)]);
  const spelt = words.map((word) => [...word].map((letter) => `[${forms(letter).join("")}]`).join(""));
  const listed = words.map((word) => `"${word}"`).join(", ");
  return {
    type: "string",
    examples: words,
    pattern: `^\\s*(${spelt.join("|")})\\s*${ending}$`,
    patternErrorMessage: place.say(`Use one of ${listed}.`, `${listed} のいずれかにしてください。`),
  };
}

/** `null` is how JSON says "not set". */
function orNull(schema: Schema): Schema {
  if (Array.isArray(schema.anyOf)) return { ...schema, anyOf: [...schema.anyOf, { type: "null" }] };
  if ("const" in schema) return { anyOf: [schema, { type: "null" }] };
  const words = Array.isArray(schema.enum) && { enum: [...schema.enum, null] };
  return { ...schema, type: [schema.type, "null"].flat(), ...words };
}

/** A key in any letter case and with any separators. */
export function keyPattern(key: string): string {
  const letters = [...key.replaceAll("_", "")].map((letter) => `[${letter}${letter.toUpperCase()}]`);
  return `^${["", ...letters, ""].join("[-_\\s]*")}$`;
}
