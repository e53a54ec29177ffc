import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";

const FAILURE = '## US-001: Renew a loan\nAcceptance criteria:\n- AC-001-1 (failure): I see "Reserved"';

export const noNormalCase: ReviewRule = {
  name: "no-normal-case",
  severity: "P1",
  why: [
    "A story that describes only failures does not say what is to be built.",
    "失敗する場合しか書かれていないと、何を作るのかが分かりません。",
  ],
  fix: ["Add a criterion of the normal kind.", "正常系の受け入れ基準を追加してください。"],
  example: { bad: FAILURE, good: `${FAILURE}\n- AC-001-2 (normal): The new due date is shown` },
  *check({ documents, say }) {
    for (const { file, stories } of documents.filter(({ format }) => format === OWN_FORMAT)) {
      for (const story of stories) {
        if (story.criteria.length === 0 || story.criteria.some(({ kind }) => kind !== "failure")) continue;
        yield {
          severity: "P1",
          category: "missing",
          description: say(
            `${nameOf(story, say)} has criteria of the failure kind only.`,
            `${nameOf(story, say)}には異常系の受け入れ基準しかありません。`,
          ),
          fix: say(
            "Add a criterion of the normal kind: what the user does, and what they get when all goes well.",
            "利用者の操作と、成功したときの結果を正常系の受け入れ基準として追加してください。",
          ),
          evidence: [cite(file, story.line)],
          return_phase: 4,
          subject: subjectOf(story),
        };
      }
    }
  },
};
