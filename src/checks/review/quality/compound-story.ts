import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { shortAmong } from "../short.js";
import { jointIn } from "./conjunctions.js";
import { citeTelling, isBare, isHeldToForm, isUntitled, tellingsOf } from "./told.js";

export const compoundStory: ReviewRule = {
  name: "compound-story",
  severity: "P2",
  why: [
    "A story that asks for two features cannot be estimated, ranked or finished as one.",
    "2 つの機能を求めるストーリーは、見積もりも優先順位付けも完了の判断も 1 つとして扱えません。",
  ],
  fix: ["Write one story for each feature.", "機能ごとにストーリーを分けてください。"],
  example: {
    bad: "As a member, I want to renew a loan and pay my fines, so that I can keep borrowing.",
    good: "As a member, I want to renew a loan, so that I can finish the job.",
  },
  *check({ documents, say }) {
    const isShort = shortAmong(documents);
    for (const document of documents) {
      for (const { story, means } of tellingsOf(document)) {
        const [isHeld, isLine] = [isHeldToForm(story, document), isBare(story, document)];
        const joint = isHeld || isLine ? jointIn(means ?? "") : undefined;
        // Criteria say what becomes of each thing, so beside them only a second action counts.
        if (!joint || (joint.joins === "things" && !(isHeld && isLine))) continue;
        if (joint.isOutcome && document.format !== OWN_FORMAT) continue;
        // Elsewhere two steps may well make up the one feature, above all where a title names it.
        const isTwo = joint.isExplicit || (joint.isApart && isShort(document));
        if (!isHeld && !(isTwo && isUntitled(story))) continue;
        const { words } = joint;
        yield {
          severity: "P2",
          category: "not-atomic",
          description: say(
            `${nameOf(story, say)} asks for more than one ${joint.joins === "actions" ? "action" : "thing"}: "${words}".`,
            `${nameOf(story, say)}は複数の${joint.joins === "actions" ? "操作" : "対象"}を求めています:「${words}」。`,
          ),
          fix: say(
            `Split it at "${words}" into stories that can each be released alone, or name the one feature that covers both.`,
            `「${words}」の箇所で単独でリリースできるストーリーに分けるか、両方を含む 1 つの機能として書き直してください。`,
          ),
          evidence: citeTelling(document, story, words),
          return_phase: 3,
          subject: subjectOf(story),
        };
      }
    }
  },
};
