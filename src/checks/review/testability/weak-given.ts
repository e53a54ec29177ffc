import { cite } from "../../../repo/cite.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { nameOfCriterion, type ReviewRule, subjectOfCriterion } from "../rule.js";
import { wordsOf } from "../words.js";
import { EXACT, findIn, givenOf } from "./parts.js";

const UNREPEATABLE =
  /\b(?:some|certain|normal|typical|usual|unusual|special|random|unknown|the right) (?:state|conditions?|circumstances|situations?)\b|\b(?:heavy|high|peak) (?:load|traffic)\b|\bsome data\b|\bat some point\b|\bfor a (?:while|long time)\b|\bsomething (?:has )?(?:goes|went|gone|is) wrong\b|(?:何らか|なんらか|特定|一定)の(?:状態|条件|状況)|(?:何らかの|なんらかの|適当な)データ|^ある(?:状態|条件|状況)|高負荷|しばらく|長時間|たまたま/i;
/** Words that hold for every test of every product. */
const NO_STATE =
  /^(?:(?:the |an? )?(?:system|app|application|service|site|user)(?: (?:is (?:running|up|available|ready|working)|exists))?|I am a user|nothing|anything|none|n\/a|-|(?:システム|アプリ|ユーザー?)(?:が(?:起動|稼働|動作|存在)(?:している|する|中)|がいる)?|(?:特に)?なし)[ ,.、。]{0,3}$/i;

export const weakGiven: ReviewRule = {
  name: "weak-given",
  severity: "P1",
  why: [
    "A test cannot start from a state that nobody can set up.",
    "前提の状態を用意できなければ、テストを始められません。",
  ],
  fix: [
    "Say who is signed in, and what data or load there is.",
    "誰がログインしていて、どんなデータや負荷があるのかを書いてください。",
  ],
  example: {
    bad: "## US-001: Renew\nAs a P-001 (Member), I want to renew a loan, so that I can finish.\n- AC-001-1: Given certain conditions, when I renew, then it is due later",
    good: "## US-001: Renew\nAs a P-001 (Member), I want to renew a loan, so that I can finish.\n- AC-001-1: Given a loan due today, when I renew, then it is due later",
  },
  *check({ documents, say }) {
    for (const { file, stories } of documents.filter(({ format }) => format === OWN_FORMAT)) {
      for (const story of stories) {
        for (const criterion of story.criteria) {
          const given = givenOf(criterion);
          const loose = EXACT.test(wordsOf(given)) ? undefined : findIn(given, UNREPEATABLE);
          const found = loose ?? (given.length === 1 ? findIn(given, NO_STATE) : undefined);
          if (!found) continue;
          const name = nameOfCriterion(story, criterion, say);
          const words = found.words.replace(/[ ,.、。]{1,3}$/, "");
          yield {
            severity: loose ? "P1" : "P2",
            category: "untestable",
            description: say(
              `${name} starts from "${words}", which ${loose ? "cannot be set up the same way twice" : "says nothing about the state"}.`,
              `${name}の前提「${words}」は、${loose ? "同じ状態を再現できません" : "状態を何も表していません"}。`,
            ),
            fix: say(
              `Replace "${words}" with who is signed in, and what data or load there is, in figures.`,
              `「${words}」を、ログインしている人、データの件数、負荷などの具体的な状態に置き換えてください。`,
            ),
            evidence: [cite(file, found.line, words)],
            return_phase: 4,
            subject: subjectOfCriterion(story, criterion),
          };
        }
      }
    }
  },
};
