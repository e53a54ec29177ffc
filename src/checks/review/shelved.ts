import type { Document, Statement, Story } from "../../spec/document.js";

const GONE =
  "removed|deleted|deprecated|withdrawn|dropped|superseded|merged|moved|absorbed|archived|cancell?ed|obsolete|replaced|deferred|postponed|descoped";
const NOTE = new RegExp(
  `[([（【](?:${GONE}|future(?! \\p{Ll})|on hold|→|廃止|削除済み?|欠番|保留|将来)(?![a-z])`,
  "iu",
);
const SHOUTED = new RegExp(String.raw`\b(?:${GONE.toUpperCase()})\b`);
const FORWARDED = new RegExp(
  String.raw`^\W{0,4}(?:status: ?\W{0,4}(?:${GONE})\b|(?:${GONE}) (?:in)?to (?:story|epic))`,
  "i",
);

/** A note such as "[REMOVED]" keeps a number in its place. */
const STUB = new RegExp(String.raw`^(?:[([（【] ?(?:${GONE}|removid[oa]|廃止|削除|欠番)|(?:${GONE})\W{0,3}$)`, "i");
const SAMPLES = /^examples? of\b.{0,80}:$/i;

/** The requirements of a document that are not in force: struck out, marked as gone, or a template's samples. */
export function voidIn({ requirements, rows = [], file }: Document): Set<Statement> {
  let isSample = false;
  const samples = new Set<number>();
  for (const { level, kind, key, line } of rows) {
    if (kind === "heading" || level === 0) isSample = SAMPLES.test(key);
    else if (isSample && file.lines[line - 1]?.includes("[NEEDS CLARIFICATION")) samples.add(line);
  }
  const isStruck = (line: number) => /^[^~]{0,30}~~/.test(file.lines[line - 1] ?? "");
  return new Set(requirements.filter(({ line, text }) => samples.has(line) || STUB.test(text) || isStruck(line)));
}

/** Whether a story says that it is withdrawn, moved or put off, so that nothing more is asked of it. */
export function isShelved({ title, text }: Story): boolean {
  return NOTE.test(title) || SHOUTED.test(title) || FORWARDED.test(text);
}
