import * as z from "zod";
import { InputError, type Warn } from "../errors.js";
import { fold } from "../text/strings.js";
import { nearest } from "../text/suggest.js";
import { isRecord } from "../text/values.js";

const ALIASES = new Map([
  ["specialty", "speciality"],
  ["roles", "role"],
]);

/** The key of `known` that `key` stands for, whatever its letter case and separators. */
export function knownKey(key: string, known: readonly string[]): string | undefined {
  const bare = (text: string) => text.toLowerCase().replace(/[-_\s]/g, "");
  const find = (wanted: string | undefined) => known.find((name) => bare(name) === wanted);
  return known.includes(key) ? key : (find(bare(key)) ?? find(ALIASES.get(bare(key))));
}

/** The key of `known` that `key` is so close to that it must be a slip. */
export function misspeltKey(key: string, known: readonly string[]): string | undefined {
  return nearest(key, known, key.length <= 6 ? 1 : 2);
}

/**
 * Checks a settings file against its schema. A key that is nearly one of ours is an error, since a setting that is
 * silently ignored does harm. Any other unknown key is a warning, so that files shared with other programs load.
 */
export function checkSettings<T>(schema: z.ZodType<T>, data: unknown, file: string, warn: Warn): T {
  // A file is checked once, so a compiled check would not pay.
  const parsed = schema.safeParse(mendKeys(schema, data, { file, warn }, ""), { jitless: true });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 5).map((issue) => {
    const cause = issue.message.replace(/^Invalid (input|option): /, "");
    return `"${issue.path.join(".") || "(top level)"}": ${cause}`;
  });
  throw new InputError("invalid_setting", `${file}: ${faults.join("; ")}. Correct it and try again.`);
}

interface Place {
  readonly file: string;
  readonly warn: Warn;
}

function mendKeys(schema: z.core.$ZodType, data: unknown, place: Place, path: string): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) {
    return mendKeys(schema.unwrap(), data, place, path);
  }
  if (schema instanceof z.ZodArray && Array.isArray(data)) {
    return data.map((item, i) => mendKeys(schema.element, item, place, `${path}${i}.`));
  }
  if (schema instanceof z.ZodNumber && typeof data === "string" && /^\d+(?:\.\d+)?$/.test(data)) return Number(data);
  if (!isRecord(data)) return data;
  if (schema instanceof z.ZodRecord) {
    const entries = Object.entries(data);
    return Object.fromEntries(entries.map(([k, v]) => [k, mendKeys(schema.valueType, v, place, `${path}${k}.`)]));
  }
  return schema instanceof z.ZodObject ? mendObject(schema, data, place, path) : data;
}

function mendObject(schema: z.ZodObject, data: Record<string, unknown>, place: Place, path: string): unknown {
  const known = Object.keys(schema.shape);
  const mended: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(data)) {
    const name = knownKey(key, known);
    if (name === undefined) {
      const meant = misspeltKey(key, known);
      if (meant) {
        throw new InputError(
          "misspelt_setting",
          `${place.file}: unknown key "${path}${key}". Did you mean "${meant}"?`,
        );
      }
      if (!/^(\$|\/\/)/.test(key)) place.warn(`${place.file}: unknown key "${path}${key}" is ignored.`);
    } else if (name in mended) {
      throw new InputError("repeated_key", `${place.file}: "${path}${key}" repeats "${name}". Keep one of them.`);
    } else {
      // `null` is how JSON says "not set".
      mended[name] = value === null ? undefined : mendKeys(schema.shape[name], value, place, `${path}${name}.`);
    }
  }
  return mended;
}

/** One of some words, in any letter case. */
export function oneOf<const Word extends string>(...words: [Word, ...Word[]]) {
  const find = (value: unknown) => words.find((word) => typeof value === "string" && fold(word) === fold(value));
  return z.preprocess((value) => find(value) ?? value, z.enum(words));
}

/** A string, or a list of them. */
export const Strings = z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()));
