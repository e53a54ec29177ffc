import type { SourceFile } from "../../../repo/cite.js";

/** The languages whose strings are searched for SQL. */
export const HOST_FILE = /\.(?:[cm]?[jt]s|py|go|rb|php|java|kt|cs|rs|dart|swift)$/;

/** A string that opens with a statement about a table, perhaps after comments of SQL's own. */
export const TABLE_STRING =
  /("""|'''|["'`])\s{0,200}(?:--[^\n]{0,200}\n\s{0,200}){0,10}(CREATE|ALTER|DROP)\s{1,9}TABLE\s/i;

/** Where a migration's two functions are declared: `down: (db) =>`, `def downgrade(`, `func Down(`. */
const DIRECTION = /^[ \t]{0,40}(?:[a-z]{2,9} ){0,4}(?:exports\.)?(up|down)(?:grade)? ?(?:[(:=]|$)/gim;
const COMMENT = /^\s*(?:\/\/|#|\/?\*)/;

/**
 * The script that a source file runs: its text, blank but for the strings that make or change tables, so that every
 * offset still holds. A migration's way down is left out, and so is a `DROP` outside migrations, which only resets data.
 */
export function sqlIn({ path, text }: SourceFile): string {
  const turns = [...text.matchAll(DIRECTION)].reverse();
  const pattern = new RegExp(TABLE_STRING, "gi");
  let isDown = false;
  let script = "";
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 1: quote = "", 2: verb = "", index } = match;
    const start = index + quote.length;
    const end = text.indexOf(quote, start);
    if (end < 0) break;
    pattern.lastIndex = end + quote.length;
    while ((turns.at(-1)?.index ?? index) < index) isDown = turns.pop()?.[1]?.toLowerCase() === "down";
    const before = text.slice(Math.max(0, index - 200), index);
    const isReset = verb.toUpperCase() === "DROP" && !/migrat/i.test(path);
    if (isDown || isReset || COMMENT.test(before.slice(before.lastIndexOf("\n") + 1))) continue;
    script += `${"\n".repeat(start - script.length)}${text.slice(start, end)};`;
  }
  return script;
}
