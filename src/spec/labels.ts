/** The words that documents use to mark the parts of a story. Each pattern is for a row's `key`. */
import type { Criterion } from "./document.js";
import { type Opening, opening } from "./opening.js";
import { after, type Row } from "./rows.js";

export const NUMBERING = String.raw`(?:\d{1,3}(?:\.\d{1,3}){0,4}\.? )?`;

/** Matches a label that stands alone or before a colon, with any note in brackets. */
export function label(names: string): Opening {
  return opening(String.raw`${NUMBERING}(?:${names})[\]】]?(?: ?\([^()]{0,80}\))? ?(?:: ?|$)`);
}

export const CRITERIA_LABEL = label(
  [
    "(?:remaining|revised|updated|story) acceptance criteria",
    // A sign of progress after the label, with whatever it says.
    String.raw`acceptance criteria ?\p{Extended_Pictographic}.{0,60}$`,
    "acceptance(?: (?:criteri(?:a|on)|scenarios?|tests?|conditions?))?(?: outlines?| summary)?",
    "acs?(?: outlines?| ?概要)?|criteria|scenarios|conditions of satisfaction",
    "(?:受け?入れ?|検収|完了|合格)(?:基準|条件|シナリオ|テスト)(?:の?概要)?",
    "[验驗]收(?:标准|標準|场景|場景|情境|条件|條件)|(?:수용|인수|승인) ?(?:기준|조건|시나리오)",
    "(?:crit[eé]rios|escenarios|cen[aá]rios) de ace\\p{L}{3,8}|critères d.acceptation|akzeptanzkriterien",
  ].join("|"),
);

export const PRIORITY_LABEL = label("priority|moscow|優先度|優先順位");
export const TELLING_LABEL = label(
  "(?:(?:primary )?user )?story|objective|description|ユーザー?ストーリー?|ストーリー?|目的|説明",
);

/** Text that only holds a place. */
export const PLACEHOLDER = /^[^\p{L}\p{N}]{0,8}(?:tb[dc]|todo|none|n\/a|未定|(?:特に)?なし)?[^\p{L}\p{N}]{0,8}$/iu;

/** Parts of a story that are neither its telling nor its criteria. */
export const ASIDE = opening(
  /(?:(?:technical|tech|implementation|dev|design) (?:notes?|details?|considerations?|requirements?|tasks?|guidance)|notes?|tasks?|subtasks?|depend(?:s on|enc(?:y|ies))|prerequisites?|block(?:s|ed by)|priority|why this priority|independent test|estimat(?:e|ion)|story points?|effort|status|traceability|related|references?|definition of done|out of scope|open questions?|rationale|business value|integration verification|技術[^:]{0,10}|実装[^:]{0,8}|備考|メモ|補足|注記|依存[^:]{0,6}|優先(?:度|順位)|見積も?り?|タスク(?:分解|一覧)?|関連[^:]{0,10}|トレーサビリティ)(?: ?[(/][^:]{0,40})? ?(?::|$)/iu,
);

const KINDS: readonly [NonNullable<Criterion["kind"]>, RegExp][] = [
  ["normal", /^(?:normal|happy|success|positive|正常系?)/i],
  ["failure", /^(?:failure|error|negative|unhappy|sad|abnormal|exception|異常系?|準正常系?|エラー系?|例外系?)/i],
  ["boundary", /^(?:boundary|edge|境界(?:条件|値)?)/i],
  ["alternative", /^(?:alternat(?:iv)?e|代替(?:フロー|系)?)/i],
];

/** The kind of criterion that these words name, with or without a note: `failure`, `異常系 - 在庫切れ`. */
export function kindOf(words: string): Criterion["kind"] {
  return KINDS.find(
    ([, name]) =>
      name.test(words) &&
      /^(?: (?:case|path|flow|scenario|condition)s?|ケース)? ?(?:$|[-–—:,、/(])/i.test(words.replace(name, "")),
  )?.[0];
}

/** What follows a label on its line, or `undefined` if the row does not start with it. */
export function afterLabel(row: Row, pattern: Opening): Row | undefined {
  const match = row.kind === "heading" || row.kind === "text" ? pattern.exec(row.key) : null;
  return match ? after(row, match[0].length) : undefined;
}

export function isCriteriaLabel(row: Row): boolean {
  return afterLabel(row, CRITERIA_LABEL) !== undefined;
}

/** A heading beside "Acceptance Scenarios" that lists more of them, such as "Payment Scenarios". */
export function headsMoreCriteria(row: Row): boolean {
  return (
    row.kind === "heading" &&
    /^(?!.*\bedge\b|test).{1,60} scenarios$/i.test(row.key) &&
    !/^user scenarios$/i.test(row.key)
  );
}

/** A line that only names what follows. */
export function isLabel(row: Row): boolean {
  return row.kind === "heading" || (row.kind === "text" && (row.bold === true || /^.{1,60}:$/.test(row.key)));
}
