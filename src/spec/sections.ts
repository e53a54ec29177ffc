import { GAP, idKey, REQUIREMENT_ID, STORY_ID } from "./ids.js";
import { ASIDE, headsMoreCriteria, isCriteriaLabel, NUMBERING, TELLING_LABEL } from "./labels.js";
import { opening, SIGNS_AND_NUMBERS } from "./opening.js";
import { after, isItem, type Row } from "./rows.js";
import { type Telling, tellingAt } from "./telling.js";

/** The rows that may be one story. `end` is one past the last. */
export interface Section {
  readonly start: number;
  readonly end: number;
  readonly id: string | null;
  /** Its heading less the id. A story told in a paragraph or list item has none. */
  readonly heading?: Row;
  /** Its heading calls it a story, so it is one even if nothing is written under it. */
  readonly declared: boolean;
  /** It is named in a list of stories, which may be all that the document says of it. */
  readonly listed?: boolean;
  readonly telling: Telling | undefined;
}

/** A story's file may put its epic first in the title. */
const EPIC = String.raw`(?:epic \d{1,3}(?::[^:]{1,80})? [-–—] (?=story \d))?`;
const NUMBERED = opening(`${NUMBERING}${EPIC}(?:(?:user )?story:? (?=US))?(${STORY_ID})${GAP}`);
const UNNUMBERED = opening(`${NUMBERING}(?:requirement|(?:user )?story|要件|(?:ユーザー?)?ストーリー?) ?: ?(?=.)`);
const OTHER_ID = opening(
  String.raw`(?:story )?(${REQUIREMENT_ID}|[a-z]{1,10}(?:\d{1,3}[a-z]{1,4}(?=-)|\d{0,3})(?:-[a-z]{1,10}){0,2}[-.]?\d{1,6}(?:[.-]\d{1,4}){0,3}[a-z]?(?![a-z\d]))${GAP}`,
);
const GROUP =
  /\b(?:stories|epics?|overview|introduction|background|backlog|personas?)\b|^\W{0,4}(?:[\d.]{1,8} )?requirements$|エピック|ストーリー一覧|概要|背景/i;
const PRIMARY = /^primary user (?:stor(?:y|ies)|journeys?)$/i;
const STORY_LIST = opening(
  /(?:(?:epics? (?:and|&) )?(?:user )?stories|(?:ユーザー?)?ストーリー?(?:一覧)?):?$/iu,
  SIGNS_AND_NUMBERS,
);
const DROPPED = /^(?:removed|renamed) requirements$/i;

/** Splits a document into the stretches that may each be a story, in order and without overlap. */
export function findSections(rows: readonly Row[], above: readonly (readonly Row[])[]): Section[] {
  const sections: Section[] = [];
  let caption: Row[] = [];
  for (let at = 0, row = rows[0]; row; row = rows[++at]) {
    if (row.kind === "heading" || row.level === 0)
      caption = row.kind === "text" && STORY_LIST.test(row.key) ? [row] : [];
    if (above[at]?.some((heading) => DROPPED.test(heading.key))) continue;
    const section = declaredAt(rows, at, [...(above[at] ?? []), ...caption]) ?? headedAt(rows, at) ?? toldAt(rows, at);
    if (!section) continue;
    sections.push(section);
    at = section.end - 1;
  }
  return sections;
}

/** `### US-001: Title`, or a line that stands in for such a heading. */
function declaration(row: Row): RegExpExecArray | null {
  if (row.kind === "heading") return NUMBERED.exec(row.key) ?? UNNUMBERED.exec(row.key);
  if (row.kind !== "text" || row.level > (isItem(row) ? 1 : 0) || !row.opens) return null;
  return NUMBERED.exec(row.key);
}

