import type { Document, Prose } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { idKey } from "../../../spec/ids.js";
import { headingsAbove } from "../../../spec/rows.js";
import { type Marker, markerIn } from "./markers.js";

const WITHDRAWN =
  /^(?:status|ステータス|状態)\W.{0,80}(?:\b(?:withdrawn|archived|superseded|obsolete|deprecated|cancell?ed|historical)\b|廃止|[歴歷历]史)/i;
const ANSWERS = /\b(?:clarifications?|resolutions?|resolved|decisions)\b|決定事項|明確化|已解决|已澄清/i;
const ASKS = /\b(?:open|need\w{0,2}|required|pending|outstanding|remaining)\b|[未要]/i;
const ID = /\b[A-Z]{1,5}-?\d{1,6}\b/g;
const AS_TOPIC = /\b(?:an?|the|any|every) TB[DC] [a-z]/;
/** More names than this in braces are a template, and no notation. */
const MOST_NOTATIONS = 3;

/** Outside our format, the markers less those that the file answers, or uses as words of its own. */
export function stillOpen<T extends Marker & Prose>(markers: T[], document: Document, isShort: boolean): T[] {
  const { format, rows = [], requirements, stories } = document;
  if (format === OWN_FORMAT || markers.length === 0) return markers;
  if (rows.slice(0, 10).some(({ key }) => WITHDRAWN.test(key))) return [];
  const [first] = stories;
  // A lone blank story above a list of real ones shows their form.
  const isLegend = ({ kind, line }: T) =>
    kind === "template" && markers.length === 1 && stories.length > 2 && first?.id === null && first.line === line;
  if (markers.some(isLegend)) return [];
  const answered = answeredIn(document);
  const settled = new Set(
    requirements.flatMap(({ id, prose }) => (id && answered.has(idKey(id)) ? prose.map(({ line }) => line) : [])),
  );
  const braces = markers.flatMap(({ words }) => (words.startsWith("{{") ? words : []));
  const names = new Set(braces).size;
  const isNotation = names <= MOST_NOTATIONS && (!isShort || names < braces.length);
  return markers.filter(
    ({ line, words, text }) =>
      !settled.has(line) && !(isNotation && words.startsWith("{{")) && (isShort || !AS_TOPIC.test(text)),
  );
}

/** The ids that a section of clarifications or resolutions names, other than in a question that is left open. */
function answeredIn({ rows = [], file }: Document): Set<string> {
  const above = headingsAbove(rows);
  const ids = rows.flatMap(({ line }, at) => {
    const headings = above[at]?.filter(({ level }) => level > 1) ?? [];
    if (!headings.some(({ key }) => ANSWERS.test(key)) || headings.some(({ key }) => ASKS.test(key))) return [];
    const text = file.lines[line - 1] ?? "";
    return markerIn(text) || /[?？]\W{0,4}$/.test(text) ? [] : (text.match(ID) ?? []);
  });
  return new Set(ids.map(idKey));
}
