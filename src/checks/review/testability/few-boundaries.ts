import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import type { ReviewRule } from "../rule.js";

/** Not every story has a boundary, but one in so many does. */
const STORIES_PER_BOUNDARY = 5;

const backlog = (kind: string) =>
  ["Borrow", "Renew", "Return", "Reserve", "Rate"]
    .map(
      (verb, i) =>
        `## US-00${i + 1}: ${verb}\nAs a P-001 (Member), I want to ${verb.toLowerCase()} a tool.\n- AC-00${i + 1}-1 (${i === 0 ? kind : "normal"}): My list shows it`,
    )
    .join("\n");

export const fewBoundaries: ReviewRule = {
  name: "few-boundaries",
  severity: "P2",
  why: [
    "Empty lists, longest texts and last days are where software breaks.",
    "空の一覧、最大の文字数、最終日などの境界で、ソフトウェアは壊れやすくなります。",
  ],
  fix: [
    "Add a boundary criterion to each story that has an amount, a length, a list or a date.",
    "数量、長さ、一覧、日付を扱うストーリーに、境界条件の受け入れ基準を追加してください。",
  ],
  example: { bad: backlog("normal"), good: backlog("boundary") },
  *check({ documents, say }) {
    for (const { file, path, stories } of documents.filter(({ format }) => format === OWN_FORMAT)) {
      const labelled = stories.filter(({ criteria }) => criteria.some(({ kind }) => kind));
      const bounded = labelled.filter(({ criteria }) => criteria.some(({ kind }) => kind === "boundary")).length;
      const [first] = labelled;
      if (!first || bounded >= Math.floor(labelled.length / STORIES_PER_BOUNDARY)) continue;
      yield {
        severity: "P2",
        category: "missing",
        description: say(
          `${bounded} of the ${labelled.length} stories in ${path} have a boundary criterion.`,
          `${path} のストーリー ${labelled.length} 件のうち、境界条件の受け入れ基準があるのは ${bounded} 件です。`,
        ),
        fix: say(...fewBoundaries.fix),
        evidence: [cite(file, first.line)],
        return_phase: 4,
        subject: "few boundary criteria",
      };
    }
  },
};
