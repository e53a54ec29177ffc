import { cite } from "../../../repo/cite.js";
import { CSV, OWN_FORMAT } from "../../../spec/format.js";
import { isCriteriaLabel } from "../../../spec/labels.js";
import { count } from "../../../text/locale.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { type Bare, bareStories } from "./bare-stories.js";

/** Formats that leave criteria to the writer. Every other one prescribes them. */
const FREE_FORMATS = new Set(["markdown", "plain", CSV]);

const OTHER_CHECKS =
  /\.feature\b|^(?:success criteria|expected deliverables?|test (?:plan|cases|steps)|manual test\w{0,3}):?$/i;

export const noCriteria: ReviewRule = {
  name: "no-criteria",
  severity: "P0",
  why: [
    "Without acceptance criteria, nobody can say when a story is done.",
    "受け入れ基準がなければ、ストーリーがいつ完了したのか誰にも判断できません。",
  ],
  fix: ["List the results that show the story is done.", "完了と判断できる結果を列挙してください。"],
  example: {
    bad: "## User Story 1 - Renew a loan (Priority: P1)\nAs a member, I want to renew a loan, so that I can finish the job.",
    good: "## User Story 1 - Renew a loan (Priority: P1)\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance scenarios:\n1. Given a loan, when I renew it, then it is due 14 days later",
  },
  *check({ documents, say }) {
    const bareIn = bareStories(documents);
    const isDetailed = documents.some(({ stories }) => stories.some(({ criteria }) => criteria.length > 0));
    for (const document of documents) {
      const { file, format, rows = [], stories, unread = [] } = document;
      const isOwn = format === OWN_FORMAT;
      const without = stories.filter(({ criteria }) => criteria.length === 0).length;
      const isNever = without === stories.length;
      const lastLine = stories.at(-1)?.endLine ?? 0;
      const isListed = format === "markdown" || (format === "spec-kit" && stories.every(({ id }) => id === null));
      // Criteria that stand apart from the stories are still criteria, and so are requirements that detail them.
      const standApart =
        !isOwn &&
        (unread.some(({ kind }) => kind === "criterion") ||
          (isNever &&
            rows.some((row) => (row.line > lastLine && isCriteriaLabel(row)) || OTHER_CHECKS.test(row.key))) ||
          (isNever && isListed && document.requirements.length >= stories.length));
      // Where stories are written out one by one, an outline of those to come is the way of working.
      const isPlanned = ({ isOutline }: Bare) =>
        isOutline && isNever && (stories.length > 1 ? isDetailed : format === "markdown");
      const bare = bareIn(document).filter((it) => it.isEmptied || !(standApart || isPlanned(it)));
      const first = bare[0]?.story;
      if (!first) continue;
      // Where many have none, that is the document's way and not a slip.
      const isFree = FREE_FORMATS.has(format);
      const isHabit = !isOwn && without > 2 && (isFree || format === "bmad" || without * 2 > stories.length);
      // A lone label with nothing under it is a slip, whatever the other stories do.
      const isSlip = !isNever && bare.length === 1 && bare[0]?.isEmptied;
      if (!isSlip && (isHabit || (isNever && (isFree || without > 1)))) {
        // The few that are bare among many that keep their criteria in another form most likely do so too.
        if (bare.length * 2 < without) continue;
        const isCertain = isNever && !isFree && bare.every((it) => it.isEmptied || (it.isSure && format === "kiro"));
        yield {
          severity: isCertain ? "P0" : "P2",
          category: "missing",
          description: say(
            `${file.path} has ${count(bare.length, "story", "stories")} without acceptance criteria${isNever ? "" : " of their own"}, starting with ${nameOf(first, say)}.`,
            `${file.path} には受け入れ基準のないストーリーが ${bare.length} 件あります（最初は ${nameOf(first, say)}）。`,
          ),
          fix: say(
            'Before work starts on a story, list under "Acceptance criteria" the results that show it is done.',
            "着手する前に、完了と判断できる結果を各ストーリーの「受け入れ基準」に書いてください。",
          ),
          evidence: [cite(file, first.line)],
          return_phase: 4,
          subject: "backlog without criteria",
        };
        continue;
      }
      for (const { story, isSure } of bare) {
        yield {
          severity: isSure ? "P0" : "P2",
          category: "missing",
          description: say(
            `${nameOf(story, say)} has no acceptance criteria.`,
            `${nameOf(story, say)}に受け入れ基準がありません。`,
          ),
          fix: say(
            "Add at least one criterion for the normal case and one for a failure, each as Given / When / Then.",
            "正常系と異常系の受け入れ基準を、Given / When / Then の形で 1 つ以上ずつ追加してください。",
          ),
          evidence: [cite(file, story.line)],
          return_phase: 4,
          subject: subjectOf(story),
        };
      }
    }
  },
};
