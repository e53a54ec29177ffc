import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { isWholeDocument } from "../../../spec/outline.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { isShelved } from "../shelved.js";

export const noPriority: ReviewRule = {
  name: "no-priority",
  severity: "P2",
  why: [
    "Among ranked stories, one without a priority has no place in the order of work.",
    "ほかのストーリーに優先度があるのに付いていないものは、着手の順番が決まりません。",
  ],
  fix: ["Rank it as the others are ranked.", "ほかと同じ書き方で優先度を付けてください。"],
  example: {
    bad: "## User Story 1 - Renew (Priority: P1)\n## User Story 2 - Return",
    good: "## User Story 1 - Renew (Priority: P1)\n## User Story 2 - Return (Priority: P2)",
  },
  *check({ documents, say }) {
    for (const document of documents) {
      const { file, format, stories } = document;
      const ranked = stories.find((story) => story.priority !== undefined);
      const [first] = stories;
      if (!ranked && first && isWholeDocument(document)) {
        yield {
          severity: "P2",
          category: "missing",
          description: say("No story of the document has a priority.", "どのストーリーにも優先度がありません。"),
          fix: say(
            'Give each a "Priority" of MVP, Next or Later.',
            "各ストーリーの「Priority」に MVP、Next、Later のいずれかを書いてください。",
          ),
          evidence: [cite(file, first.line)],
          return_phase: 3,
          subject: "backlog without priorities",
        };
      }
      // Where the format asks for no priority, people rank in their own words, or only what is in doubt.
      if (!ranked || (format !== OWN_FORMAT && format !== "spec-kit")) continue;
      const unranked = stories.filter(({ id, priority }) => id !== null && priority === undefined);
      for (const story of unranked.filter((it) => !isShelved(it))) {
        yield {
          severity: "P2",
          category: "missing",
          description: say(
            `${nameOf(story, say)} has no priority, though other stories of the document have one.`,
            `${nameOf(story, say)}に優先度がありません。同じ文書のほかのストーリーには付いています。`,
          ),
          fix: say(
            `Give it a priority in the same way as the story at line ${ranked.line} ("${ranked.priority}").`,
            `${ranked.line} 行目のストーリー（${ranked.priority}）と同じ書き方で優先度を付けてください。`,
          ),
          evidence: [cite(file, story.line)],
          return_phase: 4,
          subject: subjectOf(story),
        };
      }
    }
  },
};
