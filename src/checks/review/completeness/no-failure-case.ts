import { cite } from "../../../repo/cite.js";
import type { Document, Story } from "../../../spec/document.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import type { Say } from "../../../text/locale.js";
import { andMore } from "../../../text/locale.js";
import { listSome } from "../../../text/strings.js";
import { nameOf, type Remark, type ReviewRule, subjectOf } from "../rule.js";
import { isKnownLanguage } from "../words.js";

/** Generous on purpose: a failure case that goes unrecognised makes a false finding. */
const FAILURE = new RegExp(
  [
    String.raw`\b(?:error|fail|invalid|incorrect|wrong|reject|refus|den(?:y|ie)|declin|forbid|prevent|block|expir|exceed)`,
    String.raw`\b(?:missing|empty|blank|absent|malformed|corrupt|broken|crash|exception|conflict|duplicate|already|lack)`,
    String.raw`\b(?:time[- ]?out|timed? out|times out|offline|disconnect|interrupt|abort|cancel|retr(?:y|ie)|fall(?:s )?back)`,
    String.raw`\b(?:warn|insufficient|illegal|mismatch|violat|revoke|outage|degrad|lost|stale|ignor|skip|disabled|locked)`,
    String.raw`\bun(?:able|auth|avail|known|support|reach|recogni|expect|success|regist|verif|defin|read|pars|set|ident)`,
    String.raw`\b(?:no|not|non|none|never|cannot|without|unless|null|too|out of|outside|beyond|more than|longer than)\b|n['’]t\b`,
    String.raw`\b(?:40\d|41\d|42\d|50[0-4])\b(?! ?(?:ms|px|char|item))|[a-z](?:Error|Exception)\b`,
    "エラー|失敗|異常|例外|無効|不正|不可|不足|不一致|不明|拒否|却下|禁止|警告|超え|超過|切れ|重複|競合|衝突|障害|中断|切断|破損|違反|誤",
    "ない|なく|なかっ|ません|[せれき]ず|未[^来満]|空[のでに欄文白]|既に|すでに|以外|範囲外|タイムアウト|キャンセル|リトライ|再試行|オフライン",
  ].join("|"),
  "i",
);
const FAILURE_SECTION = /^\W{0,10}(?:edge cases|error (?:handling|cases|scenarios)|エッジケース|エラー処理)/i;
const ON_FAILURES = /error|fail|エラー|失敗/i;
/** A wish to hand something in, which may be wrong, or to another system, which may be down. */
const FALLIBLE =
  /\b(?:to|can) (?:\w{1,12} (?:and|or) )?(?:submit|upload|pay|check ?out|book|reserve|borrow|renew|(?:log|sign) ?(?:in|up)|register|authenticate|create an? (?:new )?account)\b|(?:アップロード|決済|購入|予約|注文|ログイン)(?:したい|できるようにしたい)/i;
const INPUT =
  /\bwhen (?:I|(?:an? |the )?\w{1,15}) (?:submit|upload|import|enter|save|create|delete|pay|book|borrow|renew|send)s?\b|(?:送信|アップロード|入力|保存|削除|登録)(?:した|する)(?:とき|時|場合)/i;
/** A story for those who build the product is mostly setup, which has no failure that a user would see. */
const BUILDER = /\bas an? (?:\w{1,15} )?(?:developer|engineer|maintainer|contributor)\b|開発者(?:として|,)/i;
/** Formats whose criteria are the last word before the code. */
const FINAL_FORMATS = new Set(["kiro", "spec-kit"]);
/** The Japanese "must" is a double negative, not a failure. */
const MUST = /なければ(?:ならない|なりません|いけない)/g;

