import type { Story } from "../../../spec/document.js";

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

/** Whether a story says that it is withdrawn, moved or put off, so that nothing more is asked of it. */
export function isShelved({ title, text }: Story): boolean {
  return NOTE.test(title) || SHOUTED.test(title) || FORWARDED.test(text);
}
