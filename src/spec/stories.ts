import { clip, fold } from "../text/strings.js";
import { readCriteria } from "./criteria.js";
import type { Story } from "./document.js";
import { idKey } from "./ids.js";
import { afterLabel, isCriteriaLabel, PRIORITY_LABEL } from "./labels.js";
import { readReferences } from "./references.js";
import { type Row, wording } from "./rows.js";
import { findSections, type Section } from "./sections.js";
import { storyInTable } from "./tables.js";
import { MAX_TITLE, openingParagraph } from "./telling.js";

const PRIORITY_NOTE =
  /[([](?:(?:priority|優先度|優先順位|优先级) ?: ?([^()[\]]{1,60})|(P\d|MVP|must|should|could)(?:, ?MVP)?)[)\]]/i;

interface Candidate {
  readonly story: Story;
  readonly headed: boolean;
  readonly told: boolean;
  /** Only an id and a title in a list. */
  readonly isName?: boolean;
}

export function readStories(rows: readonly Row[], above: readonly (readonly Row[])[]): Story[] {
  const candidates: Candidate[] = [];
  const sections = findSections(rows, above);
  let from = 0;
  const readTables = (to: number) => {
    for (const row of rows.slice(from, to)) {
      const story = storyInTable(row);
      if (story) candidates.push({ story, headed: false, told: true });
    }
  };
  let whole: Row | undefined;
  for (const [i, section] of sections.entries()) {
    const { heading, telling } = section;
    const story = storyIn(rows, section, above[section.start]?.at(-1));
    const hasCriteria = story.criteria.length > 0;
    const next = sections[i + 1];
    const groupsOthers = next?.declared && above[next.start]?.some((row) => row.line === story.line);
    // In a file that is one story, a heading that names another story or repeats the criteria is a note.
    const isNote = whole !== undefined && above[section.start]?.[0]?.line === whole.line;
    if (isNote && !(hasCriteria && (telling || section.declared))) continue;
    // A numbered section is a story though the list under its criteria label is empty.
    const isEmptied = /\d/.test(heading?.key ?? "") && rows.slice(section.start, section.end).some(isCriteriaLabel);
    if (!hasCriteria && (groupsOthers || !(telling || section.declared || section.listed || isEmptied))) continue;
    if (heading?.kind === "heading" && heading.level === 1) whole = heading;
    readTables(section.start);
    from = section.end;
    candidates.push({
      story,
      headed: heading !== undefined,
      told: telling !== undefined,
      isName: !telling && !section.declared,
    });
  }
  readTables(rows.length);
  return withOwnSpelling(withoutSummaries(candidates));
}

function storyIn(rows: readonly Row[], { start, end, id, heading, telling }: Section, parent: Row | undefined): Story {
  const body = rows.slice(start + (heading ? 1 : (telling?.rows.length ?? 1)), end);
  const line = rows[start]?.line ?? 1;
  const criteria = readCriteria(body);
  const firstCriterion = criteria[0]?.line ?? Number.POSITIVE_INFINITY;
  const opening = telling?.rows ?? openingParagraph(body.filter((row) => row.line < firstCriterion));
  const told = wording(opening.length > 0 || !heading ? opening : [heading], line);
  const note = PRIORITY_NOTE.exec((heading ?? rows[start])?.key ?? "");
  const name = (heading && note ? heading.text.slice(0, note.index) : heading?.text)?.trim();
  const title = name || clip(told.text, MAX_TITLE) || id || (rows[start]?.text ?? "");
  const priority = note?.[1] ?? note?.[2] ?? priorityIn(body);
  return {
    id,
    title,
    ...told,
    text: told.text || title,
    endLine: rows[end - 1]?.line ?? line,
    criteria,
    references: readReferences(heading ? body : rows.slice(start, end), id),
    ...(priority && { priority }),
    ...(parent && { section: parent.text }),
  };
}

function priorityIn(body: readonly Row[]): string | undefined {
  for (const [i, row] of body.entries()) {
    const rest = afterLabel(row, PRIORITY_LABEL);
    if (rest) return rest.text || (rest.kind === "heading" ? body[i + 1]?.text : undefined);
    const cells = row.cells ?? [];
    const cell = PRIORITY_LABEL.test(cells[0]?.text ?? "")
      ? cells[1]
      : cells.find((c) => PRIORITY_LABEL.test(c.header));
    const value = cell?.text ?? /[|,] ?(?:priority|優先度) ?: ?([^|,]{1,30})/i.exec(row.key)?.[1];
    if (value) return value.trim();
  }
  return undefined;
}

/** An index, a summary or a heading of notes names a story that is written out elsewhere. */
function withoutSummaries(candidates: readonly Candidate[]): Story[] {
  const full = candidates.filter(({ story, headed, told }) => story.criteria.length > 0 || (headed && told));
  const ids = new Set(full.flatMap(({ story }) => (story.id === null ? [] : [idKey(story.id)])));
  const texts = new Set(full.map(({ story }) => fold(story.text)));
  const hasSections = full.some(({ story, headed }) => headed && story.id !== null && story.criteria.length > 0);
  const parents = new Set(full.map(({ story }) => story.section));
  return candidates
    .filter(({ story, headed, told, isName }) => {
      if (story.criteria.length > 0) return true;
      if (isName && hasSections) return false;
      if (story.id !== null) return (headed && told) || !ids.has(idKey(story.id));
      if (headed && (!hasSections || parents.has(story.section))) return true;
      if (
        /stories|ストーリー/i.test(story.section ?? "") &&
        !/epic|エピック/i.test(story.section ?? "") &&
        !texts.has(fold(story.text))
      )
        return true;
      // Beside numbered stories with criteria, a bare telling is the gist of the document or of an epic.
      return !hasSections && !texts.has(fold(story.text));
    })
    .map(({ story }) => story);
}

/** A reference to `US1` gets the id that its story has, `User Story 1`, so that callers can compare the two. */
export function withOwnSpelling(stories: readonly Story[]): Story[] {
  const ids = new Map(stories.flatMap(({ id }) => (id === null ? [] : [[idKey(id), id] as const])));
  return stories.map((story) => ({
    ...story,
    references: story.references.map((reference) => ({
      ...reference,
      id: ids.get(idKey(reference.id)) ?? reference.id,
    })),
  }));
}
