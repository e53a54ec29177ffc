/** Reading JSON that a model or a person wrote, which may hold anything. */
import { clip } from "../text/strings.js";
import { isRecord } from "../text/values.js";

export function isFilled(value: unknown): value is string {
  return typeof value === "string" && tidy(value) !== "";
}

/** Text as the plan keeps it: trimmed, with `\n` line ends and no NUL. No text file could give anything else back. */
export function tidy(text: string): string {
  return text.replaceAll("\0", "").replace(/\r\n?/g, "\n").trim();
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? Array.from(value) : [];
}

/** A value as a message shows it: short, on one line, with control characters escaped. */
export function quote(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(clip(value, 80));
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "[…]" : "{…}";
  return String(value);
}
