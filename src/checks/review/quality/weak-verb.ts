import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { citeTelling, tellingsOf } from "./told.js";

const WEAK =
  /(?<=^(?:be able to )?)(?:manage|handle|process|administer|deal with|work with|take care of)\b|(?:処理|対応|管理|実施)(?=(?:する|したい|できる(?:ようにしたい)?|を行う|を行いたい)$)|行(?:う|いたい)$/i;

export const weakVerb: ReviewRule = {
  name: "weak-verb",
  severity: "P2",
  why: [
    '"Manage" or "handle" may stand for any number of actions, so nobody knows the size of the story.',
    "「管理する」「対応する」はどんな操作でも指せるため、ストーリーの範囲が定まりません。",
  ],
  fix: ["Name the action itself.", "操作そのものを表す動詞で書いてください。"],
  example: {
    bad: "## US-001: Loans\nAs a P-001 (Member), I want to manage my loans, so that I can finish the job.",
    good: "## US-001: Loans\nAs a P-001 (Member), I want to renew a loan, so that I can finish the job.",
  },
  *check({ documents, say }) {
    for (const document of documents.filter(({ format }) => format === OWN_FORMAT)) {
      for (const { story, means } of tellingsOf(document)) {
        const verb = WEAK.exec(means ?? "")?.[0];
        if (!verb) continue;
        yield {
          severity: "P2",
          category: "ambiguous",
          description: say(
            `${nameOf(story, say)} asks to "${verb}", which names no action.`,
            `${nameOf(story, say)}の「${verb}」は、具体的な操作を表していません。`,
          ),
          fix: say(
            `Replace "${verb}" with what the user does, such as add, rename or cancel: one story for each.`,
            `「${verb}」を、登録する、変更する、取り消すなどの操作に置き換え、操作ごとにストーリーを分けてください。`,
          ),
          evidence: citeTelling(document, story, verb),
          return_phase: 4,
          subject: `${subjectOf(story)}: ${verb}`,
        };
      }
    }
  },
};
