import type { Clash, Difference } from "./difference.js";
import { ACTIONS, areContrary, DIRECTIONS, MODALS, QUALIFIERS } from "./lexicon.js";
import type { Saying } from "./sayings.js";
import { isProductsAct, type Token } from "./tokens.js";

/**
 * How two sayings stand by their words alone.
 * - `same`: they ask one thing. `role`: so they do, for two roles.
 * - `wider`: one has a few words more. `swap`: a word or two stand in place of others.
 * - `clash`: they differ in a number, a negation or a qualifier, and in little else. `isAlone`: in just one such.
 *   `isLoose`: a verb or a few words differ besides.
 */
export type Relation =
  | { readonly is: "same" | "role" }
  | { readonly is: "wider" | "swap"; readonly only: Difference["only"] }
  | {
      readonly is: "clash";
      readonly clash: Clash;
      readonly isExact: boolean;
      readonly isAlone: boolean;
      readonly isLoose?: true;
    };

const MAX_ADDED = 6;
/** What follows one of these is a way to do it, and a product may well offer several. */
const BEFORE_MEANS = /^(?:by|as|via|per|using|through)$/;

/** Another condition with another outcome is another case. */
export function clashOf(
  { clashes, only }: Difference,
  isExact: boolean,
): Extract<Relation, { is: "clash" }> | undefined {
  const zones = new Set([...clashes, ...only[0], ...only[1]].map(({ zone }) => zone));
  const clash = clashes.find(({ zone }) => zone === "outcome") ?? clashes[0];
  if (!clash || zones.has("role") || (zones.has("condition") && zones.has("outcome"))) return undefined;
  return { is: "clash", clash, isExact, isAlone: clashes.length === 1 };
}

export function nearRelation(difference: Difference, x: readonly Token[], y: readonly Token[]): Relation | undefined {
  const { only, clashes } = difference;
  const [left, right] = only;
  const words = [...left, ...right];
  const zone = words[0]?.zone ?? "outcome";
  if (words.some((word) => word.zone !== zone || DIRECTIONS.has(word.term))) return undefined;
  if (clashes.length > 0) {
    // "Exports" within 5 s and "large exports" within 60 s is a rule and its exception, so few words may differ.
    const counted = clashes.flatMap(({ sides }) => sides.map((side) => side?.quantity && side.word.toLowerCase()));
    const isAside = (word: Token) => isQualifier(word) || counted.includes(word.follows);
    const clash = clashOf(difference, false);
    const [ours = [], theirs = []] = only.map((side) => side.filter((word) => !isAside(word)));
    if (ours.length + theirs.length <= Number(zone === "condition")) return clash;
    return clash?.isAlone && isRewording(ours, theirs, clash.clash) ? { ...clash, isLoose: true } : undefined;
  }
  if (left.length === 0 || right.length === 0) {
    // "To announce a change of address" is no wider than "to change an address", but another act.
    const isOtherAct = words.some(isVerb) && words.length > 2;
    return words.length <= MAX_ADDED && !isOtherAct ? { is: "wider", only } : undefined;
  }
  const [ours = [], theirs = []] = only.map((side) => side.filter((word) => !isVerb(word)));
  const isRequalified = [ours, theirs].every((side) => side.length > 0 && side.every(isQualifier));
  if (isRequalified && ours.length < left.length && theirs.length < right.length && !areActs(left, right)) {
    const clash: Clash = { about: "qualifier", zone, sides: [ours[0], theirs[0]] };
    return { is: "clash", clash, isExact: false, isAlone: true, isLoose: true };
  }
  if (Math.min(left.length, right.length) > 1 && words.length > 4) return undefined;
  if (words.some(isName)) return undefined;
  if (left.every(isQualifier) || right.every(isQualifier)) {
    const clash: Clash = { about: "qualifier", zone, sides: [left[0], right[0]] };
    return words.length > 3 ? undefined : { is: "clash", clash, isExact: false, isAlone: true };
  }
  const isSibling = (isObject(left, x) && isObject(right, y)) || areActs(left, right) || areAbilities(left, right);
  return isSibling ? undefined : { is: "swap", only };
}

/** One word turned to its contrary. Where someone is given the choice, both may well be wanted. */
export function contraryIn({ only, clashes }: Difference, { item }: Saying) {
  const [[one, ...left] = [], [other, ...right] = []] = only.map((words) =>
    words.filter(({ term }) => term !== "from"),
  );
  if (!one || !other || left.length + right.length + clashes.length > 0) return undefined;
  if (!areContrary(one.term, other.term) || other.zone !== "outcome") return undefined;
  const isChoice = /^(?:to|can|may)$/.test(other.follows) && !isProductsAct(item.text.split(other.word, 1)[0] ?? "");
  const clash: Clash = { about: "contrary", zone: other.zone, sides: [one, other] };
  return isChoice ? undefined : ({ is: "clash", clash, isExact: false, isAlone: true } as const);
}

/**
 * Whether the words that differ beside a clash leave its subject as it was. Another noun is another subject, and a
 * denial with a word more is an exception. Another verb, or a denial with a word less, is neither.
 */
function isRewording(left: readonly Token[], right: readonly Token[], { about, sides }: Clash): boolean {
  const words = [...left, ...right];
  if (words.length > 3 || words.some(isName) || areActs(left, right)) return false;
  const [ours, theirs] = [left, right].map((side) => side.filter((word) => !isVerb(word) && !isManner(word)).length);
  if (about !== "denial") return ours === 0 && theirs === 0;
  return (sides[0] ? ours : theirs) === 0;
}

function isVerb(token: Token): boolean {
  return !isQualifier(token) && (MODALS.has(token.follows) || /^(?:to|not|never|can|cannot)$/.test(token.follows));
}

function isManner({ word }: Token): boolean {
  return /[a-z]{4}ly$/i.test(word);
}

function isQualifier({ term, quantity }: Token): boolean {
  return QUALIFIERS.has(term) || quantity !== undefined;
}

function areActs(left: readonly Token[], right: readonly Token[]): boolean {
  return left.some(isAction) && right.some(isAction);
}

/** A list of what one is able to do takes one thing through verb after verb. */
function areAbilities([one]: readonly Token[], [other]: readonly Token[]): boolean {
  return one?.follows === "to" && other?.follows === "to" && (isAction(one) || isAction(other));
}

function isAction({ term }: Token): boolean {
  return ACTIONS.has(term);
}

/** Capitals, digits and code name one thing among several. So may any Japanese word, which shows no such sign. */
export function isName(token: Token): boolean {
  return !isQualifier(token) && /[^a-z -]/.test(token.word);
}

/** Whether the words are what is acted on, or the way to do it: the very thing in which siblings differ. */
function isObject([first]: readonly Token[], tokens: readonly Token[]): boolean {
  const before = first && tokens[tokens.indexOf(first) - 1];
  if (!first || !before) return true;
  return BEFORE_MEANS.test(first.follows) || (isAction(before) && before.word.toLowerCase() === first.follows);
}
