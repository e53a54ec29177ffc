import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOfCriterion, type ReviewRule, subjectOfCriterion } from "../rule.js";
import { wordsOf } from "../words.js";
import { EXACT, findIn, resultOf } from "./parts.js";

const HEDGE =
  /(?<!\([^()]{0,80})\b(?:sometimes|usually|probably|hopefully|most of the time|in most cases|more often than not|may or may not)\b|たぶん|おそらく|たいてい|大抵|かもしれない|(?:こと|場合)[がも]ある(?=。?$)/i;
/** A random token or password is meant to be unpredictable, and its form can still be checked. */
const CHANCE =
  /\bmight\b|\b(?:at random|random(?:ly)?)\b(?![^.]{0,30}\b(?:tokens?|ids?|passwords?|codes?|keys?|salt|strings?|secrets?|nonce)\b)|ランダム[にな](?![^。]{0,15}(?:トークン|ID|パスワード|コード|文字列))/i;

export const randomResult: ReviewRule = {
  name: "random-result",
  severity: "P0",
  whenLong: "off",
  why: [
    "A result that only sometimes happens cannot fail a test.",
    "起きたり起きなかったりする結果では、テストの合否を決められません。",
  ],
  fix: [
    "State what always holds, or the condition under which it happens.",
    "常に成り立つ結果か、その結果になる条件を書いてください。",
  ],
  example: {
    bad: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- A reminder is usually sent",
    good: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- A reminder is sent the day before",
  },
  *check({ documents, say }) {
    for (const { file, format, stories } of documents) {
      const isOwn = format === OWN_FORMAT;
      for (const story of stories) {
        for (const criterion of story.criteria) {
          const result = resultOf(criterion, format);
          const isBounded = EXACT.test(wordsOf(result));
          const found = findIn(result, HEDGE) ?? (isOwn && !isBounded ? findIn(result, CHANCE) : undefined);
          if (!found) continue;
          const name = nameOfCriterion(story, criterion, say);
          yield {
            severity: isOwn ? "P0" : "P2",
            category: "untestable",
            description: say(
              `${name} leaves its result to chance: "${found.words}".`,
              `${name}の期待結果は「${found.words}」とあり、毎回同じになりません。`,
            ),
            fix: say(
              `Replace "${found.words}" with the condition under which it happens, or with what holds on every run.`,
              `「${found.words}」を、その結果になる条件か、毎回必ず成り立つ内容に置き換えてください。`,
            ),
            evidence: [cite(file, found.line, found.words)],
            return_phase: 4,
            subject: subjectOfCriterion(story, criterion),
          };
        }
      }
    }
  },
};
