import { cite } from "../../../repo/cite.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { tellsCapabilities } from "./told.js";

const TOO_MANY = 10;
/** Where a story is a whole capability or a work order, its criteria are a fine-grained checklist. */
const TOO_MANY_IN_CAPABILITY = 18;
/** "Story 2.3" is how work orders are headed, whatever the format is taken for. */
const WORK_ORDER = /^#{1,6} Story\b/;

export const oversizeStory: ReviewRule = {
  name: "oversize-story",
  severity: "P1",
  why: [
    "A story with ten or more criteria is several stories, and is hard to estimate or finish.",
    "受け入れ基準が 10 件以上のストーリーは複数のストーリーの寄せ集めで、見積もりも完了も困難です。",
  ],
  fix: ["Split it by the actions of the user.", "利用者の操作ごとに分割してください。"],
  example: {
    bad: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- Rule 1 holds\n- Rule 2 holds\n- Rule 3 holds\n- Rule 4 holds\n- Rule 5 holds\n- Rule 6 holds\n- Rule 7 holds\n- Rule 8 holds\n- Rule 9 holds\n- Rule 10 holds",
    good: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- The new due date is shown",
  },
  *check({ documents, say }) {
    for (const document of documents) {
      const { file, format, stories } = document;
      // A feature gathers the examples of a whole capability, and grows with it.
      if (format === GHERKIN) continue;
      const isWorkOrder =
        format !== OWN_FORMAT && stories.some(({ line }) => WORK_ORDER.test(file.lines[line - 1] ?? ""));
      const tooMany = tellsCapabilities(document) || isWorkOrder ? TOO_MANY_IN_CAPABILITY : TOO_MANY;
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
