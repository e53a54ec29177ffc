import { allMatches, fold } from "../text/strings.js";
import { VERSIONED_KINDS } from "./shapes.js";
import { rangeOf, rangesMeet } from "./versions.js";

/** Words that any description of a fault may use, and that therefore tell no two faults apart. */
const FILLER = new Set(
  `a an the this that these it its is are was were be been has have had do does of in on at to for from by with as and or
  but so than too very there any also here which what when if can cannot could should must may will no not none never
  without missing lack lacks lacking absent undefined unspecified defined specified stated given story stories
  requirement requirements document spec word term used uses use`.split(/\s+/),
);
const JAPANESE_FILLER = /未定義|未記載|定義|記載|不足|欠落|存在|ストーリー|要件/g;
/** The trade's several words for one thing. */
const SYNONYMS: readonly [RegExp, string][] = [
  [/\b(?:failure|error|negative|unhappy|sad)[ -](?:case|path|scenario|flow|acs?\b(?!-\d))s?/g, "failure criterion"],
  [/\bacs?\b(?!-?\d)|\b(?:acceptance )?criteri(?:on|a)\b|受け?入れ?(?:基準|条件)/g, " criterion "],
  [/\b(?:ambiguous|ambiguity|vagueness)\b/g, "vague"],
  [/失敗系|エラー系|失敗ケース|エラーケース/g, "異常系"],
  [/曖昧な?(?:表現|語)|あいまい/g, "曖昧 "],
];
/** The quoted title after a story's name says where the fault is, not what it is. */
const TITLE = /(?<=(?:\bstory|ストーリー|\d) ?)(?:"[^"]{1,200}"|“[^”]{1,200}”|「[^」]{1,200}」)/;
const CJK_RUN = /[\p{Script=Han}]+|[\p{Script=Katakana}ー]+/gu;

interface Wording {
  readonly words: ReadonlySet<string>;
  /** Ids and numbers. */
  readonly marks: ReadonlySet<string>;
  readonly quoted: ReadonlySet<string>;
  /** What is quoted, but for a story's title. */
  readonly faulted: ReadonlySet<string>;
}

function quotedIn(text: string): Set<string> {
  const quotes = allMatches(text, /(?:["“「『`]|(?<![a-z])['‘])([^"“”「」『』`'‘’]{1,80})["”」』`'’]/g);
  return new Set(quotes.map((match) => match[1] ?? ""));
}

export function wordingOf(description: string): Wording {
  const given = fold(description).slice(0, 2000);
  const text = SYNONYMS.reduce((said, [words, word]) => said.replace(words, word), given);
  const marks = new Set(text.match(/(?:\b[a-z]{1,6}-?)?\d+(?:[.-]\d+)*/g));
  const words = new Set<string>();
  for (const word of text.replace(/(?:\b[a-z]{1,6}-?)?\d+/g, " ").match(/[\p{Script=Latin}\p{Script=Cyrillic}]+/gu) ??
    []) {
    if (!FILLER.has(word)) words.add(word.replace(/(?<=...)(?:ing|ed|es|s|e)$/, ""));
  }
  // Japanese has no spaces; its kanji and katakana carry the meaning, and pairs of them stand in for words.
  for (const run of text.replace(JAPANESE_FILLER, " ").match(CJK_RUN) ?? []) {
    for (let i = 0; i < Math.max(1, run.length - 1); i++) words.add(run.slice(i, i + 2));
  }
  return { words, marks, quoted: quotedIn(given), faulted: quotedIn(given.replace(TITLE, " ")) };
}

/**
 * Whether two descriptions at one place name the same fault. `maybe` is for an adjudicator to decide. The bar for `same`
 * is high, because merging two faults into one could turn a reject into a pass. `shared` is their category, if they have the same.
 */
export function likeness(a: Wording, b: Wording, shared: string | undefined): "same" | "maybe" | "different" {
  const sameCategory = shared !== undefined;
  const inside = overlap(a.words, b.words);
  const rivals = (x: ReadonlySet<string>, y: ReadonlySet<string>) => x.size > 0 && y.size > 0 && overlap(x, y) < 1;
  if (rivals(a.marks, b.marks) || rivals(a.quoted, b.quoted))
    return inside >= 0.3 && sameCategory ? "maybe" : "different";
  // Each saying something that the other does not is how "no upper limit" differs from "no lower limit".
  const [fewer, more] = [Math.min(a.words.size, b.words.size), Math.max(a.words.size, b.words.size)];
  if (inside === 1 && (fewer * 2 >= more || (sameCategory && fewer > 1))) return "same";
  // Only for vagueness is the quoted word itself the fault. A quoted field may lack both a limit and a format.
  if (shared === "ambiguous" && overlap(a.faulted, b.faulted) === 1) return "same";
  return sameCategory || inside >= 0.3 ? "maybe" : "different";
}

/** The share of the smaller set that the larger one holds. */
function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const [small, large] = a.size <= b.size ? [a, b] : [b, a];
  let shared = 0;
  for (const word of small) if (large.has(word)) shared++;
  return small.size === 0 ? 0 : shared / small.size;
}

const NEGATION = /\b(?:no|not|never|none|without|false)\b|ない|なし|不可/;

/** A value of the form `auth: required; retry: 3`, by property. */
function propertiesOf(value: string): Map<string, string> | undefined {
  const properties = new Map<string, string>();
  for (const part of value.split("; ")) {
    const [, name, text = ""] = /^([^\s:]{1,200}): (.*)$/s.exec(part) ?? [];
    if (!name) return undefined;
    properties.set(name, properties.has(name) ? `${properties.get(name)}, ${text}` : text);
  }
  return properties;
}

/** Values that list properties agree unless they differ on one that both give. A `purpose` is free wording. */
export function valuesAgree(kind: string, a: string, b: string): boolean {
  const [ours, theirs] = [propertiesOf(a), propertiesOf(b)];
  if (!ours || !theirs) return textsAgree(kind, a, b);
  return [...ours].every(([name, text]) => name === "purpose" || textsAgree(kind, text, theirs.get(name) ?? ""));
}

/** The value, with the properties that only an agreeing value gives. */
export function completed(value: string, other: string): string {
  const ours = propertiesOf(value);
  const added = ours ? [...(propertiesOf(other) ?? [])].filter(([name]) => !ours.has(name)) : [];
  return [value, ...added.map(([name, text]) => `${name}: ${text}`)].join("; ");
}

/** Two texts agree if one says no more than a part of the other: `18` and `^18.2.0`, but not `17`. Ranges agree if they meet. */
function textsAgree(kind: string, a: string, b: string): boolean {
  const [x, y] = [fold(a), fold(b)];
  if (x === y || x === "" || y === "") return true;
  const [ours, theirs] = VERSIONED_KINDS.has(kind) ? [rangeOf(x), rangeOf(y)] : [];
  if (ours && theirs) return rangesMeet(ours, theirs);
  if (NEGATION.test(x) !== NEGATION.test(y)) return false;
  const tokens = (text: string) => text.replace(/\bv(?=\d)|\.[x*]\b/g, "").match(/\d+(?:\.\d+)*|\p{L}+/gu) ?? [];
  const same = (p: string, q: string) =>
    p === q || (VERSIONED_KINDS.has(kind) && (p.startsWith(`${q}.`) || q.startsWith(`${p}.`)));
  const within = (part: string[], whole: string[]) => part.every((p) => whole.some((q) => same(p, q)));
  const [xs, ys] = [tokens(x.slice(0, 2000)), tokens(y.slice(0, 2000))];
  return within(xs, ys) || within(ys, xs);
}
