import { hasTooManyValues, nestsDeeper } from "./size.js";

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Well past what we write, and well short of what overflows the stack of whatever walks the value next. */
const MAX_STORED_NESTING = 1000;

/** Strict JSON, or `undefined` if the text is none, or is past the limits of size and nesting. */
export function parseOrUndefined(text: string): unknown {
  if (hasTooManyValues(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return text.length > 2 * MAX_STORED_NESTING && nestsDeeper(value, MAX_STORED_NESTING) ? undefined : value;
  } catch {
    return undefined;
  }
}
