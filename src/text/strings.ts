import { createHash } from "node:crypto";
import { andMore, sayIn } from "./locale.js";

/** Orders by code unit, so that the order is the same on every machine and in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** At most `max` code units and an ellipsis, never cut inside a character. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const last = text.charCodeAt(max - 1);
  return `${text.slice(0, last >= 0xd800 && last <= 0xdbff ? max - 1 : max)}…`;
}

/** Evens out width, letter case and white space, for comparing what people wrote. */
export function fold(text: string): string {
  const even = /[^ -~]/.test(text) ? text.normalize("NFKC") : text;
  return even
    .toLowerCase()
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/** As `matchAll`, which copies its pattern at each call: for a long pattern, that costs more than the search. */
export function allMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (!pattern.global || match[0] === "") throw new Error(`${pattern} must be global, and match no empty text.`);
    matches.push(match);
  }
  return matches;
}

/** "a, b, c and 4 more". */
export function listSome(items: readonly string[], max: number, more = andMore(sayIn("en"))): string {
  return items.slice(0, max).join(", ") + (items.length > max ? more(items.length - max) : "");
}

/** Text that cannot start a new line, move a terminal's cursor or turn the writing direction. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
}

/** How many code units two texts have in common at their start. */
export function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
