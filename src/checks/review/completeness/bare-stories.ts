/** Which stories truly lack criteria, as against keeping them in another form or another file. */
import type { Document, Story } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { idKey } from "../../../spec/ids.js";
import { ASIDE, isCriteriaLabel, isLabel } from "../../../spec/labels.js";
import { isReport } from "../../../spec/reports.js";
import { isItem, type Row } from "../../../spec/rows.js";
import { fold } from "../../../text/strings.js";
import { isShelved } from "./shelved.js";

/** Labels that do the work of "Acceptance Criteria". */
const STAND_IN =
  /\b(?:criteria|acceptance|done when|verification|expected (?:results?|outcomes?|behaviou?r)|(?:key|functional) requirements)\b|完了の定義|期待(?:結果|する動作)/i;
const RETIRED = /^status\W{1,8}(?:split|archived|superseded|cancell?ed|obsolete|merged)\b/i;
const AMENDS = /^の?(?:改訂|追記|削除)|^(?:amendment|revision)\b/i;
const TELLS = /\bI (?:want|need|can|would like)\b|したい/i;

export interface Bare {
  readonly story: Story;
  /** Nothing in it could pass for criteria, and it is plainly meant as a full story. */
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
    const isRetired = stories.length === 1 && rows.slice(0, 5).some(({ key }) => RETIRED.test(key));
    if (isReport(document) || isRetired) return [];
    const hasSiblings = stories.some(({ criteria }) => criteria.length > 0);
    const isSplit = stories.some(({ id }) => id !== null);
    let at = 0;
    return stories.flatMap((story) => {
      if (story.criteria.length > 0 || isShelved(story) || AMENDS.test(story.title)) return [];
      while ((rows[at]?.line ?? Number.POSITIVE_INFINITY) <= story.line) at++;
      const from = at;
      while ((rows[at]?.line ?? Number.POSITIVE_INFINITY) <= story.endLine) at++;
      const body = rows.slice(from, at);
      const label = body.findIndex(isCriteriaLabel);
      // A fence under the label holds scenarios in a language that was not read.
      if (label >= 0 && body[label + 1]?.kind === "code") return [];
      if (label >= 0 || format === OWN_FORMAT || format === "openspec")
        return { story, isSure: true, isOutline: false };
      // An older spec-kit tells its stories first, and then lists the scenarios of them all.
      if (format === "spec-kit" && hasSiblings && story.id === null) return [];
      // An epic may be told like a story, above the stories that make it up.
      if (story.id === null && /^epic\b|^エピック/i.test(story.section ?? "") && isSplit) return [];
      const isElsewhere = story.id !== null && (detailed.get(identity(story)) ?? path) !== path;
      // A line about a story that is written out at length elsewhere is an entry in an index.
      const isEntry = body.length <= 2 && (longest.get(identity(story)) ?? 0) > story.endLine - story.line + 5;
      if (isElsewhere || isEntry || body.some((row) => isLabel(row) && STAND_IN.test(row.key))) return [];
      const isOutline = (format === "bmad" || format === "markdown") && !hasSiblings && !TELLS.test(story.text);
      return { story, isSure: !isOutline && !listsDetails(body, story), isOutline };
    });
  };
}

/** `Story 2.3` is one story throughout a project. Other ids start afresh in each spec, so the title must agree too. */
function identity({ id, title }: Story): string {
  const key = idKey(id ?? "");
  return /^us-\d+-\d/.test(key) ? key : `${key} ${fold(title)}`;
}

/** A list that is neither tasks nor notes may be criteria without their label. */
function listsDetails(body: readonly Row[], { prose }: Story): boolean {
  const told = prose.at(-1)?.line ?? 0;
  let isAside = false;
  let items = 0;
  for (const row of body) {
    if (isLabel(row) && !isItem(row)) isAside = ASIDE.test(row.key);
    else if (!isAside && isItem(row) && row.line > told && !ASIDE.test(row.key)) items++;
  }
  return items >= 2;
}
