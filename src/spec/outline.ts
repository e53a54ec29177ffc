import type { Document } from "./document.js";
import { OWN_FORMAT } from "./format.js";
import { label, PLACEHOLDER } from "./labels.js";
import { isItem, type Row } from "./rows.js";

const PARTS = {
  overview: label("overview|summary|introduction|概要"),
  personas: label("(?:user )?personas?|ペルソナ(?:一覧)?"),
  nonGoals: label("non[- ]?goals?|out[- ]of[- ]scope|非ゴール|スコープ外"),
  metrics: label("success (?:metrics?|criteria)|metrics|kpis?|成功指標"),
};
export type Part = keyof typeof PARTS;

/** A section that frames the stories. It has no rows if it is empty or only holds a place. */
export interface Framing {
  readonly line: number;
  readonly rows: readonly Row[];
}

export function framingOf({ rows = [] }: Document, part: Part): Framing | undefined {
  const at = rows.findIndex(({ kind, key }) => kind === "heading" && PARTS[part].test(key));
  const heading = rows[at];
  if (!heading) return undefined;
  const end = rows.findIndex(({ kind, level }, i) => i > at && kind === "heading" && level <= heading.level);
  const body = rows.slice(at + 1, end < 0 ? undefined : end);
  return { line: heading.line, rows: body.filter(({ key }) => !PLACEHOLDER.test(key)) };
}

/** A whole document in our own layout, as against a file of stories whose framing stands elsewhere. */
export function isWholeDocument(document: Document): boolean {
  const parts = (["overview", "personas", "nonGoals", "metrics"] as const).filter((it) => framingOf(document, it));
  return document.format === OWN_FORMAT && parts.length >= 2;
}

export const PERSONA_ID = /(?<![a-z\d-])P-\d{1,6}(?![a-z\d])/i;

export interface Persona {
  readonly id: string | undefined;
  /** Its row, item or heading, which holds its name. */
  readonly row: Row;
}

export function personasOf(document: Document): Persona[] {
  return (framingOf(document, "personas")?.rows ?? [])
    .filter((row) => row.kind === "cells" || row.kind === "heading" || isItem(row) || PERSONA_ID.test(row.key))
    .map((row) => ({ id: PERSONA_ID.exec(row.key)?.[0], row }));
}
