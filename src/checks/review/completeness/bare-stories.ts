/** Which stories truly lack criteria, as against keeping them in another form or another file. */
import type { Document, Story } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { idKey } from "../../../spec/ids.js";
import { ASIDE, isCriteriaLabel, isLabel } from "../../../spec/labels.js";
import { isReport } from "../../../spec/reports.js";
import { isItem, type Row } from "../../../spec/rows.js";
import { stepOf } from "../../../spec/steps.js";
import { groupBy } from "../../../text/collections.js";
import { fold } from "../../../text/strings.js";
import { isShelved } from "../shelved.js";

/** Labels that do the work of "Acceptance Criteria". */
const STAND_IN =
  /\b(?:criteria|acceptance|done when|verification|expected (?:results?|outcomes?|behaviou?r)|(?:key|functional) requirements)\b|完了の定義|期待(?:結果|する動作)/i;
const RETIRED = /^status\W{1,8}(?:split|archived|superseded|cancell?ed|obsolete|merged)\b/i;
/** What tools write at the end of a story's file. */
const RECORD = /^(?:testing|change ?log|dev agent record|qa results|file list)$/i;
const MOST_CANDIDATES = 50;
const AMENDS = /^の?(?:改訂|追記|削除)|^(?:amendment|revision)\b/i;
/** The criteria are said to be somewhere else, or the requirement records a removal as OpenSpec does. */
const POINTS_AWAY =
  /^\W{0,3}(?:see|same as|refer to|covered (?:by|in)|reason:|migration:)|\b(?:criteria|scenarios) (?:are|is) (?:in|defined|listed)\b|\.feature\b|を参照/i;
const TELLS = /\bI (?:want|need|can|would like)\b|たい|ほしい|欲しい/i;

export interface Bare {
  readonly story: Story;
  /** The place for its criteria is marked, and is empty. */
  readonly isEmptied: boolean;
  /** It is written out in full, and nothing in it or near it could pass for criteria. */
  readonly isSure: boolean;
  /** It is only named, as in an epic's outline. */
  readonly isOutline: boolean;
}

export function bareStories(documents: readonly Document[]): (document: Document) => Bare[] {
  const detailed = new Map(
    documents.flatMap(({ path, stories }) =>
      stories.flatMap((story) => (story.criteria.length > 0 ? [[identity(story), path] as const] : [])),
    ),
  );
  const longest = new Map<string, number>();
  for (const story of documents.flatMap(({ stories }) => stories))
    longest.set(identity(story), Math.max(longest.get(identity(story)) ?? 0, story.endLine - story.line));
  return (document) => {
    const { path, format, rows = [], stories } = document;
    const isRetired = rows.slice(0, 3).some(({ key }) => RETIRED.test(key));
    if (isReport(document) || isRetired) return [];
    const hasSiblings = stories.some(({ criteria }) => criteria.length > 0);
    const hasNumbered = stories.some(({ id, criteria }) => id !== null && criteria.length > 0);
    const isSplit = stories.some(({ id }) => id !== null);
    const sharing = sharedLists(rows);
    const hasScenarioOn = format === "openspec" ? scenarioFinder(document) : undefined;
    const isPooled = stories.filter(({ criteria }) => criteria.length === 0).length > 1;
    let at = 0;
    return stories.flatMap((story, index) => {
      if (story.criteria.length > 0 || isShelved(story) || AMENDS.test(story.title)) return [];
      while ((rows[at]?.line ?? Number.POSITIVE_INFINITY) <= story.line) at++;
      const from = at;
      while ((rows[at]?.line ?? Number.POSITIVE_INFINITY) <= story.endLine) at++;
      const body = rows.slice(from, at);
      if (format !== OWN_FORMAT && runsOn(story, stories[index + 1], body)) return [];
      const label = body.findIndex(isCriteriaLabel);
      // What stands under the label is criteria in a form or a language that was not read.
      const first = label < 0 ? undefined : body[label + 1];
      if (first && (first.kind === "code" || first.kind === "cells" || POINTS_AWAY.test(first.key))) return [];
      if (label >= 0 || format === OWN_FORMAT) return { story, isEmptied: true, isSure: true, isOutline: false };
      const told = story.prose.at(-1)?.line ?? story.line;
      if (sharing.has(story.line) || body.some(({ key }) => POINTS_AWAY.test(key))) return [];
      if (hasScenarioOn) {
        // OpenSpec asks for a scenario whatever else there is, but several may have theirs gathered further down.
        const isCovered = isPooled && hasScenarioOn(story.title);
        return isCovered ? [] : { story, isEmptied: false, isSure: !hasDetails(body, told), isOutline: false };
      }
      // Stories may be told in brief first. The scenarios of them all, or numbered stories with criteria, follow.
      if (story.id === null && (format === "spec-kit" ? hasSiblings : hasNumbered && body.length <= 2)) return [];
      // An epic may be told like a story, above the stories that make it up.
      if (story.id === null && /^epic\b|^エピック/i.test(story.section ?? "") && isSplit) return [];
      const isElsewhere = story.id !== null && (detailed.get(identity(story)) ?? path) !== path;
      // A line about a story that is written out at length elsewhere is an entry in an index.
      const isEntry = body.length <= 2 && (longest.get(identity(story)) ?? 0) > story.endLine - story.line + 5;
      if (isElsewhere || isEntry || body.some((row) => isLabel(row) && STAND_IN.test(row.key))) return [];
      if (hasDetails(body, told) || story.text.endsWith(":")) return [];
      const isOutline = (format === "bmad" || format === "markdown") && !TELLS.test(story.text);
      return { story, isEmptied: false, isSure: !isOutline || (hasSiblings && body.length === 0), isOutline };
    });
  };
}

