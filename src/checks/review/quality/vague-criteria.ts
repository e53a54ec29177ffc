import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { hollowIn } from "../testability/hollow.js";
import { EXACT, findIn, resultOf } from "../testability/parts.js";
import { SUBJECTIVE } from "../testability/subjective-result.js";
import { wordsOf } from "../words.js";
import { vagueUses } from "./vague-uses.js";

export const vagueCriteria: ReviewRule = {
  name: "vague-criteria",
  severity: "P1",
  why: [
    "When half of a story's criteria have no concrete result, nobody can say that it is done.",
    "受け入れ基準の半数に具体的な結果がなければ、ストーリーの完了を判断できません。",
  ],
  fix: [
    "Give each result a text, a value or a state that a test can compare.",
    "それぞれの期待結果に、比較できる文言、値または状態を書いてください。",
  ],
  example: {
    bad: "## US-001: Renew\nAs a P-001 (Member), I want to renew a loan, so that I can finish.\n- AC-001-1: The loan is renewed quickly\n- AC-001-2: An appropriate error is shown",
    good: '## US-001: Renew\nAs a P-001 (Member), I want to renew a loan, so that I can finish.\n- AC-001-1: The loan is due 14 days later\n- AC-001-2: The error "Reserved" is shown',
  },
  *check({ documents, say }) {
    for (const { file, format, stories } of documents.filter(({ format }) => format === OWN_FORMAT)) {
      for (const story of stories) {
        const loose = story.criteria.flatMap((criterion) => {
          const result = resultOf(criterion, format);
          if (EXACT.test(wordsOf(result))) return [];
          return (vagueUses(result, "rule", true)[0] ?? hollowIn(result) ?? findIn(result, SUBJECTIVE))?.line ?? [];
        });
        const all = story.criteria.length;
        if (loose.length < 2 || loose.length * 2 < all) continue;
        yield {
          severity: "P1",
          category: "untestable",
          description: say(
            `${loose.length} of the ${all} criteria of ${nameOf(story, say)} have no concrete result.`,
            `${nameOf(story, say)}の受け入れ基準 ${all} 件のうち ${loose.length} 件に、具体的な結果がありません。`,
          ),
          fix: say(...vagueCriteria.fix),
          evidence: [story.line, ...loose].map((line) => cite(file, line)),
          return_phase: 4,
          subject: subjectOf(story),
        };
      }
    }
  },
};
