/** Memory grows with the parts of a text more than with its bytes. These count them before any parser does. */
import { InputError } from "../errors.js";

const MAX_VALUES = 1_000_000;
const VALUE_MARKS = ",[{";
const MAX_CELLS = 500_000;

export function overLimit(shown: string, limit: number, what: string, next = "Split it"): InputError {
  return new InputError("too_large", `${shown} is over the limit of ${limit.toLocaleString("en")} ${what}. ${next}.`);
}

/** Whether the text holds more than `limit` of these characters in all. */
export function holdsOver(text: string, marks: string, limit: number): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  for (const mark of marks) {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) if (++count > limit) return true;
  }
  return false;
}

export function hasTooManyValues(json: string): boolean {
  return holdsOver(json, VALUE_MARKS, MAX_VALUES);
}

export function checkValues(json: string, shown: string, limit = MAX_VALUES): void {
  if (holdsOver(json, VALUE_MARKS, limit))
    throw overLimit(shown, limit, "values, counted by commas and opening brackets");
}

/** Cells are counted by whatever could separate them. */
export function checkLines(text: string, shown: string, lines: number): void {
  if (holdsOver(text, "\n", lines)) throw overLimit(shown, lines, "lines");
  const separators = /\.(?:md|markdown|feature)$/i.test(shown) ? "|" : /\.[ct]sv$/i.test(shown) ? ",;\t|" : "";
  if (holdsOver(text, separators, MAX_CELLS)) throw overLimit(shown, MAX_CELLS, "table cells");
}

/** Also true of a value that contains itself. */
export function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}
