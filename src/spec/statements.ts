import { linesHeldBy, type Statement, type Story, statementsOf } from "./document.js";
import { GAP, idKey, REQUIREMENT_ID } from "./ids.js";
import { isLabel, PLACEHOLDER } from "./labels.js";
import { OBLIGATION, STOP } from "./lists.js";
import { opening } from "./opening.js";
import { isCaption, type Place, placesOf } from "./places.js";
import { after, isItem, type Row, wording } from "./rows.js";
import { idInCell, statedIn } from "./tables.js";

const ID = opening(`(${REQUIREMENT_ID})${GAP}`);
/** Any other id counts only under a requirements heading, or before a "shall". */
const OTHER_ID = opening(
  /([A-Z]{1,8}(?:-[A-Z]{1,10}){0,2}-?\d{1,6}(?:[.-]\d{1,4}){0,3}[a-z]?)(?:(?:[\]:]|\.(?!\d)) ?| [-–—] | (?=(?:The|An?|All|Each|Users?|System|When|If) ))/u,
);
/** "Should" and "will" oblige only where the product or its user is the subject. */
const PRODUCT_SHOULD =
  /^(?:the |an? |all |each )?(?:system|app|application|software|product|platform|service|users?|admins?) (?:should|will)\b/i;
const LEAD_IN = /\b(?:shall|must|should|will|may|can)(?: be able to)?:$/i;
/** After an id, this shows a list of ids: `FR-001, FR-002 and …`. */
const MORE_IDS = /^[,/&~、]|^(?:and|to|through) /;
/** After an id, this shows a note on how it was met: `FR9 Compliance: …`. */
const VERDICT = /^(?:compliance|coverage|validation|verification|verified|satisfied|met|status) ?:/i;

interface Found {
  readonly statement: Statement;
  readonly row: Row;
  readonly place: Place;
}

/** The free-standing statements: whatever outside the stories has a requirement's id, heading or wording. */
export function readStatements(
  rows: readonly Row[],
  above: readonly (readonly Row[])[],
  stories: readonly Story[],
  isPlain: boolean,
): Statement[] {
  const read = (byScope: boolean) => statementsAt(rows, placesOf(rows, above, byScope), stories, isPlain);
  const statements = read(false);
  // A list of features is the summary of a document that states requirements, and otherwise all that it has.
  return statements.length + stories.length > 0 ? statements : read(true);
}

function statementsAt(
  rows: readonly Row[],
  places: readonly Place[],
  stories: readonly Story[],
  isPlain: boolean,
): Statement[] {
  const found: Found[] = [];
  const taken = linesHeldBy(statementsOf({ stories, requirements: [] }));
  const storySections = new Set(stories.map((story) => story.section));
  let next = 0;
  for (let at = 0, row = rows[0]; row; row = rows[++at]) {
    const place = places[at];
    if (!place || place.commentary || row.kind === "code" || taken.has(row.line) || isCaption(row)) continue;
    while ((stories[next]?.endLine ?? row.line) < row.line) next++;
    const storyLine = stories[next]?.line ?? Number.POSITIVE_INFINITY;
    // A story's notes are not statements, unless it has a heading of requirements of its own.
    const isOwn = place.ofProduct && (place.listedAt ?? 0) > storyLine;
    if (!isPlain && storyLine <= row.line && !isOwn) continue;

    const listed = place.listedAt !== undefined;
    const obliges =
      OBLIGATION.test(row.key) ||
      (listed && /\b(?:should|will)\b/i.test(row.key)) ||
      PRODUCT_SHOULD.test(row.key) ||
      row.listed === "statement";
    const match =
      ID.exec(row.key) ?? (listed || obliges ? (idInCell(row) ?? OTHER_ID.exec(row.key) ?? clauseNumber(row)) : null);
    const isBesideStories = row.listed !== undefined && storySections.has(place.parent?.text);
    const states = obliges && (listed || isPlain || stories.length === 0 || isBesideStories);
    // A sentence that starts a line stands alone, though markdown joins the lines to one paragraph.
    const opens = row.opens !== undefined || (states && STOP.test(rows[at - 1]?.key ?? ""));
    if (!match && !(opens && statesWithoutId(row, place, states))) continue;
    const id = match?.[1] ?? null;
    const first = row.cells ? statedIn(row, match?.[0].length ?? 0) : after(row, match?.[0].length ?? 0);
    if (id !== null && (MORE_IDS.test(first.key) || ID.test(first.key))) continue;
    if (id !== null && !listed && !obliges && VERDICT.test(first.key)) continue;

    const end = extent(rows, at, id !== null);
    const nonFunctional = place.nonFunctional || /^(?:NFR|SEC|PERF)/i.test(id ?? "");
    const words = wording([first, ...rows.slice(at + 1, end)], row.line);
    if (PLACEHOLDER.test(words.text)) continue;
    found.push({ statement: { id, ...words, ...(nonFunctional && { nonFunctional }) }, row, place });
    at = end - 1;
  }
  return withoutMentions(found);
}

/** `3.1.2 The system shall …`. A heading's number only orders the document. */
function clauseNumber(row: Row): RegExpExecArray | null {
  return row.kind === "text" && !isLabel(row)
    ? /^(\d{1,3}(?:\.\d{1,3}){1,4})\.? (?=\p{L})(?!\p{Ll})/u.exec(row.key)
    : null;
}

function statesWithoutId(row: Row, place: Place, obliges: boolean): boolean {
  // A label only heads the statements below it, unless it is a statement that a list completes.
  if (isLabel(row))
    return obliges && row.kind === "text" && row.level === 0 && row.listed !== undefined && !LEAD_IN.test(row.key);
  return obliges || place.nonFunctional || (place.listedAt !== undefined && (isItem(row) || row.kind === "cells"));
}

/** An id met again in another form, or in a section that lists no requirements, is quoted and not defined. */
function withoutMentions(found: readonly Found[]): Statement[] {
  const definitions = new Map<string, Found>();
  const isListed = ({ place }: Found) => place.listedAt !== undefined;
  for (const entry of [...found.filter(isListed), ...found]) {
    const key = idKey(entry.statement.id ?? "");
    if (!definitions.has(key)) definitions.set(key, entry);
  }
  return found
    .filter((entry) => {
      const first = definitions.get(idKey(entry.statement.id ?? ""));
      if (entry.statement.id === null || !first) return true;
      return first.row.kind === entry.row.kind && (first.place.parent === entry.place.parent || isListed(entry));
    })
    .map(({ statement }) => statement);
}

/** One past the last row of the statement that starts at `at`. */
function extent(rows: readonly Row[], at: number, hasId: boolean): number {
  const first = rows[at];
  let end = at + 1;
  for (let row = rows[end]; first && row && row.kind !== "heading" && !ID.test(row.key); row = rows[++end]) {
    const nested = isItem(first) && row.level >= first.level + (isItem(row) ? 1 : 0);
    const spellsOut = hasId && !isItem(first) && isLabel(first) && (first.kind === "heading" || row.level > 0);
    const isNext =
      OTHER_ID.test(row.key) ||
      (!hasId && STOP.test(rows[end - 1]?.key ?? "") && (OBLIGATION.test(row.key) || PRODUCT_SHOULD.test(row.key)));
    if (!nested && !spellsOut && (row.opens || isNext)) break;
  }
  return end;
}
