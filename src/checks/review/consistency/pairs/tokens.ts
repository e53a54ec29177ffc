import { allMatches } from "../../../../text/strings.js";
import { CONDITIONS, DENIALS, GRAMMAR, MODALS, OPPOSITES, SERIALS, SYNONYMS, stem } from "./lexicon.js";
import { QUANTITY, type Quantity, quantityOf, SERIAL } from "./quantity.js";

/** The part that words play in a statement: when it applies, what it asks, and a story's who and why. */
export type Zone = "condition" | "outcome" | "role" | "reason";

export interface Token {
  /** The same for every form and synonym of a word. `NUMBER` for a quantity, `DENIAL` for a negation. */
  readonly term: string;
  /** As written. */
  readonly word: string;
  readonly zone: Zone;
  /** The word before it, articles aside, in lower case. */
  readonly follows: string;
  readonly quantity?: Quantity;
}

export const NUMBER = "#";
export const DENIAL = "!";

const LETTER = String.raw`(?:(?![\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー])[\p{L}\p{M}\p{N}])`;
const PIECE = new RegExp(
  [
    QUANTITY,
    "(?:log|sign)(?:s|ged|ed|ging|ing)?[ -](?:in|out)\\b",
    `[a-z\\d]{1,80}(?!${LETTER})(?:['’]t\\b)?`,
    `${LETTER}{1,80}`,
    String.raw`不可能?|不要|無効|[不未非]|(?:(?![不未非])\p{Script=Han}){1,40}|[\p{Script=Katakana}ー]{1,40}|\p{Script=Hiragana}{1,40}`,
    String.raw`[<>!] ?=|[<>=*+/\\{}[\]~^@✓✗✅❌]|[,、。;]|\.(?= |$)`,
  ].join("|"),
  "giu",
);
const OBLIGATION = /なければ(?:なら|いけ)(?:ない|ず)|なければ(?:なり|いけ)ません|な(?:くては|いと)(?:なら|いけ)ない/g;
const JAPANESE_DENIAL = /な(?:い|かった|ければ|く|し)|ません|(?<![ま必])ず/;
const JAPANESE_CONDITION = /^(?:場合|とき|時|際)|(?:とき|たら|れば|なら(?!な))(?:は|に|には)?$|[るすくむ]と$/;
/** As in "#12" and "main.py:12". */
const MARKS_SERIAL = /#$|\.[a-z]{1,5}:$/;
/** In "accounts that have no assets", the denial picks the things spoken of, as a condition does. */
const PICKS = /(?:\b(?:that|who|which)|\ws they) (?:is|are|ha(?:s|ve)|do(?:es)?) $/i;
const STOPS = new Set([".", "。", ";"]);
const ARTICLES = new Set(["a", "an", "the"]);
const TOGGLE = /^(?:disabl|hid|block)/;
/** Past this a text is a chapter, and its start says enough. */
const MAX_TEXT = 4000;

/** The words that carry a text's meaning. Without `fixed`, conditions are told from outcomes by their keywords. */
export function tokensOf(source: string, fixed?: Zone): Token[] {
  const text = source.slice(0, MAX_TEXT).normalize("NFKC").replace(OBLIGATION, "");
  const tokens: Token[] = [];
  const zoneAt = fixed ? () => fixed : zoning(text);
  const isChoice = /でき|たい|可能/.test(text);
  let follows = "";
  let sentence = 0;
  let prevents = false;
  for (const match of allMatches(text, PIECE)) {
    const [word, before, figure, unit, after] = match;
    const lower = word.toLowerCase();
    const zone = zoneAt(lower, match.index);
    const add = (term: string) => tokens.push({ term, word, zone, follows });
    if (figure !== undefined) {
      const isSerial =
        !before &&
        !unit &&
        (SERIALS.has(termOf(follows)) || MARKS_SERIAL.test(text.slice(Math.max(0, match.index - 8), match.index)));
      const quantity = { ...quantityOf(before, figure, unit, after), ...(isSerial && { dimension: SERIAL }) };
      tokens.push({ term: NUMBER, word, zone, follows, quantity });
    } else if (word >= "ぁ" && word < "゠") {
      if (JAPANESE_DENIAL.test(word) && word !== "ず") add(DENIAL);
      if (/のみ|だけ/.test(word)) add(termOf("only"));
      if (/すべて/.test(word)) add(termOf("all"));
      if (word.startsWith("から")) add("from");
    } else if (DENIALS.has(lower) || /n['’]t$|^[不未非]$/.test(lower)) {
      const picks = zone === "outcome" && PICKS.test(text.slice(Math.max(0, match.index - 20), match.index));
      tokens.push({ term: DENIAL, word, zone: picks ? "condition" : zone, follows });
    } else if (STOPS.has(word)) sentence = tokens.length;
    else if (!GRAMMAR.has(lower) && word !== "," && word !== "、" && !(prevents && lower === "from")) {
      const term = termOf(lower);
      // To be able to enable a thing and to be able to disable it is no contradiction.
      const isOffered = () =>
        /^[a-z]/.test(term)
          ? /^(?:to|can|may|or)$/.test(follows) && (TOGGLE.test(term) || !isProductsAct(text.slice(0, match.index)))
          : isChoice && /^[無禁拒]/.test(term);
      const opposite = OPPOSITES.has(term) && !isOffered() ? OPPOSITES.get(term) : undefined;
      if (opposite) {
        add(DENIAL);
        prevents ||= /^(?:allow|includ|show)$/.test(opposite);
      }
      add(opposite ?? term);
    }
    if (lower === "unless") add(DENIAL);
    // Japanese marks a condition at its end.
    if (!fixed && word > "ぁ" && JAPANESE_CONDITION.test(word) && !/^時./.test(word)) {
      for (const [i, token] of tokens.slice(sentence).entries()) tokens[sentence + i] = { ...token, zone: "condition" };
      sentence = tokens.length;
    }
    if (!ARTICLES.has(lower)) follows = lower;
  }
  return tokens;
}

/** After these words comes what the product does, and not a choice that it gives to someone. */
export function isProductsAct(before: string): boolean {
  return /\b(?:platform|system|tool|application|software|service) (?:shall|must|should|will) be able to $/i.test(
    before.slice(-60),
  );
}

const terms = new Map<string, string>();

function termOf(word: string): string {
  const known = terms.get(word);
  if (known !== undefined) return known;
  if (terms.size > 50_000) terms.clear();
  const root = stem(word.replace(/^(log|sign)[a-z]*[ -]/, "$1").replace(" ", ""));
  const term = SYNONYMS.get(root) ?? root;
  terms.set(word, term);
  return term;
}

/** A condition runs to its "then", or failing that to the main clause. */
function zoning(text: string): (word: string, at: number) => Zone {
  const last = (pattern: RegExp) => allMatches(text, pattern).at(-1)?.index ?? -1;
  const [then, modal] = [last(/\bthen\b|ならば|結果:/gi), last(/\b(?:shall|must|should|will)\b/gi)];
  const mainClause = modal < 0 ? text.indexOf(",") : text.lastIndexOf(",", modal);
  let zone: Zone = "outcome";
  return (word, at) => {
    if (CONDITIONS.has(word) || (at < then && /^(?:前提|もし|操作)/.test(word))) zone = "condition";
    else if (word === "then" || at === then) zone = "outcome";
    else if (at > then && (MODALS.has(word) || at === mainClause || STOPS.has(word))) zone = "outcome";
    return zone;
  };
}
