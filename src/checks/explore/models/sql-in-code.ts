import type { SourceFile } from "../../../repo/cite.js";
import { closingOf } from "./sql-statements.js";

/** The languages whose strings are searched for SQL. */
export const HOST_FILE = /\.(?:[cm]?[jt]s|py|go|rb|php|java|kt|cs|rs|dart|swift)$/;
export const TABLE_STATEMENT = /\b(CREATE|ALTER|DROP)\s{1,9}TABLE\s/i;

/** Where a migration's two functions are declared: `down: (db) =>`, `def downgrade(`, `func downAddUsers(`. */
const DIRECTION =
  /^[ \t]{0,40}(?:[a-z]{2,9} ){0,4}(?:exports\.)?([Uu]p|[Dd]own)(?:grade|[A-Z\d_]\w{0,80})? ?(?:[(:=]|$)/gm;
const COMMENT = /^\s*(?:\/\/|#|\/?\*)/;

/**
 * The script that a source file runs: its text, blank but for the strings that make or change tables, so that every
 * offset still holds. A migration's way down is left out, and so is a `DROP` outside migrations, which only resets data.
 */
export function sqlIn({ path, text }: SourceFile): string {
  const isMigration = /migrat/i.test(path);
  const turns = isMigration ? [...text.matchAll(DIRECTION)].reverse() : [];
  const pattern = new RegExp(TABLE_STATEMENT, "gi");
  let isDown = false;
  let script = "";
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 1: verb = "", index } = match;
    const quote = openingQuote(text.slice(Math.max(0, index - 500), index));
    if (!quote) continue;
    const end = closingOf(text, quote, index, true);
    pattern.lastIndex = end;
    while ((turns.at(-1)?.index ?? index) < index) isDown = turns.pop()?.[1]?.toLowerCase() === "down";
    if (isDown || (!isMigration && verb.toUpperCase() === "DROP")) continue;
    script += `${"\n".repeat(Math.max(0, index - script.length))}${unescaped(text.slice(index, end))};`;
  }
  return script;
}

/** The quote that this code ends with, but for blank lines and SQL's own comments. None if it stands in a comment. */
function openingQuote(before: string): string | undefined {
  const line = before.split(/\n|\\n/).findLast((it) => !/^\s*(?:--|$)/.test(it)) ?? "";
  return COMMENT.test(line) ? undefined : /(?:"""|'''|["'`])$/.exec(line.trimEnd())?.[0];
}

/** Each escape gives way to as many characters as it had. */
function unescaped(sql: string): string {
  return sql.replace(/\\(["'`])([^\\]{0,200})\\\1/g, " $1$2$1 ").replace(/\\[nrt]/g, "  ");
}
