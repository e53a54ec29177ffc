import { CRITERIA_LABEL, isLabel, label } from "./labels.js";
import { opening, SIGNS_AND_NUMBERS } from "./opening.js";
import type { Row } from "./rows.js";

const NON_FUNCTIONAL =
  /\bnon[- ‑]?functional\b|\bnfrs?\b|\bquality attributes\b|\b(?:performance|security|accessibility|reliability|availability) requirements\b|非機能|非功能|(?:性能|セキュリティ)要件/i;
const REQUIREMENTS = /(?:\brequirements?|(?:要件|要求|要求事項)(?:一覧)?)(?: ?\([^()]{0,40}\))?:?$/i;
const OF_PRODUCT = /^[^\p{L}]{0,12}(?:requirements|要件|要求)|functional|business|機能要件/iu;
const SCOPE =
  /\bin[- ]scope\b|\b(?:core|key|main|mvp|product) (?:features|functionality)\b|^[^\p{L}]{0,12}features:?$|機能一覧|主要機能/iu;
/** A line of text that does the work of such a heading. */
const CAPTION = label("(?:non[- ]?)?functional(?: requirements)?|nfrs?|非?機能要件");
/** Sections that talk about requirements without stating any. */
const COMMENTARY =
  /\b(?:coverage(?: map)?$|traceability|mapping$|matrix$|checklist|change ?log|(?:revision|change|version) history|clarifications?|open questions|out of scope|non-goals|glossary|key entities|assumptions|table of contents|references|removed|renamed)|^(?:for ai generation|section requirements|personas|decision log|ペルソナ|決定事項ログ)$|^仮定|トレーサビリティ|対応表|変更履歴|未解決|用語|スコープ外|非ゴール|目次/i;
/** What coding agents and reviewers write into a story's file. */
const WORK_NOTES = opening(
  /(?:dev(?:eloper)? (?:notes?|agent record|context|guardrails)|qa results|completed work|completion notes|debug log|(?:nfr|risk) assessment|senior developer review|tasks ?\/ ?subtasks|next steps|(?:library|file structure|project structure)\b.{0,20} requirements$)/iu,
  SIGNS_AND_NUMBERS,
);

/** What follows is the name of a feature, and says nothing of the sections below. */
const NAMED_TITLE = /^(?:requirements|要件定義書): ./i;

/** These close a story's file, so whatever follows them was appended by a later hand. */
const RECORD = opening(/(?:dev agent record|qa results)$/iu, SIGNS_AND_NUMBERS);

/** What the headings above a row say about it. */
export interface Place {
  /** The line of the nearest heading of requirements. Under one, every item or table row is a statement. */
  readonly listedAt: number | undefined;
  /** That heading is one that a story may have for requirements of its own, unlike "Testing Requirements". */
  readonly ofProduct: boolean;
  readonly nonFunctional: boolean;
  readonly commentary: boolean;
  readonly parent: Row | undefined;
}

export function isCaption(row: Row): boolean {
  return row.kind === "text" && row.level === 0 && isFunctional(row);
}

/** With `byScope`, a heading of features or of scope also lists requirements. */
export function placesOf(rows: readonly Row[], above: readonly (readonly Row[])[], byScope: boolean): Place[] {
  let caption: Row | undefined;
  let place = placeUnder([], byScope);
  let isRecord = false;
  return rows.map((row, at) => {
    if (row.kind === "heading")
      isRecord = RECORD.test(row.key) || (isRecord && row.level > 1 && !/^(?:story|epic) \d/i.test(row.key));
    const before = caption;
    if (isCaption(row) || (byScope && row.kind === "text" && isLabel(row) && SCOPE.test(row.key))) caption = row;
    else if (row.kind === "heading" || (row.level === 0 && isLabel(row) && COMMENTARY.test(row.key)))
      caption = undefined;
    const headings = above[at] ?? [];
    if (caption !== before || headings !== above[at - 1])
      place = placeUnder(caption ? [...headings, caption] : headings, byScope);
    return isRecord ? { ...place, commentary: true } : place;
  });
}

function placeUnder(all: readonly Row[], byScope: boolean): Place {
  const headings = all.filter(({ level, key }) => level !== 1 || !NAMED_TITLE.test(key));
  // The title of a whole document, such as "Shop requirements", does not make each list in it a requirement.
  const sections = headings.filter((row, i) => row.level !== 1 || i === headings.length - 1 || isFunctional(row));
  const quality = headings.findLast(({ key }) => NON_FUNCTIONAL.test(key) && !/\bfunctional (?:and|&)/i.test(key));
  const listing = sections.findLast(
    ({ key }) =>
      REQUIREMENTS.test(key) || CAPTION.test(key) || CRITERIA_LABEL.test(key) || (byScope && SCOPE.test(key)),
  );
  return {
    listedAt: listing || quality ? Math.max(listing?.line ?? 0, quality?.line ?? 0) : undefined,
    ofProduct: quality !== undefined || OF_PRODUCT.test(listing?.key ?? ""),
    nonFunctional: quality !== undefined,
    commentary: isCommentary(headings),
    parent: all.at(-1),
  };
}

function isFunctional({ key }: Row): boolean {
  return CAPTION.exec(key)?.[0] === key;
}

export function isCommentary(headings: readonly Row[]): boolean {
  return headings.some(({ key, level }) => level !== 1 && (COMMENTARY.test(key) || WORK_NOTES.test(key)));
}
