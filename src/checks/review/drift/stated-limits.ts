/** A bound that a requirement states, such as "at most 200 characters". */
export interface StatedLimit {
  /** As the explorers write it: `max`, `min`, `max length` or `min length`. */
  readonly bound: string;
  readonly value: number;
  /** The figure as written, and the words after it, which may say what is counted. */
  readonly written: string;
  readonly after: string;
  /** The words before it, as far back as they may name what is limited. */
  readonly before: string;
}

const FIGURE = /(?<![\w.,$]|[^\d]-)\d{1,9}(?:,\d{3}){0,2}(?![\d%]|[.,]\d)/g;
const UPPER =
  /\b(?:at most|(?:no|not|never)(?: be| have| contain)? (?:more|longer) than|up to|(?:not|cannot|never) exceed|exceed(?:s|ing)?|longer than|max(?:imum)?(?: [a-z]{2,20}){0,3}|limit(?:ed|s)?(?: an?)?(?: [a-z]{2,20}){0,3}? (?:of|to|is)|capped at|between \d{1,9} and|\d{1,9} ?(?:-|–|to)):? ?$|(?:最大|上限は?|\d[〜~]) ?$/i;
const LOWER =
  /\b(?:at least|(?:no|not)(?: be)? (?:fewer|less|shorter) than|shorter than|min(?:imum)?(?: [a-z]{2,20}){0,3}|between):? $|(?:最低|最小|下限は?) ?$/i;
const UPPER_AFTER =
  /^(?: [a-z]{2,20})? (?:or (?:fewer|less)|at most|max(?:imum)?)\b|^ ?(?:文字|件|個|冊|人|回)?(?:以内|以下|まで|を超え)/i;
const LOWER_AFTER =
  /^(?: [a-z]{2,20})? (?:or (?:more|longer)|min(?:imum))\b|^ ?(?:文字|件|個|冊|人|回)?(?:以上|未満)|^ ?(?:[-–〜~]|to) ?\d/i;
const CHARACTERS = /^(?: ?(?:and|[-–〜~]|to) ?[\d,]{1,9})?[ -]?(?:char(?:acter)?s?\b|文字)/i;
/** The code may count these in another unit. */
const UNIT = /^ ?(?:[kmg]i?b|bytes?|ms|s|sec(?:ond)?s?|min(?:ute)?s?|hours?|days?|px)\b|^ ?[秒分時日]/i;
/** "80 characters for PayPal" is that service's limit, or holds for it alone. */
const FOR_ANOTHER = /^ [a-z]{2,20} for [a-z]?[A-Z]/;

/** What happens past a figure makes a limit of it only if that is a refusal. */
const PASSED = /\b(?:exceed(?:s|ing)?|(?:longer|shorter) than) $/i;
const REFUSED =
  /\b(?:not?\b|never|cannot|reject|refus|error|invalid|validation|fail|prevent|block|disabl|4(?:00|22) (?!char))/i;

export function limitsIn(text: string): StatedLimit[] {
  return [...text.matchAll(FIGURE)].flatMap(({ 0: written, index }) => {
    const before = text.slice(Math.max(0, index - 90), index);
    const after = text.slice(index + written.length, index + written.length + 30);
    const isLower = LOWER.test(before) || LOWER_AFTER.test(after);
    if (UNIT.test(after) || !(isLower || UPPER.test(before) || UPPER_AFTER.test(after))) return [];
    // "Phase 1-2" and "0-100" are spans of anything. Only of characters is a bare span a limit.
    const isSpan = /\d ?[-–] ?$/.test(before) || /^ ?[-–] ?\d/.test(after);
    if (isSpan && !CHARACTERS.test(after)) return [];
    if (FOR_ANOTHER.test(after)) return [];
    if (PASSED.test(before) && !REFUSED.test(text)) return [];
    const bound = `${isLower ? "min" : "max"}${CHARACTERS.test(after) ? " length" : ""}`;
    return {
      bound,
      value: Number(written.replaceAll(",", "")),
      written,
      after: after.replace(/(?<=[.;。]).*/s, ""),
      before: subjectIn(before),
    };
  });
}

/** A limit in brackets is on the few words before them. Any other may be on anything in its sentence. */
function subjectIn(before: string): string {
  const sentence = before.replace(/^.*(?:\. |。)/s, "");
  const bracket = sentence.lastIndexOf("(");
  if (bracket <= sentence.lastIndexOf(")")) return sentence;
  return [...sentence.slice(0, bracket).trim().split(" ").slice(-3), sentence.slice(bracket)].join(" ");
}
