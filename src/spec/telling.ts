import { GAP } from "./ids.js";
import { ASIDE, afterLabel, isCriteriaLabel, isLabel, TELLING_LABEL } from "./labels.js";
import { opening } from "./opening.js";
import { after, isItem, type Row } from "./rows.js";
import { stepOf } from "./steps.js";

/** The "As a … I want … so that …" of a story. */
export interface Telling {
  readonly id: string | null;
  readonly rows: readonly Row[];
}

/** A story without a title is named by this much of its telling. */
export const MAX_TITLE = 80;

const ID = opening(
  String.raw`((?:user story|story|ストーリー?) ?#?\d[\d.-]{0,10}(?<![.-])|[a-z]{1,8}(?:-[a-z]{1,10})?[-_]?\d{1,6}(?:[.-]\d{1,4}){0,3}[a-z]?)(?![a-z\d])${GAP}`,
);
const PREFIX = String.raw`^(?:[^:]{1,80}: ?|\([^()]{1,20}\) ?|(?:\[[^[\]]{0,30}\] ?){1,4}|\d{1,3}(?:\.\d{1,3}){0,3}\.? |[^\p{L}\p{N}]{1,4})?`;
const NO_ROLE =
  "an? (?:result|consequence|rule|minimum|maximum|example|alternative|option|fallback|default|whole|reminder|workaround|(?:first|last|next) (?:step|resort))|soon|long|well|of|such|part|per|if";
