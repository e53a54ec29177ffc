import * as z from "zod";
import { InputError } from "../errors.js";
import { decode } from "../text/decode.js";
import { parseJson } from "../text/json.js";
import { clip, listSome } from "../text/strings.js";
import { suggest } from "../text/suggest.js";
import { isRecord } from "../text/values.js";

/** A body is JSON whatever its Content-Type says, since `curl -d` says otherwise. No body is `{}`. */
export function jsonOf(bytes: Buffer): Record<string, unknown> {
  const text = decode(bytes);
  if (text === undefined) throw invalid("The body is not text. Send a JSON object in UTF-8.");
  const value = text.trim() === "" ? {} : (parseJson(text, "body") ?? {});
  if (!isRecord(value)) throw invalid("The body is not a JSON object. Send {} with the fields inside.");
  return value;
}

const BOOLEANS = new Map([
  ...["true", "1", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "0", "no", "off"].map((word) => [word, false] as const),
]);

/** A query holds only text, so each value is read as the type of its field. An empty one counts as absent. */
export function queryOf(query: Record<string, string>, schema: z.ZodObject): Record<string, unknown> {
  const typed = (field: unknown, text: string): unknown => {
    if (field instanceof z.ZodOptional || field instanceof z.ZodDefault) return typed(field.unwrap(), text);
    if (field instanceof z.ZodBoolean) return BOOLEANS.get(text.toLowerCase()) ?? text;
    return field instanceof z.ZodNumber && Number.isFinite(Number(text)) ? Number(text) : text;
  };
  const given = Object.entries(query).filter(([, text]) => text !== "");
  return Object.fromEntries(given.map(([name, text]) => [name, typed(schema.shape[name], text)]));
}

export function checked<Schema extends z.ZodObject>(schema: Schema, given: Record<string, unknown>): z.output<Schema> {
  let parsed = schema.safeParse(given);
  // Only the nulls that the schema refuses count as absent: those inside `metadata` or `result` are the client's data.
  if (parsed.error?.issues.filter(({ path }) => dropNull(given, path)).length) parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map((issue) => {
    if (issue.code !== "unrecognized_keys") return `${clip(issue.path.join("."), 80)}: ${clip(issue.message, 300)}`;
    const key = clip(issue.keys[0] ?? "", 80);
    const fields = Object.keys(schema.shape);
    const hint = issue.path.length === 0 && fields.length > 0 ? ` (${suggest(key, fields)})` : "";
    return `${[...issue.path, key].join(".")}: no such field${hint}`;
  });
  throw invalid(`The request does not fit: ${listSome(causes, 5)}. GET /openapi.json describes each route.`);
}

function dropNull(value: unknown, [key, ...rest]: readonly PropertyKey[]): boolean {
  if (!isRecord(value) || typeof key !== "string") return false;
  return rest.length > 0 ? dropNull(value[key], rest) : value[key] === null && delete value[key];
}

function invalid(message: string): InputError {
  return new InputError("invalid_request", message);
}
