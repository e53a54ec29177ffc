import { cite } from "../../../repo/cite.js";
import { nameOf, type ReviewRule, subjectOf, type Words } from "../rule.js";
import { isKnownLanguage, ownLines } from "../words.js";

/** Qualities that are a matter of degree, each with a figure that would settle it. */
const DEGREES: readonly (readonly [quality: RegExp, example: Words])[] = [
  [
    /\b(?:(?<!fail(?:s|ing)?[- ])fast|quick(?:ly|(?! (?!respon|load|and\b)[a-z]))|performant|promptly|timely|snappy|(?:near[- ])?instant(?:ly|aneous|(?! [a-z]))|low[- ]latency|(?:high|good|acceptable|optimal|minimal|negligible|reasonable|short|smooth) (?:performance|latency|throughput|overhead|delay|(?:response|load) times?)|(?:no|without) (?:noticeable|perceptible|measurable|significant) \w{1,20}|perform well|respond rapidly)\b(?!-)|高速|迅速|素早く|速やか|遅延なく|快適な(?:速度|応答)|十分な(?:性能|速度)/i,
    ['"within 500 ms for 95% of requests"', "「95% のリクエストで 500 ミリ秒以内」"],
  ],
  [
    /\b(?:high(?:ly)?[- ](?:availab|reliab)\w{2,6}|always (?:be )?available|(?:minimal|little|high) (?:down|up)time|be reliable)\b|高可用|高い(?:可用性|信頼性|稼働率)|安定して(?:稼働|動作)/i,
    ['"99.9% of each month"', "「月間稼働率 99.9%」"],
  ],
  [
    /\b(?:(?<!(?:horizont|vertic)ally )scalable|scale (?:well|to|with)|(?:many|large|high|heavy|growing|increasing) (?:numbers? of |volumes? of |amounts? of )?(?:concurrent |simultaneous )?(?:users|requests|traffic|loads?|data(?:sets)?|volumes?))\b|大量の|多数の|スケーラブル|高負荷/i,
    ['"1,000 users at once"', "「同時 1,000 ユーザー」"],
  ],
  [
    /\b(?:kept|retained|stored|archived) for (?:a )?(?:long|short|limited|reasonable|sufficient|certain|some)\b|(?:一定|長)期間(?:保[持存管]|経過)/i,
    ['"for 90 days"', "「90 日間」"],
  ],
];
/** What a design is for is its reason, and asks for nothing more. */
const PURPOSE =
  /(?: (?:to (?:ensure|enable|allow|keep)|so that|in order to|is designed to)|, (?:enabling|ensuring|allowing)) .*/i;
const CAPTION = /^[A-Z][a-z]+(?: [A-Z][a-z]+){1,2}$|^.{25,200}:$|、.{1,100}[:：]$/;
/** "The system shall be fast" is non-functional under any heading. */
const OF_SYSTEM =
  /\b(?:shall|must|should) (?:be|respond|load|scale|perform) (?:\S{1,30} and )?\S{1,30}(?: \S{1,30})?\.?$|は(?:高速|迅速)(?:である|に(?:応答|動作)(?:する|し))(?:こと|なければならない)?。?$/i;
const FIGURE =
  /(?<![a-z]-?)\d|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|twenty|thirty|hundred|thousand|million|half|twice)\b|sub-?second|[一二三四五六七八九十百千万][秒分時日件人年]/i;

export const nfrNoFigure: ReviewRule = {
  name: "nfr-no-figure",
  severity: "P2",
  whenLong: "off",
  why: [
    "Speed, availability and capacity are matters of degree. Without a figure, any system meets them, or none.",
    "速度、可用性、容量は程度の問題です。数値がなければ、満たしたかどうかを判断できません。",
  ],
  fix: ["Give the figure, and the load at which it holds.", "数値と、それを満たすべき負荷を書いてください。"],
  example: {
    bad: "- NFR-1: The service shall be highly available.",
    good: "- NFR-1: The service shall be up 99.9% of each month.",
  },
  *check({ documents, say }) {
    for (const { file, language, requirements } of documents) {
      if (!isKnownLanguage(file.text, language)) continue;
      for (const statement of requirements) {
        const isMeasure = statement.nonFunctional || /^SC/i.test(statement.id ?? "");
        // A caption or a lead-in demands nothing itself.
        if (!statement.id && CAPTION.test(statement.prose[0]?.text ?? "")) continue;
        if (FIGURE.test(statement.text.normalize("NFKC"))) continue;
        const lines = ownLines(statement).map(({ line, text }) => ({ line, text: text.replace(PURPOSE, "") }));
        const [found] = lines.flatMap(({ line, text }) =>
          DEGREES.flatMap(([quality, example]) => {
            const words = quality.exec(text)?.[0];
            return words && (isMeasure || OF_SYSTEM.test(text)) ? { line, words, example } : [];
          }),
        );
        if (!found) continue;
        yield {
          severity: "P2",
          category: "nfr",
          description: say(
            `${nameOf(statement, say)} asks for "${found.words}" and gives no figure.`,
            `${nameOf(statement, say)}は「${found.words}」を求めていますが、数値がありません。`,
          ),
          fix: say(
            `Give a figure to test, such as ${found.example[0]}.`,
            `${found.example[1]}のように、検証できる数値を書いてください。`,
          ),
          evidence: [cite(file, found.line, found.words)],
          return_phase: 2,
          subject: subjectOf(statement),
        };
      }
    }
  },
};
