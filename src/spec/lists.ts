/** In a list of stories or statements, a line is known by its neighbours, so a malformed one is read too. */
import { groupBy } from "../text/strings.js";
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
const OWN_ABILITY = /^I (?:can|should|must|am able)\b|^(?:the |an? )?(?:\w{1,30} ){1,2}(?:wants?|would like) to\b/i;
const REMARK = /^(?:>|\/\/|#|(?:notes?|todo|hint|authors?|date|version|source|備考|メモ|注) ?:|※)/i;
export const STOP = /[.。!?]["”'’)]?$/;

/** A line long enough to say something, which is neither a title nor a remark. */
export function isSentence(row: Row): boolean {
  return row.kind === "text" && !REMARK.test(row.key) && /^(?:\S+ ){3}|[ぁ-ん].{5}/.test(row.key.slice(0, 400));
}

export function obliges({ key }: Pick<Row, "key">): boolean {
  return OBLIGATION.test(key) || (WEAK_OBLIGATION.test(key) && !TALK.test(key));
}

/** The rows, with `listed` set on those that stand among stories or statements. */
export function markLists(rows: readonly Row[], above: readonly (readonly Row[])[], isPlain: boolean): Row[] {
  const marked = [...rows];
  const lines: Line[] = [];
  const withCriteria = new Set<number>();
  let inCriteria = false;
  for (let at = 0, row = rows[0]; row; row = rows[++at]) {
    const section = isPlain ? 0 : (above[at]?.at(-1)?.line ?? 0);
    if (isCriteriaLabel(row)) withCriteria.add(section);
    if (row.kind !== "text") continue;
    const telling = tellingAt(rows, at);
    inCriteria = isCriteriaLabel(row) || (inCriteria && !telling && row.level > 0);
    if (!telling && (inCriteria || !(row.opens || (!isPlain && standsAlone(row, rows[at - 1]))))) continue;
    const kind = telling ? "told" : kindOf(row);
    if (kind) lines.push({ at, row, kind, section });
    at += (telling?.rows.length ?? 1) - 1;
  }
  const hasStories = lines.some(({ kind }) => kind === "told");
  const statesThroughout =
    withCriteria.size === 0 && 2 * lines.filter(({ kind }) => kind === "statement").length > lines.length;
  for (const list of groupBy(lines, ({ section, row }) => `${section} ${row.level}`).values()) {
    const count = (kind: Line["kind"]) => list.filter((line) => line.kind === kind).length;
    const [told, statements] = [count("told"), count("statement")];
    const stories = told + count("story");
    if (2 * (stories + statements) < list.length) continue;
    const [{ row: first, section }] = list;
    // Markdown holds much else, and there the paragraphs beside a story's criteria are that story's own.
    if (!isPlain && told === 0 && (hasStories || list.length < 2 || (stories < 2 && !statesThroughout))) continue;
    if (!isPlain && withCriteria.has(section) && !(isItem(first) && told > 1)) continue;
    for (const { at, row, kind } of list) {
      const isStatement =
        kind === "statement" || (kind === "other" && isPlain && statements > stories && !isLabel(row));
      const isStory =
        kind === "story"
          ? told > 0 || !hasStories || row.level < 2
          : kind !== "told" && told > statements && OWN_ABILITY.test(row.key);
      if (isStory) marked[at] = { ...row, listed: "story", opens: row.opens ?? "block" };
      else if (isStatement) marked[at] = { ...row, listed: "statement", opens: row.opens ?? "block" };
    }
  }
  return marked;
}

interface Line {
  readonly at: number;
  readonly row: Row;
  /** `told` is a story in the usual form, and `story` only starts like one. */
  readonly kind: "told" | "story" | "statement" | "other";
  readonly section: number;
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
  if (obliges(row)) return "statement";
  return stepOf(row.key) === "given" ? undefined : "other";
}