export const noFailureCase: ReviewRule = {
  name: "no-failure-case",
  severity: "P1",
  whenLong: "off",
  why: [
    "A story that describes only success leaves each failure to the implementer's guess.",
    "成功する場合しか書かれていないと、失敗時の動作は実装者の推測になります。",
  ],
  fix: [
    "Add a criterion for what can go wrong, and what the user then sees.",
    "起こり得る失敗と、そのとき利用者に示す内容を受け入れ基準に加えてください。",
  ],
  example: {
    bad: "## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- The new due date is shown",
    good: '## US-1: Renew a loan\nAs a member, I want to renew a loan, so that I can finish the job.\n\nAcceptance criteria:\n- The new due date is shown\n- A reserved tool is refused with "Reserved"',
  },
  *check({ documents, say }) {
    for (const document of documents) {
      const { file, format, stories } = document;
      const lacking = stories.filter((story) => story.criteria.length > 0 && !hasFailureCase(story, document));
      const isSure = (story: Story) => format === OWN_FORMAT || isLabelled(story);
      // Other formats ask for no failure case, so a story needs one only if it plainly can fail, or none has any.
      // An epic or a list leaves the details to a later story, and so is not held to that.
      const hasNone =
        stories.length > 2 &&
        lacking.length === stories.length &&
        FINAL_FORMATS.has(format) &&
        stories.some(takesInput);
      const inferred =
        // Failures often have a requirement or a section of their own.
        (format === "openspec" && stories.length > lacking.length) ||
        file.lines.some((line) => FAILURE_SECTION.test(line)) ||
        stories.some(({ title }) => ON_FAILURES.test(title))
          ? []
          : lacking.filter(
              (story) =>
                !isSure(story) &&
                !BUILDER.test(story.text) &&
                (hasNone || FALLIBLE.test(`${story.title} ${withoutReason(story)}`)),
            );
      const isHabit = inferred.length > 1;
      if (isHabit) yield habit(document, inferred, say);
      for (const story of [...lacking.filter(isSure), ...(isHabit ? [] : inferred)]) {
        const name = nameOf(story, say);
        yield {
          severity: format === OWN_FORMAT ? "P1" : "P2",
          category: "missing",
          description: isLabelled(story)
            ? say(`${name} has no criterion of the failure kind.`, `${name}に異常系の受け入れ基準がありません。`)
            : say(
                `No criterion of ${name} says what happens when something goes wrong.`,
                `${name}の受け入れ基準に、失敗したときの動作が書かれていません。`,
              ),
          fix: fix(say),
          evidence: [cite(file, story.line)],
          return_phase: 4,
          subject: subjectOf(story),
        };
      }
    }
  },
};

/** "So that I can book" is another story's action. */
function withoutReason({ text }: Story): string {
  return text.replace(/\bso that\b.*/i, "");
}

function takesInput(story: Story): boolean {
  return FALLIBLE.test(withoutReason(story)) || story.criteria.some((criterion) => INPUT.test(criterion.text));
}

function isLabelled(story: Story): boolean {
  return story.criteria.every((criterion) => criterion.kind !== undefined);
}

function hasFailureCase(story: Story, { file, format, language }: Document): boolean {
  if (story.criteria.some((criterion) => criterion.kind === "failure")) return true;
  if (isLabelled(story)) return false;
  // An outline's failures are often rows of its examples.
  const texts = story.criteria
    .filter((criterion) => criterion.kind === undefined)
    .flatMap(({ text, line, endLine }) => (format === GHERKIN ? file.lines.slice(line - 1, endLine) : text));
  if (format !== OWN_FORMAT && ON_FAILURES.test(story.title)) return true;
  const text = texts.join(" ").normalize("NFKC");
  return FAILURE.test(text.replace(MUST, "")) || !isKnownLanguage(text, language);
}

/** One remark for a document that often describes only success, in place of one for each story. */
function habit({ file, stories }: Document, lacking: readonly Story[], say: Say): Remark {
  const names = lacking.map((story) => story.id ?? nameOf(story, say));
  const listed = listSome(names, 5, andMore(say));
  return {
    severity: "P2",
    category: "missing",
    description: say(
      `${lacking.length} of the ${stories.length} stories never say what happens when something goes wrong: ${listed}.`,
      `${stories.length} 件中 ${lacking.length} 件のストーリーに、失敗したときの動作が書かれていません: ${listed}。`,
    ),
    fix: fix(say),
    evidence: lacking.map((story) => cite(file, story.line)),
    return_phase: 4,
    subject: "stories without a failure case",
  };
}

function fix(say: Say): string {
  return say(
    "Add a criterion for invalid input, a missing permission or a failed service, and say what the user then sees.",
    "不正な入力、権限不足、外部サービスの障害などの場合に、利用者に何が表示されるかを受け入れ基準に追加してください。",
  );
}