const ROLE = new RegExp(`${PREFIX}(?:in order to [^.]{1,200}?,? )?as(?! (?:${NO_ROLE})\\b)[ :]`, "iu");
const WISH =
  /\b(?:I|we)(?:['’]d| would| really| also| only| just| do not| don['’]t)? (?:want|need|can|like|wish|should|expect|must|have to|be able|am able|are able)|\bI['’]m able/i;
/** Whatever the verb, "As a clerk, I …" tells a story. */
const FIRST_PERSON = /\bas an? [^,.]{1,120}, ?I\b(?!\.)/i;
const BLANK_ROLE = /\bas an?(?:\(n\))? ?[[<{][^\]>}]{1,40}[\]>}]|[[<{【〈][^\]>}】〉]{1,20}[\]>}】〉] ?として/i;
const NAMES_PATTERN = /\b(?:format|template|form|pattern|structure)\b|形式|書式|テンプレート|フォーマット/i;
const JAPANESE = /^[^。]{1,60}として[、,は ].{1,300}?(?:たい|ほしい|欲しい)/;
const WISH_CLAUSE = /^(?:I want|I need|I can|I['’]d like|I would like)\b/i;
const REASON_CLAUSE = /^(?:so that|so I|in order to|because I)\b/i;
const SAYS_MORE = /^as [^,]{1,80}, ?(?:the|an?|all|my|it|there)\b/i;
/** The openings of a story that lacks its role or its wish. */
const PART_OF_TELLING = new RegExp(
  String.raw`${PREFIX}(?:as(?! (?:${NO_ROLE})\b) (?:an?|the) |(?:(?:when|in order to|so that) [^.]{1,200}?,? |I,? as an? [^.]{1,80}? )?(?:I want|I need|I['’]d like|I would like|I wish|want to)\b)|^[^。]{1,30}として[、,は ]|(?:[しきりみめべえ見]たい|[てで](?:ほ|欲)しい)(?:です)?(?:。|$)`,
  "iu",
);

/** The telling that starts at this row, if one does. */
export function tellingAt(rows: readonly Row[], at: number): Telling | undefined {
  const row = rows[at];
  if (!row || row.kind === "code" || row.kind === "cells") return undefined;
  if (/^in order to /i.test(row.key) && !ROLE.test(row.key) && /^as an? /i.test(rows[at + 1]?.key ?? "")) {
    const rest = toldFrom(rows, at + 1, row);
    if (rest) return rest;
  }
  return toldFrom(rows, at);
}

/** `reason` is an "In order to …" on the line before. */
function toldFrom(rows: readonly Row[], at: number, reason?: Row): Telling | undefined {
  const row = rows[at];
  if (row?.kind !== "text" && row?.kind !== "heading") return undefined;
  const isListed = row.listed === "story";
  if (!isListed && !/\bas[ :]|として/i.test(row.key)) return undefined;
  const { id, first, isLabelled } = withoutName(row);
  const isEnglish = ROLE.test(first.key);
  if (!isListed && (stepOf(first.key) || !(isEnglish || first.key.includes("として")))) return undefined;
  const told = reason ? [reason, first] : [first];
  const start = reason ? at - 1 : at;
  for (let next = rows[at + 1]; next?.kind === "text" && told.length < 12; next = rows[start + told.length]) {
    if (!carriesOn(told, next)) break;
    told.push(next);
  }
  const whole = told.map((part) => part.key).join(" ");
  // The pattern that a document asks its stories to follow is none of them.
  if (BLANK_ROLE.test(whole) && [row, rows[at - 1]].some((it) => it && NAMES_PATTERN.test(it.key))) return undefined;
  const isTold = isEnglish ? WISH.test(whole) || FIRST_PERSON.test(whole) || isLabelled : JAPANESE.test(whole);
  return isListed || isTold ? { id, rows: told } : undefined;
}

/** Whether the line starts as a story does, though it may lack a part. */
export function resemblesTelling(row: Row): boolean {
  return PART_OF_TELLING.test(withoutName(row).first.key);
}

function withoutName(row: Row) {
  const id = ID.exec(row.key);
  const bare = after(row, id?.[0].length ?? 0);
  const first = afterLabel(bare, TELLING_LABEL) ?? bare;
  return { id: id?.[1] ?? null, first, isLabelled: first !== bare && /story/i.test(bare.key.slice(0, 20)) };
}

function carriesOn(told: readonly Row[], next: Row): boolean {
  const last = told.at(-1)?.key.slice(-20) ?? "";
  const stopped = /[.。!]$/.test(last);
  if (/^in order to /i.test(next.key) && /^in order to /i.test(told[0]?.key ?? "")) return false;
  if (REASON_CLAUSE.test(next.key)) return !/, ?(?:as an? |I want\b)/i.test(next.key);
  if (!WISH_CLAUSE.test(next.key)) {
    // A telling that is laid out on several lines may be wrapped anywhere.
    const isWrapped =
      !stopped &&
      !isItem(next) &&
      /^[a-z]/.test(next.key) &&
      next.line === (told.at(-1)?.line ?? 0) + 1 &&
      told.length > 1;
    return (!next.opens || isWrapped) && !endsTelling(next);
  }
  if (!next.opens && !stopped && !/^I want/i.test(next.key)) return true;
  // On a line of its own, a wish after a whole sentence is the next story, which lacks its role.
  const isWhole = told.some(({ key }) => WISH.test(key.replace(/\b(?:so|in order)\b.*/i, "")) || SAYS_MORE.test(key));
  return /(?:,|\b(?:and|so|that|what|when|if|which|because))$/i.test(last) || !(stopped || isWhole);
}

/** The rows of the first telling among these. */
export function tellingIn(rows: readonly Row[]): readonly Row[] | undefined {
  return rows.map((_, at) => tellingAt(rows, at)).find(Boolean)?.rows;
}

function endsTelling(row: Row): boolean {
  return (
    /^as an? |^[^。]{1,60}として[、,]/i.test(row.key) ||
    /^[^:]{1,30}:(?: |$)/.test(row.key) ||
    ID.test(row.key) ||
    isCriteriaLabel(row) ||
    stepOf(row.key) === "given"
  );
}

/** For a story that is not told in the usual form: its first paragraph that is no label's value. */
export function openingParagraph(body: readonly Row[]): Row[] {
  const rows: Row[] = [];
  for (const row of body) {
    if (isCriteriaLabel(row)) break;
    const told = afterLabel(row, TELLING_LABEL);
    const isProse = row.kind === "text" && !isItem(row) && !isLabel(row) && !ASIDE.test(row.key);
    if (rows.length > 0 && (row.opens || !isProse)) break;
    if (told?.text) rows.push(told);
    else if (isProse && (rows.length > 0 || (row.level === 0 && row.opens))) rows.push(row);
    else if (row.kind === "heading" && !told) break;
  }
  return rows;
}
