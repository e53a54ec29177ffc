import type { Document } from "../../../../spec/document.js";
import { isItem, type Row } from "../../../../spec/rows.js";
import type { Saying } from "./sayings.js";

/** A heading that names one of several offers, stages or platforms, each of which has figures of its own. */
const VARIANT =
  /\b(?:plans?|tiers?|editions?|free|premium|pro|enterprise|phase|mvp|v\d|year \d|staging|production|mobile|desktop|ios|android)\b|プラン|フェーズ|無料|有料/i;

const known = new WeakMap<Document, ReadonlyMap<number, Row | undefined>>();

/** Whether the two stand under one heading, lead-in or outer list item. */
export function areSideBySide(a: Saying, b: Saying): boolean {
  return a.document === b.document && leadOf(a) === leadOf(b);
}

export function areOfVariants(a: Saying, b: Saying): boolean {
  const [here = "", there = ""] = [a, b].map((saying) => leadOf(saying)?.key);
  return here !== there && VARIANT.test(here) && VARIANT.test(there);
}

function leadOf({ document, item }: Saying): Row | undefined {
  const leads = known.get(document) ?? leadsIn(document.rows ?? []);
  known.set(document, leads);
  return leads.get(item.line);
}

/** For each line, the row that introduces it. */
function leadsIn(rows: readonly Row[]): Map<number, Row | undefined> {
  const leads = new Map<number, Row | undefined>();
  let lead: Row | undefined;
  let items: Row[] = [];
  for (const row of rows) {
    if (isItem(row)) items = items.filter(({ level }) => level < row.level);
    else if (row.kind === "heading" || row.level === 0) items = [];
    leads.set(row.line, items.at(-1) ?? lead);
    if (isItem(row)) items.push(row);
    else if (row.kind === "heading" || (row.level === 0 && (row.bold || row.key.endsWith(":")))) lead = row;
  }
  return leads;
}
