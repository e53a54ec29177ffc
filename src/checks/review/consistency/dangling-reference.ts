import { cite } from "../../../repo/cite.js";
import { CSV, OWN_FORMAT } from "../../../spec/format.js";
import { idKey } from "../../../spec/ids.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { danglingMentions } from "./mentions.js";
import { beyondIn, idScopes, seriesOf } from "./series.js";

export const danglingReference: ReviewRule = {
  name: "dangling-reference",
  severity: "P0",
  blocksIn: [OWN_FORMAT],
  why: [
    "A story that waits for one that does not exist can never be scheduled.",
    "存在しないストーリーを待つストーリーには、いつまでも着手できません。",
  ],
  fix: [
    "Correct the id, write what it names, or remove the reference.",
    "ID を直すか、参照先を書くか、参照を削除してください。",
  ],
  example: {
    bad: "## US-1: Borrow\n## US-2: Renew\nDepends on: US-9",
    good: "## US-1: Borrow\n## US-2: Renew\nDepends on: US-1",
  },
  *check({ documents, say }) {
    const scopeOf = idScopes(documents);
    const isBeyond = beyondIn(documents);
    for (const document of documents) {
      const { file, format, stories } = document;
      const defined = scopeOf(document);
      yield* danglingMentions(document, defined, say);
      const series = new Set(stories.flatMap(({ id }) => (id ? [seriesOf(id)] : [])));
      for (const story of stories) {
        for (const { id, type, line } of story.references) {
          if (type === "mentions" || defined.has(idKey(id))) continue;
          // "Story 1.x" stands for a whole epic, and "Story 1.8-1.11" for a range.
          if (/[.-]x$|\d\.\d{1,3}-\d{1,3}\.\d/i.test(id)) continue;
          // A file that is one story, or one epic, may point into a document that was not given for review.
          const belongsHere = (stories.length > 1 || story.section !== undefined) && series.has(seriesOf(id));
          // An export is a filter on a tracker, whose other keys exist all the same.
          const isTrackers = format === CSV && !idKey(id).startsWith("us-");
          const isCertain = belongsHere && !isTrackers;
          // A story that waits for this one may be unwritten yet, and an earlier one done and filed elsewhere.
          if (!isCertain && (type === "blocks" || !isBeyond(id, story.id))) continue;
          const name = nameOf(story, say);
          yield {
            severity: isCertain ? "P0" : "P2",
            category: "missing",
            description: say(
              `${name} ${type === "blocks" ? "blocks" : "depends on"} ${id}, which is not defined.`,
              `${name}は ${id} ${type === "blocks" ? "をブロックする" : "に依存する"}とありますが、${id} は定義されていません。`,
            ),
            fix: say(
              `Correct ${id} to the id of an existing story, write that story, or remove the dependency.`,
              `${id} を実在するストーリーの ID に直すか、そのストーリーを書くか、依存関係を削除してください。`,
            ),
            evidence: [cite(file, line, id)],
            return_phase: 3,
            subject: `${subjectOf(story)}: ${type} ${id}`,
          };
        }
      }
    }
  },
};