function declaredAt(rows: readonly Row[], start: number, headings: readonly Row[]): Section | undefined {
  const row = rows[start];
  const match = row && declaration(row);
  if (!row || !match) return undefined;
  const isHeading = row.kind === "heading";
  if (!isHeading && tellingAt(rows, start)) return undefined;
  const id = match[1] ?? null;
  // A file that is one story may give its parts headings as large as its title.
  const part = rows[start + 1];
  const isFlat = start === 0 && isHeading && part?.kind === "heading" && /^(?:status|story)$/i.test(part.key);
  const end = endOf(rows, start, (next) => {
    if (isFlat) return next.kind === "heading" && NUMBERED.test(next.key);
    if (next.kind !== "heading") return !isHeading && (declaration(next) !== null || leavesItem(row, next));
    if (isCriteriaLabel(next)) return isHeading && next.level < row.level;
    if (!isHeading || next.level <= row.level) return true;
    // Under a file's title, a heading that repeats its number is a note on the same story.
    if (row.level === 1 && id !== null && idKey(NUMBERED.exec(next.key)?.[1] ?? "") === idKey(id)) return false;
    // Under a numbered story, `Story: …` only labels its telling.
    return NUMBERED.test(next.key) || (id === null && UNNUMBERED.test(next.key));
  });
  const telling = tellingsIn(rows, start + 1, end, 1)[0];
  // A line that names a story above a list of other stories is the name of a group.
  if (!isHeading && tellingsIn(rows, start + 1, end, 2).length > 1) return undefined;
  const heading = after(row, match[0].length);
  const list = headings.findLast(({ key }) => !/^epic\b|^エピック/i.test(key));
  const listed =
    !isHeading && STORY_LIST.test(list?.key ?? "") && /^[\p{L}"“「]/u.test(heading.key) && /[:–—-] ?$/.test(match[0]);
  return { start, end, id, heading, declared: isHeading, listed, telling };
}

/** Any other heading that has one telling, or a list of criteria, directly under it. */
function headedAt(rows: readonly Row[], start: number): Section | undefined {
  const row = rows[start];
  if (row?.kind !== "heading" || isCriteriaLabel(row) || ASIDE.test(row.key)) return undefined;
  if (GROUP.test(row.key) && !OTHER_ID.test(row.key) && !PRIMARY.test(row.key)) return undefined;
  const textEnd = endOf(
    rows,
    start,
    (next) => next.kind === "heading" && !(next.level > row.level && isTellingLabel(next)),
  );
  const [telling, second] = tellingsIn(rows, start, textEnd, 2);
  // Early spec-kit has one story, however many people tell it.
  const isPrimary = PRIMARY.test(row.key);
  if ((second || telling?.id) && !isPrimary) return undefined;
  const end = endOfParts(rows, row, textEnd, telling !== undefined || isPrimary || isTellingLabel(row));
  const body = rows.slice(start + 1, end);
  const labels = body.filter(isCriteriaLabel).length;
  if (labels === 0 && second) return undefined;
  if (labels > 1 || body.some(declaration) || tellingsIn(rows, textEnd, end, 1).length > 0) return undefined;
  const id = OTHER_ID.exec(row.key);
  const told = telling?.rows[0];
  // One item of a list, or a line under the document's title, is a story in its own right.
  if (labels === 0 && (!told || (!id && (isItem(told) || row.level === 1)))) return undefined;
  const heading = after(row, isTellingLabel(row) ? row.key.length : (id?.[0].length ?? 0));
  return { start, end, id: id?.[1] ?? null, heading, declared: false, telling };
}

/** Passes the headings that are parts of a story: its criteria with their groups, and its notes. */
function endOfParts(rows: readonly Row[], heading: Row, from: number, isTold: boolean): number {
  const subtreeEnd = endOf(rows, from - 1, (next) => next.kind === "heading" && next.level <= heading.level);
  const isOwnLabel = (next: Row) =>
    next.kind === "heading" && next.level === heading.level + 1 && isCriteriaLabel(next);
  if (isTold && rows.slice(from, subtreeEnd).some(isOwnLabel)) return subtreeEnd;
  let criteriaLevel = Number.POSITIVE_INFINITY;
  return endOf(rows, from - 1, (next) => {
    if (next.kind !== "heading" || next.level > criteriaLevel) return false;
    if (next.level === criteriaLevel && headsMoreCriteria(next)) return false;
    const isBelow = next.level > heading.level;
    // Criteria may stand beside the telling, as "Primary User Story" and "Acceptance Scenarios" do.
    const isCriteria = isCriteriaLabel(next) && (isBelow || (isTold && next.level === heading.level));
    criteriaLevel = isCriteria ? next.level : Number.POSITIVE_INFINITY;
    return !isCriteria && !(isBelow && (ASIDE.test(next.key) || /^(?:AC|scenario|シナリオ)(?![a-z])/i.test(next.key)));
  });
}

/** A story told in a paragraph or list item, with whatever follows it up to the next. */
function toldAt(rows: readonly Row[], start: number): Section | undefined {
  const row = rows[start];
  const telling = tellingAt(rows, start);
  if (!row || !telling) return undefined;
  const last = start + telling.rows.length - 1;
  const next = rows[last + 1];
  const labelled = next !== undefined && isCriteriaLabel(next);
  const end = endOf(rows, last, (other, at) => {
    if (other.kind === "heading") return !isCriteriaLabel(other) || (isItem(row) && !labelled);
    return tellingAt(rows, at) !== undefined || declaration(other) !== null || (!labelled && leavesItem(row, other));
  });
  return { start, end, id: telling.id, declared: false, telling };
}

function isTellingLabel(row: Row): boolean {
  return TELLING_LABEL.exec(row.key)?.[0] === row.key;
}

function leavesItem(item: Row, row: Row): boolean {
  return isItem(item) && (row.level < item.level || (row.level === item.level && isItem(row)));
}

function endOf(rows: readonly Row[], from: number, stops: (row: Row, at: number) => boolean): number {
  let at = from + 1;
  for (let row = rows[at]; row && !stops(row, at); row = rows[at]) at++;
  return at;
}

function tellingsIn(rows: readonly Row[], from: number, to: number, most: number): Telling[] {
  const tellings: Telling[] = [];
  for (let at = from; at < to && tellings.length < most; at++) {
    const telling = tellingAt(rows, at);
    if (!telling) continue;
    tellings.push(telling);
    at += telling.rows.length - 1;
  }
  return tellings;
}
