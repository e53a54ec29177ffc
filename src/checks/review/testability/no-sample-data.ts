import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { wordsOf } from "../words.js";
import { EXACT, findIn, setupOf } from "./parts.js";

/** "An invalid email address" is easy to think of. "Invalid data" is not. */
const ANY_INPUT =
  /\b(?:(?:in)?valid|(?:in)?correct|wrong|bad) (?:data|inputs?|values?|information|details|parameters?)\b|(?:不正|無効|有効)な(?:データ|値|入力|情報|内容)|(?:正しい|誤った)(?:データ|値|入力|情報|内容)/i;

export const noSampleData: ReviewRule = {
  name: "no-sample-data",
  severity: "P2",
  why: [
    '"Invalid data" leaves each tester to guess what the product refuses.',
    "「不正な値」だけでは、何が拒否されるのかをテストする人が推測するしかありません。",
  ],
  fix: ["Give a value as an example.", "具体的な値を例として挙げてください。"],
  example: {
    bad: "## US-001: Renew\nAs a P-001 (Member), I want to renew a loan, so that I can finish.\n- AC-001-1: Given a loan, when I enter invalid data, then it is refused",
    good: "## US-001: Renew\nAs a P-001 (Member), I want to renew a loan, so that I can finish.\n- AC-001-1: Given a loan, when I enter 0 days, then it is refused",
  },
  *check({ documents, say }) {
    for (const { file, stories } of documents.filter(({ format }) => format === OWN_FORMAT)) {
      for (const story of stories) {
        const found = story.criteria
          .map(setupOf)
          .flatMap((setup) => (EXACT.test(wordsOf(setup)) ? [] : (findIn(setup, ANY_INPUT) ?? [])));
        const words = found[0]?.words;
        if (!words) continue;
        yield {
          severity: "P2",
          category: "untestable",
          description: say(
            `${nameOf(story, say)} is tested with "${words}", and gives no example.`,
            `${nameOf(story, say)}は「${words}」でテストしますが、具体例がありません。`,
          ),
          fix: say(
            `Replace "${words}" with the field and a value, such as a quantity of 0.`,
            `「${words}」を、「数量 0」のような項目と値に置き換えてください。`,
          ),
          evidence: found.map((place) => cite(file, place.line, place.words)),
          return_phase: 4,
          subject: subjectOf(story),
        };
      }
    }
  },
};
