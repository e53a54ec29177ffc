import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Statement } from "../../../spec/document.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import type { Say } from "../../../text/locale.js";
import { spelledOutIn } from "../quality/spelled-out.js";
import { nameOf, nameOfCriterion, type Remark, type ReviewRule, subjectOfCriterion } from "../rule.js";
import { type Hollow, hollowIn, isPlainEnough } from "./hollow.js";
import { resultOf } from "./parts.js";

export const unobservableResult: ReviewRule = {
  name: "unobservable-result",
  severity: "P0",
  why: [
    '"Works correctly" does not say what correct is, so any behaviour passes.',
    "「正しく動作する」では何が正しいのか分からず、どんな動作でも合格になります。",
  ],
  fix: ["State what is shown, stored, sent or returned.", "何が表示、保存、送信または返却されるのかを書いてください。"],
  example: {
    bad: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- Renewal works correctly",
    good: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- The new due date is shown",
  },
  *check({ documents, say }) {
    for (const document of documents) {
      const { file, format, stories, requirements } = document;
      const hollowOf = (statement: Statement) => {
        const result = resultOf(statement, format);
        const found = hollowIn(result);
        if (!found || format === OWN_FORMAT) return found;
        // Another step of the result, or the document's exact lines, say what right is.
        const isSettled = !found.isAll && (result.length > 1 || spelledOutIn(document).most);
        return isSettled || isPlainEnough(found) ? undefined : found;
      };
      for (const story of stories) {
        for (const criterion of story.criteria) {
          const found = hollowOf(criterion);
          // The code behind a Gherkin step says what it checks, so there only a wholly hollow result counts.
          if (!found || (format === GHERKIN && !found.isAll)) continue;
          yield {
            ...remark(file, nameOfCriterion(story, criterion, say), found, say),
            severity: found.isAll && format === OWN_FORMAT ? "P0" : "P2",
            subject: subjectOfCriterion(story, criterion),
          };
        }
      }
      for (const statement of requirements) {
        const found = hollowOf(statement);
        if (found) yield { ...remark(file, nameOf(statement, say), found, say), subject: statement.text };
      }
    }
  },
};

function remark(file: SourceFile, name: string, { line, words }: Hollow, say: Say): Omit<Remark, "subject"> {
  return {
    severity: "P2",
    category: "untestable",
    evidence: [cite(file, line, words)],
    return_phase: 4,
    description: say(
      `${name} expects "${words}", which names nothing that a test can observe.`,
      `${name}の期待結果「${words}」には、テストで確認できる内容がありません。`,
    ),
    fix: say(
      `Replace "${words}" with what is shown, stored, sent or returned.`,
      `「${words}」を、何が表示、保存、送信または返却されるのかに置き換えてください。`,
    ),
  };
}
