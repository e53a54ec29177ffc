/** Finds verbs and noun phrases by word lists alone. Where it cannot tell, it finds nothing. */
import { isFiller, singular, wordSet } from "../../plan/words.js";
import { isVerb, mayBeVerb } from "../review/quality/verbs.js";

/** A run of nouns and adjectives, as written, and the words since the run before it. */
export interface Phrase {
  readonly words: readonly string[];
  readonly after: readonly string[];
}

const TOKEN = /[\p{L}\p{N}](?:[\p{L}\p{N}]|[-.'’](?=[\p{L}\p{N}]))*|[,;:/&.]/gu;

/** Words between noun phrases, besides the fillers. */
const GAP = wordSet(`across against along among around away back behind below beside beyond down during inside near off
  onto outside since throughout toward towards together versus whenever wherever whom whose why because although unless
  regarding including according based related associated using containing showing etc e.g i.e myself themselves itself
  him us am being did done has having might never always already still even else ever here now again later first then
  new existing specific particular certain various different multiple several many much few single individual given own
  current available relevant appropriate additional necessary whole entire full easy simple quick good better best great
  two three four five next previous recent latest upcoming old possible correct right proper valid i'm i've i'd don't
  can't doesn't it's online prior someone anyone everyone somebody something anything everything
  nothing others rather instead whilst well least less pertinent applicable`);

const NOUNS_IN_ED = /(?:eed|\bbed|shed)$/;
const NOUNS_IN_LY = /^(?:family|supply|reply|assembly|anomaly|ally)$/;

export function tokensOf(text: string): string[] {
  return (
    text
      .slice(0, 600)
      .replace(/\([^()]*\)|\\/g, "")
      .match(TOKEN) ?? []
  );
}

export function isAdverb(word: string): boolean {
  return /[a-z]{3}ly$/.test(word) && !NOUNS_IN_LY.test(word);
}

export function phrasesIn(tokens: readonly string[]): Phrase[] {
  const phrases: Phrase[] = [];
  let [words, after]: [string[], string[]] = [[], []];
  const close = () => {
    if (words.length === 0) return;
    phrases.push({ words, after });
    [words, after] = [[], []];
  };
  for (const [i, token] of tokens.entries()) {
    const [word, before, next] = [token, tokens[i - 1] ?? "", tokens[i + 1] ?? ""].map((it) => it.toLowerCase()) as [
      string,
      string,
      string,
    ];
    const isOwner = /['’]s$/.test(word) && !GAP.has(singular(word));
    const follows = (pattern: RegExp) => pattern.test(before);
    const acts =
      (isVerb(word, next) &&
        !follows(/^(?:an?|the|my|of)$/) &&
        (words.length === 0 || isVerb(word, next) !== isVerb(word) || /^(?:an?|the|my)$/.test(next))) ||
      (follows(/^(?:to|can|shall|should|must|will|i|we|they)$/) && mayBeVerb(word));
    // "Events occurring", but not "user testing": a name has no plural in front.
    const trails = words.length > 0 && /[^su]s$/.test(before) && /(?:ing|ble)$/.test(token);
    const isParticiple = trails || (/[a-z]{2}ed$/.test(word) && !NOUNS_IN_ED.test(word));
    if (
      !isOwner &&
      !acts &&
      !isParticiple &&
      !isFiller(word) &&
      !GAP.has(singular(word)) &&
      !isAdverb(word) &&
      !/^\d/.test(word)
    ) {
      words.push(token);
      continue;
    }
    if (isOwner) words.push(token.slice(0, -2));
    close();
    after.push(isOwner ? "'s" : word);
  }
  close();
  return phrases;
}

/** The same for a phrase in any letter case and number. */
export function keyOf(words: readonly string[]): string {
  return words.map((word) => singular(word.toLowerCase().replace(/(?<=^..)s$/, ""))).join(" ");
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
