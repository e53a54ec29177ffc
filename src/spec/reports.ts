/** Coding agents leave reports on a story beside the story, under its number and often its heading. */
import type { Document } from "./document.js";

const WORK =
  "implementation|completion|validation|verification|progress|execution|review|qa|test|testing|impact|simplification|final|story|epic|sprint|session|dev|fix(?:es)?";
const PAPER = "summary|report|checklist|notes|analysis|results|feedback|review|steps|log|guide|documentation|design";
/** Words that no wish would be called by, as it might by "Order summary". */
const NAME = new RegExp(
  String.raw`\b(?:(?:${WORK}) (?:${PAPER})|hand ?(?:off|over)|retrospective)(?: for .{1,30}| [\d ]{6,12})? ?$|(?:完了|実装|検証|進捗)(?:報告書?|レポート|サマリー?)$`,
  "i",
);
const NUMBER = String.raw`(?:story|epic)[ -]?\d{1,4}(?:[.-]\d{1,4}){0,3}[a-z]?`;
/** "Story 1.2 Test Summary" talks about the story, where "Story 1.2: Test Summary" would name it. */
const ABOUT = new RegExp(String.raw`^\P{L}{0,8}(?:.{1,30} )?${NUMBER} (?:\p{L}[^:]{0,60} )?(?:${PAPER})\b`, "iu");
/** The story's own heading, with the kind of paper after a dash. */
const SUFFIXED = new RegExp(
  String.raw`${NUMBER}:.{1,200} [-–—] (?:summary|documentation|(?:${WORK}) (?:${PAPER}))\P{L}{0,8}$`,
  "iu",
);
/** A file name that is a number and nothing but the kind of paper: `3.4-COMPLETE.md`. */
const BARE_NAME = /^(?:story |epic ?)?[\d ]{1,12}(?:summary|completed?|done)$/i;
/** Such a paper goes through the criteria one by one, so having them does not make it a story. */
const ON_WORK_DONE = /\b(?:implementation|completion) (?:summary|report|notes)\b/i;
const TELLS = /\bI (?:want|need|can|would like)\b|したい/i;

/** Whether a document reports on stories or epics, and so states none. */
export function isReport({ path, format, rows = [], stories, requirements }: Document): boolean {
  if (rows.length === 0 || (format !== "bmad" && format !== "markdown")) return false;
  const title = rows.find(({ kind }) => kind === "heading")?.key.slice(0, 300) ?? "";
  const name = path.replace(/^.*\/|\.\w+$/g, "").replace(/[-_.]+/g, " ");
  if (!/\b(?:stor(?:y|ies)|epic)|ストーリー|エピック/i.test(`${path} ${title}`)) return false;
  const isTold = stories.some(({ text }) => TELLS.test(text));
  // A report may quote the telling. Then its title and its name must both give it away.
  const isTitled = ABOUT.test(title) || SUFFIXED.test(title);
  const isNamed = NAME.test(name) || BARE_NAME.test(name);
  if (isTold) return (isTitled && isNamed) || (SUFFIXED.test(title) && BARE_NAME.test(name));
  if (ON_WORK_DONE.test(title)) return true;
  const specifies =
    stories.some(({ criteria }) => criteria.length > 0) ||
    requirements.some(({ id, text }) => id !== null && /\b(?:shall|must)\b|こと。?$/i.test(text));
  return specifies ? isTitled && isNamed : isTitled || isNamed || NAME.test(title);
}
