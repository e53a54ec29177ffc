import { cite } from "../../../repo/cite.js";
import { type Document, type Prose, statementsOf } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { headingsAbove } from "../../../spec/rows.js";
import { stepOf } from "../../../spec/steps.js";
import { uniqueBy } from "../../../text/collections.js";
import { count, type Say } from "../../../text/locale.js";
import { clip } from "../../../text/strings.js";
import type { Remark, ReviewRule } from "../rule.js";
import { shortAmong } from "../short.js";
import { hasOwnTemplates, type Marker, markerIn } from "./markers.js";
import { stillOpen } from "./still-open.js";

/** Instructions of a template, and records that tools and people keep beside the requirements. */
const NOT_REQUIREMENTS =
  /checklist|guidelines|for ai generation|execution (?:flow|status)|requirement completeness|dev(?: agent)? (?:record|notes)|agent model|\btasks\b|\bqa results|\breview\b|change ?log|history|チェックリスト|変更履歴/i;
/** Here an open point is in its place, and only an explicit marker is reported. */
const OPEN_POINTS =
  /open (?:questions|issues|points|items)|unresolved|future|out of scope|non-goals|未解決|未決|検討事項|今後|スコープ外/i;
/** A document may show the form that its stories take. */
const SPECIMEN = /\b(?:template|format|structure|how to)\b|テンプレート|書式|書き方/i;
const PUT_OFF = /~~|\b(?:deferred|postponed|future|later phase)\b|見送り|延期/i;
const ASSUMPTIONS = /\bassumptions\b|前提条件/i;
const BINDS = /\b(?:shall|must|should|will)\b|こと|ならない|とする/i;
/** Outside the requirements, what is undecided counts where it is all of a paragraph, or ends a sentence or a value. */
const LEFT_OPEN =
  /^[[(（【]?(?:TB[DC]|TODO|FIXME|未定)|(?:\b(?:is|are|be)|[:：]|は) ?\W?(?:TB[DC]|未定|\?{3})\W{0,2}$|\b(?:shall|must)\b/i;
/** Who, when and under which ticket is the document's own paperwork. */
const PAPERWORK =
  /^[^:]{0,30}(?:owner|lead|author|date|review|approv|assign|epic|ticket|jira|sprint|担当|日)[^:]{0,20}:/i;
const MOST_SINGLE_REMARKS = 3;

interface Found extends Marker, Prose {
  readonly inRequirement: boolean;
  /** OpenSpec writes TBD as the purpose of each spec that it creates. */
  readonly isPurpose: boolean;
}

export const placeholder: ReviewRule = {
  name: "placeholder",
  severity: "P0",
  why: [
    "A marker or template text that is left in shows a decision that nobody has made.",
    "残ったままの未確定の印やテンプレートの文言は、誰も決めていない事柄があることを示します。",
  ],
  fix: [
    "Write the answer in its place, or move the point to the open questions.",
    "決まった内容に書き換えるか、未解決事項に移してください。",
  ],
  example: {
    bad: "- FR-1: The system shall keep loans for [NEEDS CLARIFICATION: how long?].",
    good: "- FR-1: The system shall keep loans for 2 years.",
  },
  *check({ documents, say }) {
    const stubs: [Document, Found][] = [];
    const isShort = shortAmong(documents);
    for (const document of documents) {
      const found = stillOpen(markersIn(document), document, isShort(document));
      // A template that was never filled in is one fault, whatever else it asks to have filled in.
      const blanks = found.filter(({ kind }) => kind === "template");
      if (blanks.length > MOST_SINGLE_REMARKS) yield unfilled(document, blanks, found, say);
      else {
        for (const marker of found) {
          if (marker.isPurpose) stubs.push([document, marker]);
          else yield remark(document, marker, say);
        }
      }
    }
    if (stubs.length > 0) yield withoutPurpose(stubs, say);
  },
};

function markersIn({ rows = [], stories, requirements, file, format }: Document): Found[] {
  const required = statementsOf({ stories, requirements }).flatMap(({ prose }) => prose);
  const lines = new Set(required.map(({ line }) => line));
  const isInTable = (line: number) => file.lines[line - 1]?.trimStart().startsWith("|");
  // Without an id, a table row or a line with no binding word may be a note that only stands among the requirements.
  const notes = new Set(
    requirements
      .filter(({ id, text, line }) => !id && (!BINDS.test(text) || isInTable(line)))
      .flatMap(({ prose }) => prose.map(({ line }) => line)),
  );
  const others = rows.filter(({ kind, line }) => kind !== "code" && !lines.has(line));
  const found = [...required, ...others.map(({ line, prose }) => ({ line, text: prose }))].flatMap(({ line, text }) => {
    const marker = markerIn(text);
    return marker ? [{ ...marker, line, text }] : [];
  });
  if (found.length === 0) return [];
  const keepsBraces = hasOwnTemplates(file.lines);
  const fenced = new Set(rows.flatMap(({ kind, line }) => (kind === "code" ? line : [])));
  const above = new Map(headingsAbove(rows).map((headings, at) => [rows[at]?.line, headings]));
  return uniqueBy(found, ({ line }) => line)
    .filter(({ line, kind, words, text }) => {
      const isUnder = (name: RegExp) => above.get(line)?.some(({ level, key }) => level > 1 && name.test(key));
      if (kind === "template" && (isUnder(SPECIMEN) || (keepsBraces && words.startsWith("{{")))) return false;
      if (format !== OWN_FORMAT) {
        // Beside its steps, a criterion's fence shows the product's own output.
        if (kind === "template" && fenced.has(line) && !stepOf(text)) return false;
        const isAside = !lines.has(line) || notes.has(line);
        const isOpen = LEFT_OPEN.test(text) && !PAPERWORK.test(text) && !isInTable(line);
        if ((kind === "undecided" && isAside && !isOpen) || file.lines[line - 1]?.includes("~~")) return false;
      }
      return lines.has(line) || !(isUnder(NOT_REQUIREMENTS) || (kind === "undecided" && isUnder(OPEN_POINTS)));
    })
    .map((marker) => ({
      ...marker,
      isPurpose: format === "openspec" && /^TBD/.test(marker.text) && above.get(marker.line)?.at(-1)?.key === "Purpose",
      inRequirement:
        lines.has(marker.line) &&
        (marker.kind === "question" || !notes.has(marker.line)) &&
        !ASSUMPTIONS.test(above.get(marker.line)?.at(-1)?.key ?? "") &&
        !PUT_OFF.test(file.lines[marker.line - 1] ?? ""),
    }))
    .sort((a, b) => a.line - b.line);
}

function remark({ file }: Document, { kind, words, line, text, inRequirement }: Found, say: Say): Remark {
  const shown = clip(words, 100);
  const isTemplate = kind === "template";
  return {
    severity: inRequirement ? "P1" : "P2",
    category: kind === "question" ? "ambiguous" : "missing",
    description: isTemplate
      ? say(`The template text "${shown}" was never filled in.`, `テンプレートの文言「${shown}」が残っています。`)
      : say(`A point is still open: "${shown}".`, `未確定の箇所「${shown}」が残っています。`),
    fix: isTemplate
      ? say(
          `Replace "${shown}" with the real text, or delete it.`,
          `「${shown}」を実際の内容に書き換えるか、削除してください。`,
        )
      : say(
          "Settle it and write the answer here. If it can wait, move it to the open questions.",
          "結論を出してここに書いてください。後回しにできるなら未解決事項に移します。",
        ),
    evidence: [cite(file, line, words)],
    return_phase: isTemplate || !inRequirement ? 4 : 2,
    subject: text.replace(/^\W{0,3}[A-Z]{1,8}-?[\d.-]{1,12}\W{0,3}/, ""),
  };
}

function withoutPurpose(stubs: readonly [Document, Found][], say: Say): Remark {
  return {
    severity: "P2",
    category: "missing",
    description: say(
      `The purpose of ${count(stubs.length, "spec", "specs")} is still "TBD".`,
      `${stubs.length} 件の仕様で、Purpose が「TBD」のままです。`,
    ),
    fix: say(
      'Under "Purpose", say in a sentence what each is for.',
      "「Purpose」に、それぞれの目的を 1 文で書いてください。",
    ),
    evidence: stubs.map(([{ file }, { line, words }]) => cite(file, line, words)),
    return_phase: 4,
    subject: "specs without a purpose",
  };
}

function unfilled({ file, path }: Document, blanks: readonly Found[], found: readonly Found[], say: Say): Remark {
  const required = blanks.filter(({ inRequirement }) => inRequirement);
  // One P1 would let through a spec whose requirements were never written.
  const isUnwritten = uniqueBy(required, ({ words }) => words).length > MOST_SINGLE_REMARKS;
  return {
    severity: isUnwritten ? "P0" : found.some(({ inRequirement }) => inRequirement) ? "P1" : "P2",
    category: "missing",
    description: say(
      `${path} still has template text in ${found.length} places, such as "${blanks[0]?.words}".`,
      `${path} には「${blanks[0]?.words}」などテンプレートの文言が ${found.length} 箇所残っています。`,
    ),
    fix: say(
      "Fill in each place, or delete the parts that do not apply.",
      "各箇所を記入し、不要な部分は削除してください。",
    ),
    evidence: found.map(({ line, words }) => cite(file, line, words)),
    return_phase: 4,
    subject: "template text across the document",
  };
}
