import type { Document } from "../../../../spec/document.js";
import { isItem, type Row } from "../../../../spec/rows.js";
import { remembered } from "../../../../text/remembered.js";
import type { Saying } from "./sayings.js";

/** A heading that names one of several offers, stages or platforms, each of which has figures of its own. */
const VARIANT =
  /\b(?:plans?|tiers?|editions?|free|premium|pro|enterprise|phase|mvp|v\d|year \d|staging|production|mobile|desktop|ios|android)\b|プラン|フェーズ|無料|有料/i;

export type Placed = Pick<Saying, "document" | "item">;

/** Whether the two stand under one heading, lead-in or outer list item. */
export function areSideBySide(a: Placed, b: Placed): boolean {
  return a.document === b.document && leadOf(a) === leadOf(b);
}

export function areOfVariants(a: Saying, b: Saying): boolean {
  const [here = "", there = ""] = [a, b].map((saying) => leadOf(saying)?.key);
  return here !== there && VARIANT.test(here) && VARIANT.test(there);
}

function leadOf({ document, item }: Placed): Row | undefined {
  return leadsIn(document).get(item.line);
}

/** For each line, the row that introduces it. */
const leadsIn = remembered(({ rows = [], file }: Document): ReadonlyMap<number, Row | undefined> => {
  // A list that is indented too little to nest in markdown still nests to the eye.
  const depthOf = ({ line, level }: Row) => level + (/^\s{2,}[-*+] /.test(file.lines[line - 1] ?? "") ? 0.5 : 0);
  const leads = new Map<number, Row | undefined>();
  let headings: Row[] = [];
  let lead: Row | undefined;
  let items: Row[] = [];
  for (const row of rows) {
    const isHeading = row.kind === "heading";
    // Markdown takes an unindented line straight after a list for part of its last item.
    const isOutside = !isItem(row) && (row.level === 0 || /^\S.*[:：]\s*$/.test(file.lines[row.line - 1] ?? ""));
    const isLead = isHeading || (isOutside && (row.bold || row.key.endsWith(":")));
    if (isHeading) headings = headings.filter(({ level }) => level < row.level);
    if (isItem(row)) items = items.filter((item) => depthOf(item) < depthOf(row));
    else if (isHeading || isOutside) items = [];
    leads.set(row.line, isLead ? headings.at(-1) : (items.at(-1) ?? lead));
    if (isItem(row)) items.push(row);
    if (isHeading) headings.push(row);
    if (isLead) lead = row;
  }
  return leads;
});
