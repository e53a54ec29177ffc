import { isRecord } from "../text/values.js";
import type { JsonSchema } from "./model.js";

/** Keywords that some server refuses, or that make it drop the schema silently. They are still checked on our side. */
const UNSAFE =
  /^(?:\$schema|\$id|default|format|pattern|multipleOf|uniqueItems|(?:min|max)(?:imum|Length|Items|Properties)|exclusiveM..imum)$/;
const SCHEMA_MAPS = ["properties", "$defs", "definitions"];
const NOT_STRICT = ["oneOf", "allOf", "not", "if", "patternProperties", "prefixItems"];

/** The schema as servers accept it, and whether it meets the rules of strict mode. */
export function wireSchema(schema: JsonSchema): { schema: JsonSchema; strict: boolean } {
  let strict = true;
  const walk = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(walk);
    if (!isRecord(node)) return node;
    const out: JsonSchema = {};
    for (const [key, value] of Object.entries(node)) {
      if (UNSAFE.test(key)) continue;
      if (NOT_STRICT.includes(key)) strict = false;
      if (key === "enum" || key === "const") out[key] = value;
      else if (!SCHEMA_MAPS.includes(key) || !isRecord(value)) out[key] = walk(value);
      else out[key] = Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, walk(inner)]));
    }
    if ([out.type].flat().includes("object")) {
      const required: unknown[] = Array.isArray(out.required) ? out.required : [];
      if (isRecord(out.properties)) out.additionalProperties ??= false;
      const names = isRecord(out.properties) ? Object.keys(out.properties) : [];
      if (out.additionalProperties !== false || names.some((name) => !required.includes(name))) strict = false;
    }
    return out;
  };
  const walked = walk(schema);
  return { schema: isRecord(walked) ? walked : schema, strict };
}
