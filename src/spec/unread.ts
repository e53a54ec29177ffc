/** Text that looks like a requirement and was not read as one. A false alarm costs more than a miss. */
import { fold } from "../text/strings.js";
import { linesHeldBy, type Statement, type Story, statementsOf, type Unread } from "./document.js";
import { isCriteriaLabel, isLabel, PLACEHOLDER } from "./labels.js";
import { isSentence, STOP } from "./lists.js";
import { isCommentary } from "./places.js";
import { isItem, type Row } from "./rows.js";
import { stepOf, THEN } from "./steps.js";
import { resemblesTelling, tellingAt } from "./telling.js";

export function findUnread(
  rows: readonly Row[],
  above: readonly (readonly Row[])[],
  stories: readonly Story[],
  requirements: readonly Statement[],
): Unread[] {
  const parts = statementsOf({ stories, requirements });
  const read = linesHeldBy(parts);
  const known = new Set(parts.map(({ text }) => fold(text)));
  const isList = rows.every((row) => row.kind === "text") && read.size >= 0.8 * rows.length;
  // Beside stories with criteria, a telling on its own is the gist of the document or of an epic.
  const hasGists = stories.some((story) => story.criteria.length > 0);
  const unread: Unread[] = [];
  let next = 0;
  for (const [at, row] of rows.entries()) {
    if (row.kind !== "text" || !row.opens || read.has(row.line)) continue;
    if (isCommentary(above[at] ?? []) || known.has(fold(row.text))) continue;
    while ((stories[next]?.endLine ?? row.line) < row.line) next++;
    const story = (stories[next]?.line ?? row.line) < row.line ? stories[next] : undefined;
    const add = (kind: Unread["kind"]) => unread.push({ line: row.line, kind });
    if (story?.criteria.length) continue;
    if (isScenario(rows, at) || isStrayList(rows, at, read)) add("criterion");
    else if (
      tellingAt(rows, at) ? story : !hasGists && /^as (?:an?|the) \p{L}/iu.test(row.key) && resemblesTelling(row)
    )
      add("story");
    else if (/\bshall\b/i.test(row.prose) && !isLabel(row) && !story) add("statement");
    else if (isList && row.level === 0 && isSentence(row) && STOP.test(row.key)) add("statement");
  }
  return unread;
}

/** A criteria label that belongs to no story, with items under it. */
function isStrayList(rows: readonly Row[], at: number, read: ReadonlySet<number>): boolean {
  const [label, item] = rows.slice(at, at + 2);
  if (!label || !item || !isItem(item) || read.has(item.line) || PLACEHOLDER.test(item.text)) return false;
  return isCriteriaLabel(label) && /accept|受け?入/i.test(label.key);
}

function isScenario(rows: readonly Row[], at: number): boolean {
  const [first, ...rest] = rows.slice(at, at + 5).map((row) => row.key);
  return stepOf(first ?? "") === "given" && (THEN.test(first ?? "") || rest.some((key) => stepOf(key) === "then"));
}
