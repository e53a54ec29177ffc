import { cite } from "../../../repo/cite.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";

const TOO_MANY = 10;
/** In other formats a story is often a whole capability, and its criteria a fine-grained checklist. */
const TOO_MANY_ELSEWHERE = 20;
const withCriteria = (count: number) =>
  `## US-001: Renew a loan\nAs a P-001, I want to renew a loan.\n\nAcceptance criteria:${Array.from({ length: count }, (_, i) => `\n- Rule ${i + 1} holds`).join("")}`;

export const oversizeStory: ReviewRule = {
  name: "oversize-story",
  severity: "P1",
  whenLong: "off",
  why: [
    "A story with ten or more criteria is several stories, and is hard to estimate or finish.",
    "受け入れ基準が 10 件以上のストーリーは複数のストーリーの寄せ集めで、見積もりも完了も困難です。",
  ],
  fix: ["Split it by the actions of the user.", "利用者の操作ごとに分割してください。"],
  example: { bad: withCriteria(TOO_MANY), good: withCriteria(2) },
  *check({ documents, say }) {
    for (const { file, format, stories } of documents) {
      // A feature gathers the examples of a whole capability, and grows with it.
      if (format === GHERKIN) continue;
      const tooMany = format === OWN_FORMAT ? TOO_MANY : TOO_MANY_ELSEWHERE;
      for (const story of stories.filter(({ criteria }) => criteria.length >= tooMany)) {
        const size = story.criteria.length;
        const parts = Math.ceil(size / (tooMany - 1));
        yield {
          severity: format === OWN_FORMAT ? "P1" : "P2",
          category: "not-atomic",
          description: say(
            `${nameOf(story, say)} has ${size} acceptance criteria; a story should have at most ${tooMany - 1}.`,
            `${nameOf(story, say)}には受け入れ基準が ${size} 件あります。1 つのストーリーは ${tooMany - 1} 件までが目安です。`,
          ),
          fix: say(
            `Split it into ${parts} or more stories, one for each action of the user, and move each criterion to the story that it tests.`,
            `利用者の操作ごとに ${parts} つ以上のストーリーに分割し、受け入れ基準をそれぞれに振り分けてください。`,
          ),
          evidence: [cite(file, story.line)],
          return_phase: 3,
          subject: subjectOf(story),
        };
      }
    }
  },
};
