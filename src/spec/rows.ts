/** One line of a document without its markup, and where it stands. Readers see nothing else of markdown. */
export interface Row {
  readonly kind: "heading" | "text" | "code" | "cells";
  readonly line: number;
  readonly text: string;
  /** `text` with full-width letters, digits and signs narrowed, for matching. Offsets are the same in both. */
  readonly key: string;
  /** `text` less its code spans. */
  readonly prose: string;
  /** A heading's level, or else the number of lists around the line. */
  readonly level: number;
  /** What begins on this line, if it does not just carry on the line before. */
  readonly opens?: "block" | "bullet" | "number" | undefined;
  /** The whole line is bold, as a heading written without `#` is. */
  readonly bold?: boolean;
  readonly cells?: readonly Cell[];
  /** What the list around the line shows it to be, whatever its own form. */
  readonly listed?: "story" | "statement";
}

interface Cell {
  readonly header: string;
  /** Split at each `<br>`. */
  readonly rows: readonly Row[];
  readonly text: string;
}

export function narrow(text: string): string {
  if (!/[！-～]/.test(text)) return text;
  return text.replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0));
}

export function textOf(rows: readonly Row[]): string {
  return rows
    .map((row) => row.text)
    .filter(Boolean)
    .join(" ");
}

export function isItem(row: Row): boolean {
  return row.opens === "bullet" || row.opens === "number";
}

/** The row less its first characters, such as an id or a label. */
export function after(row: Row, length: number): Row {
  const cut = row.text.slice(0, length);
  const prose = row.prose.startsWith(cut) ? row.prose.slice(length) : row.prose;
  return { ...row, text: row.text.slice(length).trim(), key: row.key.slice(length).trim(), prose: prose.trim() };
}

/** The text, prose and last line of a statement made of these rows, which starts at `line`. */
export function wording(rows: readonly Row[], line: number) {
  return {
    text: textOf(rows),
    line,
    endLine: rows.at(-1)?.line ?? line,
    prose: rows.map((row) => ({ line: row.line, text: row.prose })),
  };
}

/** The headings above each row, outermost first. A heading is not above itself. */
export function headingsAbove(rows: readonly Row[]): (readonly Row[])[] {
  let open: readonly Row[] = [];
  return rows.map((row) => {
    if (row.kind !== "heading") return open;
    const above = open.filter((heading) => heading.level < row.level);
    open = [...above, row];
    return above;
  });
}
