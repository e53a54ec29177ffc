import type { Prose } from "../../../spec/document.js";
import { wordsOf } from "../words.js";
import { EXACT, findIn } from "./parts.js";

const WELL =
  "(?:correctly|properly|appropriately|as (?:expected|intended|designed)|normally|well|fine|nicely|smoothly)";
const END = "(?= ?[.。]?$)";
/** Results that say "it is right" and leave out what right is. */
const HOLLOW = new RegExp(
  [
    String.raw`\b(?:work|function|behave|operate|perform)(?:s|ing)? ${WELL}\b(?!-)`,
    String.raw`\b(?:handled|processed|managed|treated|dealt with) (?:${WELL}|accordingly|gracefully)\b`,
    String.raw`\b(?:correctly|properly|appropriately|gracefully) (?:handled|processed|managed)${END}`,
    String.raw`\bhandles? [^,.;:(]{1,40} (?:${WELL}|accordingly|gracefully)${END}`,
    String.raw`\b(?:is|are|be|gets?) (?:handled|dealt with|taken (?:care of|into account))${END}`,
    String.raw`\b(?:it|everything|the feature) (?:just |should |still )?works?${END}`,
    String.raw`\b(?:everything|the (?:result|output|behaviou?r)) (?:is|should be) (?:ok|okay|fine|right|correct|as expected)${END}`,
    String.raw`\b(?:handled|processed) (?:internally|behind the scenes)${END}`,
    "内部(?:で|的に)処理(?:される|する)(?:こと)?(?=。?$)",
    String.raw`\bnothing (?:goes wrong|breaks)\b|\bthere are no (?:problems|issues|bugs)${END}`,
    String.raw`(?<!% of |\bso (?:that )?)\b(?:users?|I|they) (?:shall |should |will |can )?(?:understands?|realises?|realizes?|(?:is|am|are|be) aware)\b`,
    "(?:正しく|正常に|適切に|問題なく|ちゃんと|きちんと|うまく|(?:期待|想定|仕様)(?:通り|どおり)に?)(?:動作|動く|機能|処理|対応|ハンドリング)",
    "(?:考慮|対処|対応)され(?:る|ている)(?:こと)?(?=。?$)|問題(?:が)?ない(?:こと)?(?=。?$)",
  ].join("|"),
  "i",
);
/** The next words spell the result out. */
const EXPLAINED = /^(?:する(?:こと)?)? ?(?:[:(—–]|- |by\b|with(?:out)?\b|,? (?:and|so|\w{3,20}ing)\b|し[、て])/i;
const KEYWORDS = /\b(?:then|and|the|system|shall|should|must|will)\b|システムは|ならば/gi;
/** With no more than this before "works correctly", those words are the whole criterion. */
const SHORT_SUBJECT = 25;
const JOINS = /\b(?:and|but)\b|[、;]|かつ/i;

export interface Hollow {
  readonly line: number;
  readonly words: string;
  readonly before: string;
  readonly after: string;
  /** The result has nothing else that a test could check. */
  readonly isAll: boolean;
}

/** "Zoom works correctly" names a function whose failure anyone would see. "It works" names none. */
const WORKS = /^(?:work|function|operate)\w{0,3} (?!well|nicely|smoothly)|(?:動作|動く|機能)$/i;
const NO_FUNCTION =
  /(?:^|\b(?:it|everything|all|system|app|application|features?|services?))(?: (?:shall|should|must|will|still|is|are))* ?$|(?:機能|システム|アプリ|すべて|全て)[がは]$/i;
/** Where or when it has to work is what such a criterion is about. */
const CIRCUMSTANCE = /^ (?:on|in|for|across|when|with|after|at|under|if|within)\b|^ ?\(/i;

/** Outside our format, whether a tester could tell pass from fail all the same. */
export function isPlainEnough({ words, before, after }: Hollow): boolean {
  if (/^ (?:that|within \d)|\d ?fps/i.test(after) || /processed normally/i.test(words)) return true;
  // What a reader is to understand tells what the text must say.
  if (/understand|reali[sz]e|aware/i.test(words) && after.length > 40) return true;
  // A bracket or a "to handle" stands beside the behaviour that it comments on.
  if (/\($|\bto $|\btest:/i.test(before) || /\([^()]*,/.test(after)) return true;
  if (!WORKS.test(words)) return false;
  return (
    CIRCUMSTANCE.test(after) ||
    EXACT.test(before + after) ||
    (before.length > SHORT_SUBJECT && !NO_FUNCTION.test(before))
  );
}

export function hollowIn(result: readonly Prose[]): Hollow | undefined {
  const found = findIn(result, HOLLOW);
  if (!found) return undefined;
  const text = wordsOf(result);
  const at = text.indexOf(found.words);
  const [before, after] = [text.slice(0, at), text.slice(at + found.words.length)];
  if (EXPLAINED.test(after) && !/^ (?:And|AND)\b/.test(after)) return undefined;
  const rest = (before + after).replace(KEYWORDS, "").trim();
  return { ...found, before, after, isAll: !EXACT.test(text) && !JOINS.test(before + after) && rest.length <= 40 };
}
