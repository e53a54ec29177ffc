import { CSV, OWN_FORMAT } from "../../../../spec/format.js";
import { idKey } from "../../../../spec/ids.js";
import { stepOf } from "../../../../spec/steps.js";
import { fold } from "../../../../text/strings.js";
import { markerIn } from "../../quality/markers.js";
import type { Clash } from "./difference.js";
import { DENIALS, GRAMMAR } from "./lexicon.js";
import type { Saying } from "./sayings.js";
import { areOfVariants, areSideBySide } from "./setting.js";

export const OBLIGATION = /\b(?:shall|must|should|will)\b|なければ|ものとする|こと。?$/i;
export const LABEL = /^[^:：]{1,40}[:：]/;

/** Like words are about one thing only if nothing around them supplies another subject. */
export function speakOfOneThing(a: Saying, b: Saying): boolean {
  if (isFragment(a) || isFragment(b)) return areSideBySide(a, b);
  if (a.kind === "criterion" && b.kind === "criterion" && isNote(a) && isNote(b))
    return a.story === b.story ? areSideBySide(a, b) : !LABEL.test(b.item.text);
  if (a.kind === "requirement" && b.kind === "requirement") {
    // A checklist or a summary repeats a requirement under its own id.
    const isRestated =
      a.document === b.document && hasSameId(a, b) && !areSideBySide(a, b) && a.item.text === b.item.text;
    return !isRestated && !areOfVariants(a, b);
  }
  if (a.kind !== "story" || b.kind !== "story") return true;
  return !(isUntold(a) && isUntold(b)) || fold(a.story?.title ?? "") === fold(b.story?.title ?? "");
}

/** The words that a verb or a predicate follows. */
const PREDICATE = /^(?:shall|must|should|will|always|be|am|is|are|[a-z]{4,20}ly|)$/;

/** An opposite denies only as what is said of the subject. "Active loans" and "inactive loans" are two things. */
export function namesTwoThings(a: Saying, b: Saying, { about, zone, sides }: Clash): boolean {
  const [denial, { text }] = sides[0] ? [sides[0], a.item] : [sides[1], b.item];
  const word = denial?.word ?? "";
  const isOpposite = /^(?:[a-z]+|\p{Script=Han}{2,})$/iu.test(word) && !DENIALS.has(word.toLowerCase());
  if (about !== "denial" || !denial || !isOpposite || /^unless$/i.test(word)) return false;
  if (zone === "condition" || denial.follows === "to" || text.includes(`${word}な`)) return true;
  const next = /^ ([a-z]+)/i.exec(text.slice(text.indexOf(word) + word.length))?.[1]?.toLowerCase();
  return next !== undefined && !GRAMMAR.has(next) && !PREDICATE.test(denial.follows) && !/s$/i.test(word);
}

/** A template's lines are all alike, and `placeholder` reports them. */
export function isBlank({ document, item }: Saying): boolean {
  return document.format !== OWN_FORMAT && markerIn(item.text)?.kind === "template";
}

/** A bullet such as "Storage: 10 GB" or a lone step, which takes its subject from what it stands under. */
export function isFragment({ kind, item, document: { format } }: Saying): boolean {
  const isListed = kind === "requirement" && item.id === null && format !== "plain" && format !== CSV;
  return isListed && (!OBLIGATION.test(item.text) || /^(?:then|and)$/.test(stepOf(item.text) ?? ""));
}

/** One line that is no scenario and obliges nobody in so many words. */
export function isNote({ item: { line, endLine, text } }: Saying): boolean {
  return line === endLine && !OBLIGATION.test(text) && !/\bthen\b|ならば/i.test(text);
}

/** A heading with only a note such as "Effort: 2 days" below it. */
function isUntold({ story, passages, item: { text } }: Saying): boolean {
  return passages.length === 1 && story?.criteria.length === 0 && LABEL.test(text) && !OBLIGATION.test(text);
}

export function hasSameId({ item: a }: Saying, { item: b }: Saying): boolean {
  return a.id !== null && b.id !== null && idKey(a.id) === idKey(b.id);
}
