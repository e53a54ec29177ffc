import { tidy, toRow } from "./markup.js";
import { narrow, type Row } from "./rows.js";

const MARKER = /^(?:([-*•・●◦▪–]{1,4})(?!\*)|\(?\d{1,6}[.)](?!\d)|\d{1,6}(?=\t)|[①-⑳])/;
const BROKEN_OFF = /(?:,|、| (?:the|an?|of|and|or|that|shall|must|should|will|be|its|their))$/i;
const OWN_LINE = /^as (?:an?|the) |^i (?:want|need)\b|\b(?:shall|must|should|will)\b|として/i;
/** Narrower than this, a line was not wrapped by an editor. */
const WRAP_WIDTH = 60;
const MAX_DEPTH = 10;

/** Each line of a text file stands alone, less its bullet or number, unless it carries on a wrapped one. */
export function plainRows(lines: readonly string[]): Row[] {
  const rows: Row[] = [];
  let indents: number[] = [];
  for (const [i, source] of lines.entries()) {
    const spaced = tidy(source);
    // Exports may start each line with the tag of its set, such as `#G02#`.
    const whole = spaced.trim().replace(/^#\w{1,20}# */, "");
    const marker = /^\*\*\S/.test(whole) ? null : MARKER.exec(narrow(whole.slice(0, 10)));
    const row = toRow("text", whole.slice(marker?.[0].length ?? 0), i + 1, 0, "block");
    if (row.text === "") continue;
    const last = rows.at(-1);
    const indent = spaced.slice(0, spaced.length - spaced.trimStart().length).replaceAll("\t", "    ").length;
    // Numbers are often set flush right, so an indent of one nests nothing.
    const outer = indents.filter((other) => other < indent - 1).slice(0, MAX_DEPTH);
    if (marker) {
      indents = [...outer, indent];
      rows.push({ ...row, level: indents.length, opens: "bullet" });
    } else if (last?.line === i && carriesOn(last, row)) rows.push({ ...row, level: last.level, opens: undefined });
    else {
      indents = outer;
      rows.push({ ...row, level: indents.length });
    }
  }
  return rows;
}

function carriesOn(last: Row, row: Row): boolean {
  if (OWN_LINE.test(row.key) || !/^[\p{L}(]/u.test(row.key)) return false;
  const end = last.key.slice(-12);
  return BROKEN_OFF.test(end) || (last.key.length >= WRAP_WIDTH && /[\p{L}\d]$/u.test(end) && /^\p{Ll}/u.test(row.key));
}
