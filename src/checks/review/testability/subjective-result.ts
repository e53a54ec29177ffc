import type { Severity } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOfCriterion, type ReviewRule, subjectOfCriterion } from "../rule.js";
import { wordsOf } from "../words.js";
import { EXACT, findIn, resultOf } from "./parts.js";

const DEGREE = "(?:(?:very|more|really|visually|aesthetically) )?";
const TASTE =
  "good|great|nice|beautiful|pretty|pleasant|pleasing|attractive|appealing|elegant|delightful|enjoyable|polished";
export const SUBJECTIVE = new RegExp(
  [
    String.raw`\b(?:looks?|feels?) ${DEGREE}(?:${TASTE}|right|natural|modern|professional|clean|smooth|snappy|fast|responsive|intuitive|comfortable|confident|satisfied|happy|safe|better)\b`,
    String.raw`\b(?:is|are|be) ${DEGREE}(?:${TASTE}|intuitive|user[- ]friendly|easy to (?:use|read|understand|navigate))\b(?![ -](?:for|print|error|message))`,
    String.raw`\b(?:users?|customers?|they|I) (?:is|are|am) ${DEGREE}(?:happy|satisfied|pleased|delighted|impressed)\b`,
    String.raw`\b(?:visually|aesthetically) (?:pleasing|appealing|attractive)\b|\b(?:good|great|pleasant|delightful|smooth|seamless) (?:user )?experience\b`,
    "(?:見た目|見栄え|使い勝手|操作感|デザイン)[がはの](?:[良よい]い|きれい|綺麗)",
    "(?:いい|良い|よい)感じ|心地よ[いく]|気持ち[よ良][いく]|快適|美し[いく]|違和感(?:が|の)?な[いく]|ストレス(?:なく|を感じ)|満足(?:する|できる|して)|魅力的|直感的|(?:使い|見|分かり|わかり)やすい(?:と感じ|こと|。|$)",
  ].join("|"),
  "i",
);

/** Before the opinion: it is a condition, or what the result is good for. */
const ASIDE =
  /\b(?:for|ensuring|providing|creating|to (?:ensure|maintain|provide|give|keep|create))(?: an?)? $|\b(?:if|unless|because|so that)(?: (?!then|shall|must|should)\w{1,20}){0,4} $/i;
/** After the opinion: nothing but one more quality, or whom or where it is for. */
const NO_MORE = /^(?:,? (?:and|or) [\w-]{1,20}(?: to \w{1,20})?| (?:for|to|on|in)(?: [\w-]{1,20}){1,3})?[ .]{0,3}$/i;

export const subjectiveResult: ReviewRule = {
  name: "subjective-result",
  severity: "P0",
  whenLong: "heavy-only",
  why: [
    "Two testers can disagree on a result that is a matter of taste.",
    "好みで決まる結果は、テストする人によって合否が分かれます。",
  ],
  fix: ["State what a test can see or measure.", "テストで確認できる結果を書いてください。"],
  example: {
    bad: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- The page looks good",
    good: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- The new due date is shown",
  },
  *check({ documents, say }) {
    for (const { file, format, stories } of documents) {
      for (const story of stories) {
        for (const criterion of story.criteria) {
          const result = resultOf(criterion, format);
          const found = findIn(result, SUBJECTIVE);
          if (!found || isSettled(wordsOf(result), found.words)) continue;
          if (format !== OWN_FORMAT && ASIDE.test(wordsOf(result).split(found.words, 1)[0] ?? "")) continue;
          const name = nameOfCriterion(story, criterion, say);
          yield {
            severity: grade(wordsOf(result), found.words, format),
            category: "untestable",
            description: say(
              `${name} expects "${found.words}", which is a matter of opinion.`,
              `${name}の期待結果「${found.words}」は主観的で、合否を判定できません。`,
            ),
            fix: say(
              `Replace "${found.words}" with what a test can see or measure: a text on the screen, a stored value, a time or a count.`,
              `「${found.words}」を、表示される文言、保存される値、時間、件数など、テストで確認できる結果に置き換えてください。`,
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

/** The words are explained straight after, or are a question that is put to someone. */
function isSettled(result: string, words: string): boolean {
  const at = result.indexOf(words);
  return /^ ?[(:]/.test(result.slice(at + words.length)) || /\b(?:whether|asks?)\b/i.test(result.slice(0, at));
}

/** It blocks only where opinion is all there is: beside a figure, a quoted text or a long result, a test can be written. */
function grade(result: string, words: string, format: string): Severity {
  // A Japanese character says about as much as three letters.
  const room = format !== OWN_FORMAT && /[ぁ-ヿ]/.test(result) ? 25 : 50;
  const hasMore = EXACT.test(result) || result.length - words.length > room;
  if (hasMore) return "P2";
  if (format === OWN_FORMAT) return "P0";
  if (/^[a-z]/i.test(words) && !NO_MORE.test(result.slice(result.indexOf(words) + words.length))) return "P2";
  // The feel of a game or an animation is often left to the eye on purpose.
  return /^feel|polished/i.test(words) ? "P2" : "P1";
}
