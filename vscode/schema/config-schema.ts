/** A JSON Schema of `config.json`, made from the zod schema that reads it, and as forgiving as that reader. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { REVIEW_RULES } from "../../src/checks/review/index.js";
import { knownKey, Strings } from "../../src/config/keys.js";
import { PACKAGE_ROOT } from "../../src/config/packaged.js";
import { ConfigFile, LocaleName } from "../../src/config/schema.js";
import type { Say } from "../../src/text/locale.js";
import { DESCRIPTIONS } from "./descriptions.js";

type Schema = Record<string, unknown>;

/** The reader keeps its list of these to itself, so each is put to it before it is used. */
const OTHER_NAMES = ["specialty", "roles"];
const SETTINGS = "#/definitions/settings";

/**
 * The editor can pick a schema only by a file's name, and many programs have a `config.json`. So the content decides:
 * a file that is surely ours is checked, one that could become ours is only completed, and any other is left alone.
 */
export function configSchema(say: Say): Schema {
  const has = (key: string, value: Schema = {}): Schema => ({
    type: "object",
    not: { patternProperties: { [keyPattern(key)]: { not: value } } },
  });
  const hasOneOf = (object: z.ZodObject): Schema => ({ anyOf: Object.keys(object.shape).map((key) => has(key)) });
  const { gate, budget } = ConfigFile.shape;
  const isOurs = [
    has("animas"),
    has("gate", hasOneOf(gate.unwrap())),
    has("budget", hasOneOf(budget.unwrap())),
    has("silence_seconds"),
  ];
  // A key that is being typed is not yet one of ours, so one stranger is borne with.
  const known = Object.keys(ConfigFile.shape).map(keyPattern).join("|");
  const couldBeOurs = [{ maxProperties: 1 }, { propertyNames: { pattern: `^(\\$|//|$)|${known}` } }];
  const when = (condition: Schema[], so: Schema, otherwise: Schema = {}) =>
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema calls it that.
    ({ if: { anyOf: condition }, then: so, else: otherwise });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    // Two keywords of VS Code's own, which it reads only here at the top.
    allowComments: true,
    allowTrailingCommas: true,
    ...when(isOurs, { $ref: SETTINGS }, when(couldBeOurs, { anyOf: [{ $ref: SETTINGS }, {}] })),
    definitions: { settings: schemaOf(ConfigFile, { path: [], pointer: SETTINGS, say }) },
  };
}

interface Place {
  readonly path: readonly string[];
  readonly pointer: string;
  readonly say: Say;
}

function schemaOf(type: z.core.$ZodType, place: Place): Schema {
  const { path, pointer, say } = place;
  const inner = (key: string, step: string) => ({ say, path: [...path, key], pointer: `${pointer}/${step}` });
  if (type instanceof z.ZodOptional || type instanceof z.ZodNullable) return orNull(schemaOf(type.unwrap(), place));
  if (type === Strings) {
    const examples = path.join(".") === "animas.*.role" || path.at(-1) === "roles" ? packagedRoles() : undefined;
    return { type: ["string", "array"], examples, items: { type: "string", examples } };
  }
  if (type instanceof z.ZodPipe) return wordOf(type, say, type === LocaleName ? "([-_.].*)?" : "");
  if (type instanceof z.ZodArray) return { type: "array", items: schemaOf(type.element, inner("*", "items")) };
  if (type instanceof z.ZodRecord) {
    const value = schemaOf(type.valueType, inner("*", "additionalProperties"));
    const rules = path.join(".") === "rules" ? REVIEW_RULES : [];
    const properties = Object.fromEntries(rules.map(({ name, why }) => [name, { ...value, description: say(...why) }]));
    return { type: "object", properties, additionalProperties: value };
  }
  if (type instanceof z.ZodObject) return objectOf(type, place, inner);
  const { $schema: _draft, ...leaf } = z.toJSONSchema(type, { target: "draft-7", io: "input" });
  if (!(type instanceof z.ZodNumber)) return leaf;
  const patternErrorMessage = say("Write a number.", "数値を書いてください。");
  return { ...leaf, type: [leaf.type, "string"], pattern: "^\\d+(\\.\\d+)?$", patternErrorMessage };
}

function objectOf(
  { shape }: z.ZodObject,
  { pointer, say }: Place,
  inner: (key: string, step: string) => Place,
): Schema {
  const keys = Object.keys(shape);
  const properties = keys.map((key) => {
    const place = inner(key, `properties/${key}`);
    const words = DESCRIPTIONS[place.path.join(".")];
    return [key, { ...schemaOf(shape[key], place), description: words && say(...words) }];
  });
  const spellings = [...keys, ...OTHER_NAMES].flatMap((name) => {
    const key = knownKey(name, keys);
    return key ? [[keyPattern(name), { $ref: `${pointer}/properties/${key}` }]] : [];
  });
  const needed = keys.filter((key) => !z.safeParse(shape[key], undefined).success);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    patternProperties: { ...Object.fromEntries(spellings), "^(\\$|//)": {} },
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

/** One of some words, in any letter case or width. The editor offers `examples` as it would an `enum`. */
function wordOf({ out }: z.ZodPipe, say: Say, ending: string): Schema {
  if (out instanceof z.ZodPipe) return wordOf(out, say, ending);
  if (!(out instanceof z.ZodEnum)) throw new Error("The config has a new kind of value. Teach schemaOf its forms.");
  const words = out.options.map(String);
  const wide = (letter: string) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0);
  const forms = (letter: string) => [letter.toLowerCase(), letter.toUpperCase()].flatMap((it) => [it, wide(it)]);
  const spelt = words.map((word) => [...word].map((letter) => `[${forms(letter).join("")}]`).join(""));
  const listed = words.map((word) => `"${word}"`).join(", ");
  return {
    type: "string",
    examples: words,
    pattern: `^\\s*(${spelt.join("|")})\\s*${ending}$`,
    patternErrorMessage: say(`Use one of ${listed}.`, `${listed} のいずれかにしてください。`),
  };
}

/** `null` is how JSON says "not set". */
function orNull(schema: Schema): Schema {
  if (Array.isArray(schema.anyOf)) return { ...schema, anyOf: [...schema.anyOf, { type: "null" }] };
  return { ...schema, type: [schema.type, "null"].flat() };
}

/** A key in any letter case and with any separators. */
function keyPattern(key: string): string {
  const letters = [...key.replaceAll("_", "")].map((letter) => `[${letter}${letter.toUpperCase()}]`);
  return `^${["", ...letters, ""].join("[-_\\s]*")}$`;
}

function packagedRoles(): string[] {
  const folder = join(PACKAGE_ROOT, "agents");
  const Named = z.object({ name: z.string() });
  return readdirSync(folder).map((file) => Named.parse(parse(readFileSync(join(folder, file), "utf8"))).name);
}
