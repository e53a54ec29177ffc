import { cite } from "../../../repo/cite.js";
import type { Criterion, Story } from "../../../spec/document.js";
import { GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import { narrow } from "../../../spec/rows.js";
import { nameOf, type ReviewRule, subjectOf } from "../rule.js";
import { ownWords } from "../words.js";

const NUMBER = String.raw`\d[\d,]{0,12}`;
/** Limits on what a user may put in. A time or a share is a target, and has no value just past it to try. */
const LIMIT = new RegExp(
  [
    String.raw`\b(?:up to|at most|no more than|a maximum of|max(?:imum)?\.?|limited to|at least|a minimum of) (${NUMBER}) ?(?!(?:ms|s|secs?|seconds?|minutes?|hours?|days?|px|fps|percent|concurrent|x)\b)[a-z]{2,20}\b`,
    `(?:最大|上限|最低|最小)[はで]? ?(${NUMBER}) ?(?:件|文字|個|枚|人|冊|回|点|円|[KMG]B)`,
    `(${NUMBER}) ?(?:件|文字|個|枚|人|冊|回|点|円|[KMG]B)(?:まで|以内)`,
  ].join("|"),
  "i",
);
const INPUT =
  /\b(?:upload|attach|enter|add|select|choose|submit|create|invite|borrow|allow|accept|input|save|book|order|reserve)|入力|登録|添付|追加|選択|アップロード|借り|予約/i;
const PAST_LIMIT =
  /\b(?:exceed\w{0,3}|(?<!no )(?:more|fewer|less|larger|longer|shorter|bigger|greater) than|(?:over|above|below|under|beyond) (?:\d|the)|too (?:many|few|long|short|large|big)|oversized?|limit|already|\d+th)\b|超え|超過|上限[をに]|未満|より(?:多|大き|長|短|少な)|[件個枚冊人回]目/i;
const REFUSAL = /\b(?:validat|invalid|error|reject|refus|fail)|エラー|拒否|検証|バリデーション/i;

export const untestedLimit: ReviewRule = {
  name: "untested-limit",
  severity: "P1",
  whenLong: "off",
  why: [
    "Faults gather at limits, and a limit that no criterion crosses leaves open what happens there.",
    "不具合は境界に集まります。上限や下限を越える受け入れ基準がないと、そのときの動作が決まりません。",
  ],
  fix: ["Add a criterion for the first value past the limit.", "境界を 1 つ越えた値の受け入れ基準を追加してください。"],
  example: {
    bad: "## US-1: Borrow\nAs a member, I want to borrow up to 5 tools, so that I can finish the job.\n\nAcceptance criteria:\n- A borrowed tool is listed",
    good: "## US-1: Borrow\nAs a member, I want to borrow up to 5 tools, so that I can finish the job.\n\nAcceptance criteria:\n- A borrowed tool is listed\n- With 5 tools on loan, the next is refused",
  },
  *check({ documents, say }) {
    for (const { file, format, stories } of documents.filter((document) => document.format !== GHERKIN)) {
      for (const story of stories.filter(({ criteria }) => criteria.length > 0)) {
        const limit = limitIn(story);
        if (!limit || story.criteria.some((criterion) => exercises(criterion, limit))) continue;
        const { words, line } = limit;
        if (format !== OWN_FORMAT && isRoutine(story, limit)) continue;
        yield {
          severity: format === OWN_FORMAT && limit.part === story ? "P1" : "P2",
          category: "missing",
          description: say(
            `${nameOf(story, say)} sets the limit "${words}", and no criterion says what happens past it.`,
            `${nameOf(story, say)}には「${words}」という制限がありますが、それを越えたときの受け入れ基準がありません。`,
          ),
          fix: say(
            `Add a criterion for exactly ${limit.value}, and one for the first value past it.`,
            `ちょうど ${limit.value} の場合と、それを 1 つ越えた場合の受け入れ基準を追加してください。`,
          ),
          evidence: [cite(file, line, words)],
          return_phase: 4,
          subject: `${subjectOf(story)}: ${words}`,
        };
      }
    }
  },
};

interface Limit {
  readonly part: Criterion;
  readonly line: number;
  readonly words: string;
  readonly value: number;
}

function limitIn(story: Story): Limit | undefined {
  for (const part of [story, ...story.criteria]) {
    for (const { line, text } of part.prose) {
      const match = LIMIT.exec(ownWords(text));
      const value = Number(match?.slice(1).find(Boolean)?.replaceAll(",", ""));
      if (match && value > 1 && INPUT.test(text)) return { part, line, words: match[0], value };
    }
  }
  return undefined;
}

/** A field's length is left to the form, and any criterion about refusal may be meant to cover the limit. */
function isRoutine(story: Story, { part, words }: Limit): boolean {
  if (part !== story && /char|文字/i.test(words)) return true;
  return story.criteria.some(({ text }) => REFUSAL.test(text));
}

function exercises(criterion: Criterion, { part, words, value }: Limit): boolean {
  const text = narrow(criterion.text).replaceAll(words, "");
  if (criterion.kind === "boundary" || PAST_LIMIT.test(text)) return true;
  const figures = text.match(/\d[\d,]{0,12}/g)?.map((figure) => Number(figure.replaceAll(",", ""))) ?? [];
  const isLeast = /least|minimum|最低|最小/i.test(words);
  return figures.some((figure) => (figure === value ? criterion !== part : figure < value === isLeast));
}
