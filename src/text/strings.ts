import { createHash } from "node:crypto";
import { distance } from "fastest-levenshtein";
import { hasTooManyValues, nestsDeeper } from "./size.js";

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

/** The candidate that `word` is likely a misspelling of. */
export function nearest(word: string, candidates: Iterable<string>, within = reach(word)): string | undefined {
  let best: string | undefined;
  let bestDistance = within + 1;
  const wanted = fold(word);
  for (const candidate of candidates) {
    const other = fold(candidate);
    const d = swapsNeighbours(wanted, other) ? 1 : distance(wanted, other);
    if (d < bestDistance) [best, bestDistance] = [candidate, d];
  }
  return best;
}

function reach(word: string): number {
  return Math.max(2, Math.floor(word.length / 3));
}

function swapsNeighbours(a: string, b: string): boolean {
  if (a.length !== b.length || a === b) return false;
  let i = 0;
  while (a[i] === b[i]) i++;
  return a[i] === b[i + 1] && a[i + 1] === b[i] && a.slice(i + 2) === b.slice(i + 2);
}

/** The end of an error about an unknown name: the nearest one, or else the choices. */
export function suggest(word: string, candidates: readonly string[]): string {
  const near = nearest(word, candidates);
  if (near !== undefined) return `Did you mean "${near}"?`;
  return candidates.length > 0 ? `Choose from: ${listSome(candidates, 20)}.` : "There is none to choose from.";
}

/** "a, b, c and 4 more". */
export function listSome(
  items: readonly string[],
  max: number,
  more: (n: number) => string = (n) => ` and ${n} more`,
): string {
  return items.slice(0, max).join(", ") + (items.length > max ? more(items.length - max) : "");
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item of each key, in order. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Text that cannot start a new line, move a terminal's cursor or turn the writing direction. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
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

/** How many code units two texts have in common at their start. */
export function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
