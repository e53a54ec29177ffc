import type { Gap } from "./vague-lists.js";

/** A listed word where it stands, in a structured format other than ours. */
export interface Setting {
  readonly word: string;
  readonly gap: Gap;
  readonly isClassic: boolean;
  readonly before: string;
  readonly after: string;
  /** The line only leads up to what is required: a title, a Given or When, or the wish of a story with criteria. */
  readonly leadsUp: boolean;
}

/** "Properly" adds nothing to "is saved". It hides something only where it stands for a behaviour or a policy. */
const POLICY =
  /^ (?:[\w-]{1,20} ){0,2}(?:handl\w{1,3}|errors?|messages?|feedback|security|validation|recovery|fallbacks?|logging|formatt?\w{0,3}|management|permissions|spacing|contrast|response|manner|way)\b/i;
const ENDS_CLAUSE = /^(?: ?(?:[.,;|]|$)| (?:and|way|manner)\b)/;
/** A bracket or a list that follows soon, a name in code, or the thing that decides. */
const SPELLED_OUT = [
  /^(?: [\w/-]{1,20}){0,4} ?(?:\((?!optional|if |for )|: ?$|[—–] | - )/i,
  /^ (?:[\w-]{1,20} )?"?…/,
  /^(?: [\w/-]{1,20}){1,4},? (?:based on|according to|matching|following|per|including|such as|like)\b/i,
  /^(?!に)[^、。()]{0,16}\(/,
];
const NAMED_STANDARD = /\b(?:WCAG|RFC ?\d|ISO ?\d|OWASP|PEP ?\d|semver)|(?:に合致する|に対応する|に基づく)$/i;
/** The protocol or the platform says which one that is. */
const DETERMINED =
  /^ (?:(?:HTTP|CORS|MIME|cache) )?(?:status codes?|HTTP|headers?|content[- ]types?|languages?|locales?|endpoints?|handlers?)\b|^ ?(?:(?:API)?エンドポイント|型|Content-Type|Cache-Control)/i;
/** The word tells what the requirement is good for: "an index for fast queries". */
const PURPOSE =
  /\bfor $|\b(?:(?<!\b(?:want|need|able|has|have) )to (?:enable|allow|ensure|support|keep|help|maintain)|ensuring|enabling|allowing) (?:\w{1,20},? ){0,3}$/i;
const FIGURE = /\d ?(?:ms|s|secs?|seconds?|minutes?|hours?|fps|px|%|ミリ秒|秒|分|件)(?![a-z])/i;

/** Words that make a line an obligation, and not a note or a heading. */
const BINDS = /\b(?:shall|must|should|will|then|want|need)\b|こと。?$|ならない|ものとする|たい/i;
/** "Sufficient" and its like leave out a figure only where there is something to measure. */
const MEASURE =
  /^ (?:[\w-]{1,20} )?(?:time\w{0,5}|limits?|performance|contrast|speed|latency|size|levels?|amount|number|period|range|capacity|quality|accuracy)\b/i;
const HANDLES = /\b(?:handl|fail|degrad|recover)/i;
const ABOUT_TESTS = /\b(?:tests?|tested|testing|seeded|fixtures?)\b/i;

/** Whether the owner would shrug: the word is filler, is explained on the spot, or is not what gets tested. */
export function isExcused(setting: Setting): boolean {
  const { word, gap, isClassic, before, after } = setting;
  if (!isClassic && !isWeighty(setting)) return true;
  if (gap === "loophole" || /^(?:etc|and so on|など|等)$/.test(word)) return false;
  if (isClassic && ENDS_CLAUSE.test(after)) return false;
  if (word === "proper" && !POLICY.test(after)) return true;
  if ((gap !== "amount" && gap !== "list" && PURPOSE.test(before)) || (word === "various" && ABOUT_TESTS.test(before)))
    return true;
  if (gap === "time") return word === "fast" && /^[^.]{0,30}\([^()]{0,12}\d/.test(after);
  if (SPELLED_OUT.some((pattern) => pattern.test(after))) return true;
  if (gap !== "standard") return false;
  // "The appropriate folder" is whichever one applies, and "3 MB (an adequate size)" comments on a figure.
  const isSettled = (/\bthe $/i.test(before) && !POLICY.test(after)) || /\d[^()]{0,20}\((?:an? )?$/.test(before);
  return isSettled || DETERMINED.test(after) || [before, after].some((side) => NAMED_STANDARD.test(side));
}

/** A word from beyond our own list counts only in an obligation that has nothing else to measure. */
function isWeighty({ word, gap, before, after, leadsUp }: Setting): boolean {
  if (leadsUp) return false;
  if (gap === "loophole") return true;
  if (word === "gracefully") return HANDLES.test(before);
  if (FIGURE.test(before + after)) return false;
  if (gap === "standard" && /^[a-z]/.test(word)) return MEASURE.test(after);
  return BINDS.test(before + after);
}
