/** In a list of stories or statements, a line is known by its neighbours, so a malformed one is read too. */
import { groupBy } from "../text/collections.js";
import { isCriteriaLabel, isLabel } from "./labels.js";
import { isItem, type Row } from "./rows.js";
import { stepOf } from "./steps.js";
import { resemblesTelling, tellingAt } from "./telling.js";

export const OBLIGATION =
  /\b(?:shall|must)\b|なければな(?:らない|りません)|てはな(?:らない|りません)|ものとする|(?:する|できる|ない|れる|ある)こと。?$/i;
/** Everyday prose has these words too, so alone they make no statement. */
const WEAK_OBLIGATION =
  /\b(?:should(?:n['’]t)?|will|won['’]t|may|can(?:not|['’]t)?|(?:needs?|has|have|required|able) to)\b|べき|必要があ|は.{1,300}(?:する|できる|しない|できない|される)。?$/i;
const TALK = /^(?:we|i|you|let['’]s|please|this (?:document|file|section|list))\b|\byou (?:should|will|can|may)\b|\?$/i;
/** Among stories, these are stories too. Elsewhere they are as likely to be criteria. */
const OWN_ABILITY =
  /^(?:\[[^[\]]{0,30}\] ?){0,4}I (?:can|should|must|am able)\b|^(?:the |an? )?(?:\w{1,30} ){1,2}(?:wants?|would like) to\b/i;
const REMARK = /^(?:>|\/\/|#|(?:notes?|todo|hint|authors?|date|version|source|備考|メモ|注) ?:|※)/i;
export const STOP = /[.。!?]["”'’)]?$/;

/** A line long enough to say something, which is neither a title nor a remark. */
export function isSentence(row: Row): boolean {
  return row.kind === "text" && !REMARK.test(row.key) && /^(?:\S+ ){3}|[ぁ-ん].{5}/.test(row.key.slice(0, 400));
}

export function obliges({ key }: Pick<Row, "key">): boolean {
  return OBLIGATION.test(key) || (WEAK_OBLIGATION.test(key) && !TALK.test(key));
}

interface Line {
  readonly at: number;
  readonly row: Row;
  /** `told` is a story in the usual form, `story` only starts like one, and `ability` says what someone can do. */
  readonly kind: "told" | "story" | "ability" | "statement" | "other";
  /** The line of its heading. */
  readonly section: number;
}

const count = (lines: readonly Line[], kind: Line["kind"]) => lines.filter((line) => line.kind === kind).length;

/** The rows, with `listed` set on those that stand among stories or statements. */
export function markLists(rows: readonly Row[], above: readonly (readonly Row[])[], isPlain: boolean): Row[] {
  const marked = [...rows];
  const sectionOf = (at: number) => above[at]?.at(-1)?.line ?? 0;
  const lines = linesOf(rows, sectionOf, isPlain);
  const withCriteria = new Set(rows.flatMap((row, at) => (isCriteriaLabel(row) ? [sectionOf(at)] : [])));
  const hasStories = count(lines, "told") > 0;
  const statesThroughout = withCriteria.size === 0 && 2 * count(lines, "statement") > lines.length;
  for (const list of groupBy(lines, ({ section, row }) => `${section} ${row.level}`).values()) {
    const [{ row: first, section }] = list;
    const [told, statements] = [count(list, "told"), count(list, "statement")];
    const stories = told + count(list, "story") + (isPlain || told > 0 ? count(list, "ability") : 0);
    if (2 * (stories + statements) < list.length) continue;
    // Markdown holds much else, and there the paragraphs beside a story's criteria are that story's own.
    if (!isPlain && told === 0 && (hasStories || list.length < 2 || (stories < 2 && !statesThroughout))) continue;
    if (!isPlain && withCriteria.has(section) && !(isItem(first) && told > 1)) continue;
    // A list under a story spells that story out.
    const mayTell = told > 0 || !hasStories || first.level === 0;
    const ofStatements = statements > stories;
    for (const { at, row, kind } of list) {
      if (kind === "told") continue;
      // "As the train nears, the signal shall …" only starts as a story does.
      const tells =
        kind === "story" ? !(ofStatements && OBLIGATION.test(row.key)) : kind === "ability" && !ofStatements;
      const states = kind === "statement" || (ofStatements && (kind === "story" || (isPlain && !isLabel(row))));
      const listed = tells && mayTell ? "story" : states ? "statement" : undefined;
      if (listed) marked[at] = { ...row, listed, opens: row.opens ?? "block" };
    }
  }
  return marked;
}

/** The lines that may each be an entry of a list. Criteria are not. */
function linesOf(rows: readonly Row[], sectionOf: (at: number) => number, isPlain: boolean): Line[] {
  const lines: Line[] = [];
  let inCriteria = false;
  for (let at = 0, row = rows[0]; row; row = rows[++at]) {
    if (row.kind !== "text") continue;
    const telling = tellingAt(rows, at);
    inCriteria = isCriteriaLabel(row) || (inCriteria && !telling && row.level > 0);
    if (!telling && (inCriteria || !(row.opens || (!isPlain && standsAlone(row, rows[at - 1]))))) continue;
    const kind = telling ? "told" : kindOf(row);
    if (kind) lines.push({ at, row, kind, section: sectionOf(at) });
    at += (telling?.rows.length ?? 1) - 1;
  }
  return lines;
}

/** Markdown joins lines to a paragraph, though their writer may have meant one sentence to a line. */
function standsAlone(row: Row, last: Row | undefined): boolean {
  if (!last || row.level > 0) return false;
  return (
    STOP.test(last.key) ||
    resemblesTelling(row) ||
    (obliges(last) && obliges(row) && /^(?:The|An?|All|Each|Users?) /.test(row.key))
  );
}

function kindOf(row: Row): Line["kind"] | undefined {
  if (resemblesTelling(row)) return "story";
  if (!isSentence(row)) return undefined;
  if (OWN_ABILITY.test(row.key)) return "ability";
  if (obliges(row)) return "statement";
  return stepOf(row.key) === "given" ? undefined : "other";
}