/** What was read as the next story is the rest of this one: its heading typed twice, or a section with its criteria. */
function runsOn(story: Story, next: Story | undefined, body: readonly Row[]): boolean {
  if (!next) return false;
  if (body.length === 0 && next.title === story.title) return true;
  // "As I type, …" names no role.
  const isTold = TELLS.test(next.text) && !/\bAs (?:I|we) /.test(next.text);
  const isSection = next.id === null && next.criteria.length > 0 && !isTold;
  return story.id === null && TELLS.test(story.text) && isSection && !body.some(isCriteriaLabel);
}

/** `Story 2.3` is one story throughout a project. Other ids start afresh in each spec, so the title must agree too. */
function identity({ id, title }: Story): string {
  const key = idKey(id ?? "");
  return /^us-\d+-\d/.test(key) ? key : `${key} ${fold(title)}`;
}

/** A list, a table, a fence or steps that are neither tasks nor notes may be criteria without their label. */
function hasDetails(body: readonly Row[], told: number): boolean {
  let aside: Row | undefined;
  let items = 0;
  for (const row of body.filter(({ line }) => line > told)) {
    const isInside = aside?.kind === "heading" && (row.kind !== "heading" || row.level > aside.level);
    if (isInside) continue;
    if (isLabel(row) && !isItem(row)) aside = ASIDE.test(row.key) || RECORD.test(row.key) ? row : undefined;
    else if (aside || ASIDE.test(row.key)) continue;
    else if (row.kind !== "text" || stepOf(row.key) || /\bshall\b/i.test(row.key)) return true;
    else if (isItem(row)) items++;
  }
  return items >= 2;
}

/** The lines of each list that one criteria label follows. The stories there have those criteria in common. */
function sharedLists(rows: readonly Row[]): Set<number> {
  const lines = new Set<number>();
  let list: number[] = [];
  for (const row of rows) {
    if (row.kind === "text" && row.level > 0) list.push(row.line);
    else {
      if (isCriteriaLabel(row)) for (const line of list) lines.add(line);
      list = [];
    }
  }
  return lines;
}

/** Tells whether the name of some scenario has every word of a title. */
function scenarioFinder({ stories, file }: Document): (title: string) => boolean {
  const names = stories.flatMap(({ criteria }) => criteria.map(({ line }) => stemsOf(file.lines[line - 1] ?? "")));
  const byStem = groupBy(
    names.flatMap((name) => name.map((stem) => ({ stem, name }))),
    ({ stem }) => stem,
  );
  return (title) => {
    const stems = stemsOf(title);
    const candidates = byStem.get(stems[0] ?? "")?.slice(0, MOST_CANDIDATES) ?? [];
    return candidates.some(({ name }) => stems.every((stem) => name.includes(stem)));
  };
}

function stemsOf(name: string): string[] {
  return (fold(name).match(/\p{L}{3,}/gu) ?? [name]).map((word) => word.replace(/s$/, ""));
}
