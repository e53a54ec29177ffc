import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { jointIn } from "./conjunctions.js";
import { citeTelling, isBare, tellingsOf, tellsCapabilities } from "./told.js";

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
    for (const document of documents.filter((candidate) => !tellsCapabilities(candidate))) {
      for (const { story, means } of tellingsOf(document)) {
        const joint = jointIn(means ?? "");
        // A title names the one feature, and criteria say what becomes of each thing. Then only a second action counts.
        const standsAlone = isBare(story, document) && story.text.startsWith(story.title.replace(/…$/, ""));
        if (!joint || (joint.joins === "things" && !standsAlone)) continue;
        // "Review and approve a request" is one flow, where criteria say what each step does.
        if (joint.sharesObject && story.criteria.length > 0 && document.format !== OWN_FORMAT) continue;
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
