import { groupBy } from "../../../../text/collections.js";
import { GRAMMAR } from "./lexicon.js";
import { compareQuantities } from "./quantity.js";
import { isContent } from "./sayings.js";
import { DENIAL, type Token, type Zone } from "./tokens.js";

/** Something that the earlier statement says one way and the later another. A denial has one side only. */
export interface Clash {
  readonly about: "number" | "denial" | "qualifier" | "contrary";
  readonly zone: Zone;
  readonly sides: readonly [Token | undefined, Token | undefined];
}

export interface Difference {
  /** The words that only the earlier has, and only the later. A number with no counterpart is such a word. */
  readonly only: readonly [readonly Token[], readonly Token[]];
  readonly clashes: readonly Clash[];
  /** Alike in words and plainly not in meaning: "CSV to JSON" and "JSON to CSV", or the two ends of a range. */
  readonly apart: boolean;
  /** The words that both have stand in another order. */
  readonly isReordered: boolean;
}

const ZONES: readonly Zone[] = ["role", "condition", "outcome", "reason"];

export function differenceOf(a: readonly Token[], b: readonly Token[]): Difference {
  const [x, y] = [a.filter(isWord), b.filter(isWord)];
  const only: [Token[], Token[]] = [without(x, y), without(y, x)];
  // "The user page" against "the vendor page" is one word for another, and not a word more.
  for (const [side, own, other] of [
    [0, a, b],
    [1, b, a],
  ] as const) {
    const rival = only[1 - side]?.[0];
    if (only[side].length > 0 || !rival) continue;
    // So is "to accept" against "to reject".
    const isRival = ({ term, follows }: Token) => term === "allow" && follows === "to" && rival.follows === "to";
    only[side].push(...without(own, other).filter((token) => isParty(token) || isRival(token)));
  }
  const clashes: Clash[] = [];
  let apart = only[0].length + only[1].length === 0 && changesPlaces(x, y);

  const [ours, theirs] = [a.filter((it) => it.quantity), b.filter((it) => it.quantity)];
  if (ours.length !== theirs.length) {
    only[0].push(...without(ours, theirs, amountOf));
    only[1].push(...without(theirs, ours, amountOf));
  } else {
    // The same figures in another order are a rewording only if the words have moved with them.
    const hasMoved = x.some(({ term }, i) => term !== y[i]?.term);
    const [left, right] = hasMoved
      ? [without(ours, theirs, amountOf), without(theirs, ours, amountOf)]
      : [ours, theirs];
    for (const [i, one] of left.entries()) {
      const other = right[i];
      const verdict = one.quantity && other?.quantity && compareQuantities(one.quantity, other.quantity);
      // "When it is 0" and "when it is over 0" are two cases.
      const isOtherCase =
        verdict === "same" && one.zone === "condition" && !one.quantity?.bound !== !other?.quantity?.bound;
      if (verdict === "clash" || isOtherCase) clashes.push({ about: "number", zone: one.zone, sides: [one, other] });
      apart ||= verdict === "apart";
    }
  }

  const [no, nay] = [denials(a), denials(b)];
  for (const zone of no.length + nay.length > 0 ? ZONES : []) {
    const [here, there] = [no.filter((it) => it.zone === zone), nay.filter((it) => it.zone === zone)];
    const [left, right] = [without(here, there), without(there, here)];
    if (left.length !== right.length) clashes.push({ about: "denial", zone, sides: [left[0], right[0]] });
    // Each denies something that the other does not.
    else apart ||= left.length > 0 && only[0].length + only[1].length === 0 && !isReworded(a, b);
  }
  const common = (words: readonly Token[], own: readonly Token[]) =>
    words
      .filter((it) => !own.includes(it))
      .map(({ term }) => term)
      .join(" ");
  return { only, clashes, apart, isReordered: common(x, only[0]) !== common(y, only[1]) };
}

/** "User" frames a requirement, but as a story's role it is the role. */
function isWord(token: Token): boolean {
  return isContent(token) || (token.zone === "role" && !token.quantity && token.term !== DENIAL);
}

function isParty({ term }: Token): boolean {
  return /^(?:user|system|ユーザ|システム)$/.test(term);
}

function isReworded(a: readonly Token[], b: readonly Token[]): boolean {
  const plain = (tokens: readonly Token[]) => tokens.flatMap(({ term }) => (term === DENIAL ? [] : term)).join(" ");
  return plain(a) !== plain(b);
}

function amountOf({ quantity }: Token): string {
  return `${quantity?.amount} ${quantity?.bound}`;
}

/** Each denial under the term that follows it. Two in a row, as in "shall not forbid", cancel out. */
function denials(tokens: readonly Token[]): Token[] {
  const found: Token[] = [];
  for (let i = 0, token = tokens[0]; token; token = tokens[++i]) {
    if (token.term !== DENIAL) continue;
    const next = tokens[i + 1];
    if (next?.term === DENIAL) i++;
    else found.push({ ...token, term: next?.term ?? "" });
  }
  return found;
}

/** What is left of `these` once each of `those` has taken its like, those after the same word first. */
function without(these: readonly Token[], those: readonly Token[], keyOf = ({ term }: Token) => term): Token[] {
  if (these.length === 0 || those.length === 0) return [...these];
  const [ours, likes] = [groupBy(these, keyOf), groupBy(those, keyOf)];
  const left = new Set<Token>();
  for (const [key, own] of ours) {
    const other = likes.get(key) ?? [];
    // Which of them are left matters only if some are, and some are not.
    if (own.length > other.length) for (const token of other.length > 0 ? surplus(own, other) : own) left.add(token);
  }
  return left.size > 0 ? these.filter((token) => left.has(token)) : [];
}

function surplus(own: readonly Token[], other: readonly Token[]): Token[] {
  const placeOf = ({ zone, follows }: Token) => `${zone} ${follows}`;
  const twins = groupBy(other, placeOf);
  return own.filter((token) => !twins.get(placeOf(token))?.pop()).slice(other.length - own.length);
}

/** Two words have traded places around others that stayed, or after the same two prepositions. */
function changesPlaces(a: readonly Token[], b: readonly Token[]): boolean {
  const moved = a.flatMap((token, i) => (token.term === b[i]?.term ? [] : [[token, b[i]] as const]));
  if (moved.length <= 4) return moved.some(([one, other]) => one.follows === other?.follows);
  // Whole phrases have, if the grammar between them is as it was.
  const [ours, theirs] = [a, b].map((words) => words.flatMap(({ follows }) => (isGrammar(follows) ? follows : [])));
  return ours?.join() === theirs?.join();
}

function isGrammar(word: string): boolean {
  return GRAMMAR.has(word) || /^[ぁ-ゟ]/.test(word);
}
