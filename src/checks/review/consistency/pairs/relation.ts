import { type Clash, type Difference, differenceOf } from "./difference.js";
import { ACTIONS, DIRECTIONS, QUALIFIERS } from "./lexicon.js";
import { type Saying, tokensIn } from "./sayings.js";
import { type Token, tokensOf } from "./tokens.js";

/**
 * How two sayings stand by their words alone.
 * - `same`: they ask one thing. `role`: so they do, for two roles.
 * - `wider`: one has a few words more. `swap`: a word or two stand in place of others.
 * - `clash`: they differ in a number, a negation or a qualifier, and in little else. `isAlone`: in just one such.
 */
export type Relation =
  | { readonly is: "same" | "role" }
  | { readonly is: "wider" | "swap"; readonly only: Difference["only"] }
  | { readonly is: "clash"; readonly clash: Clash; readonly isExact: boolean; readonly isAlone: boolean };

const MAX_ADDED = 6;
const QUOTED = /"[^"]{0,200}"|“[^”]{0,200}”|「[^」]{0,200}」|(?<![a-z])'[^']{0,200}'/gi;
/** What follows one of these is a way to do it, and a product may well offer several. */
const BEFORE_MEANS = /^(?:by|as|via|per|using|through)$/;

export function relationOf(a: Saying, b: Saying): Relation | undefined {
  const [x, y] = [tokensIn(a), tokensIn(b)];
  const whole = differenceOf(x, y);
  // In a scenario the order of the steps is its meaning.
  if (whole.apart || (whole.isReordered && a.kind === "criterion" && b.kind === "criterion" && x.some(isCondition)))
    return undefined;
  const reworded = [...whole.only[0], ...whole.only[1]];
  if (reworded.length === 0 && whole.clashes.length > 0) return clashOf(whole, true);
  const [ours, theirs] = [a, b].map(codeIn);
  if (ours && theirs && ours !== theirs) return undefined;
  if (reworded.length === 0) return sameOrNamedApart(a, b);
  // A word more that pushes another into a new part of the sentence makes it about something else.
  if (whole.isReordered && a.kind === "criterion") return undefined;
  if (!x.some(({ zone }) => zone === "role")) return nearRelation(whole, x, y);

  // A story is what it asks for. Its reason may be put in any words.
  const asked = (tokens: Token[]) => tokens.filter(({ zone }) => zone === "outcome" || zone === "condition");
  const means = differenceOf(asked(x), asked(y));
  const isSame = means.only[0].length + means.only[1].length === 0;
  if (means.apart || asked(x).length < 2) return undefined;
  // Siblings keep one frame and change a word in it. The same words in another order are a retelling.
  const isRetold = means.isReordered && !isSame && means.clashes.length === 0 && !means.only.flat().some(isName);
  if (isRetold && asked(x).length >= 6) return { is: "wider", only: means.only };
  if (reworded.some(({ zone }) => zone === "role")) {
    const isAllElseSame =
      isSame && whole.clashes.length === 0 && reworded.filter(({ zone }) => zone !== "role").length < 2;
    return isAllElseSame ? { is: "role" } : undefined;
  }
  if (!isSame) return nearRelation(means, x, y);
  return means.clashes.length > 0 ? clashOf(means, false) : { is: "wider", only: whole.only };
}

function sameOrNamedApart(a: Saying, b: Saying): Relation | undefined {
  // Test data may differ in nothing but its letter case or a space.
  const [here, there] = [a, b].map(({ item }) => item.text.match(QUOTED)?.map((quote) => quote.slice(1, -1)) ?? []);
  if (here?.length && there?.length && here.join() !== there.join()) return undefined;
  const titles = differenceOf(tokensOf(a.title, "outcome"), tokensOf(b.title, "outcome"));
  const isTurned = titles.clashes.length > 0 && titles.only.every((words) => words.length === 0);
  return isTurned ? clashOf(titles, false) : { is: "same" };
}

/** `spec/` and `specs/` are one word and two folders. */
function codeIn({ kind, document, item }: Saying): string | undefined {
  if (kind === "story") return undefined;
  const source = document.file.lines.slice(item.line - 1, item.endLine).join("\n");
  return source
    .match(/`[^`\n]{1,200}`/g)
    ?.sort()
    .join();
}

/** Another condition with another outcome is another case. */
function clashOf({ clashes, only }: Difference, isExact: boolean): Relation | undefined {
  const zones = new Set([...clashes, ...only[0], ...only[1]].map(({ zone }) => zone));
  const clash = clashes.find(({ zone }) => zone === "outcome") ?? clashes[0];
  if (!clash || zones.has("role") || (zones.has("condition") && zones.has("outcome"))) return undefined;
  return { is: "clash", clash, isExact, isAlone: clashes.length === 1 };
}

function nearRelation(difference: Difference, x: readonly Token[], y: readonly Token[]): Relation | undefined {
  const { only, clashes } = difference;
  const [left, right] = only;
  const words = [...left, ...right];
  const zone = words[0]?.zone ?? "outcome";
  if (words.some((word) => word.zone !== zone || DIRECTIONS.has(word.term))) return undefined;
  if (clashes.length > 0) {
    // "Exports" within 5 s and "large exports" within 60 s is a rule and its exception, so few words may differ.
    const counted = clashes.flatMap(({ sides }) => sides.map((side) => side?.quantity && side.word.toLowerCase()));
    const isAside = (word: Token) => isQualifier(word) || counted.includes(word.follows);
    return words.filter((word) => !isAside(word)).length <= Number(zone === "condition")
      ? clashOf(difference, false)
      : undefined;
  }
  if (left.length === 0 || right.length === 0) return words.length <= MAX_ADDED ? { is: "wider", only } : undefined;
  if (Math.min(left.length, right.length) > 1 && words.length > 4) return undefined;
  if (words.some(isName)) return undefined;
  if (left.every(isQualifier) || right.every(isQualifier)) {
    const clash: Clash = { about: "qualifier", zone, sides: [left[0], right[0]] };
    return words.length > 3 ? undefined : { is: "clash", clash, isExact: false, isAlone: true };
  }
  const isSibling = (isObject(left, x) && isObject(right, y)) || (left.some(isAction) && right.some(isAction));
  return isSibling ? undefined : { is: "swap", only };
}

function isCondition({ zone }: Token): boolean {
  return zone === "condition";
}

function isQualifier({ term, quantity }: Token): boolean {
  return QUALIFIERS.has(term) || quantity !== undefined;
}

function isAction({ term }: Token): boolean {
  return ACTIONS.has(term);
}

/** Capitals, digits and code name one thing among several. So may any Japanese word, which shows no such sign. */
function isName(token: Token): boolean {
  return !isQualifier(token) && /[^a-z -]/.test(token.word);
}

/** Whether the words are what is acted on, or the way to do it: the very thing in which siblings differ. */
function isObject([first]: readonly Token[], tokens: readonly Token[]): boolean {
  const before = first && tokens[tokens.indexOf(first) - 1];
  if (!first || !before) return true;
  return BEFORE_MEANS.test(first.follows) || (isAction(before) && before.word.toLowerCase() === first.follows);
}
