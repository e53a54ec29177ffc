/** The interviewer's reply → the questions that are worth a person's time. */
import * as z from "zod";
import { isFiller, singular, wordSet, wordsOf } from "../plan/words.js";
import { serial } from "../reduce/envelope.js";
import type { Fact } from "../reduce/shapes.js";
import { uniqueBy } from "../text/collections.js";
import { fold } from "../text/strings.js";
import { type Checked, Text, Words } from "./shapes.js";

const MAX_QUESTIONS = 4;
const MAX_OPTIONS = 4;

export const InterviewReply = z.object({
  summary: Text.default("").describe("What is settled so far, for the person to confirm"),
  questions: z
    .array(
      z.object({
        question: Words,
        why: Text.default("").describe("What hangs on it, and why the first option is recommended"),
        options: z.array(Words).default([]).describe("Two to four. The recommended one comes first"),
      }),
    )
    .describe(`At most ${MAX_QUESTIONS}, the riskiest first. None if there is enough to write the stories`),
});
export type InterviewReply = z.infer<typeof InterviewReply>;

export interface Question {
  readonly id: string;
  readonly question: string;
  readonly why: string;
  /** The recommended one first. */
  readonly options: readonly string[];
}

export interface Answer {
  /** `null` if the person left it undecided. */
  readonly text: string | null;
  /** Nobody chose it: it is the recommendation. */
  readonly assumed: boolean;
  readonly event: string;
}

export type Asked = Question & { readonly answer?: Answer };

export function checkQuestions(reply: InterviewReply): Checked<InterviewReply> {
  const faults = reply.questions.flatMap(({ question, options }) =>
    options.length < 2 ? `"${question}" needs two options or more.` : [],
  );
  return { value: reply, faults };
}

/** Numbers the new questions, and sets aside those that were asked before or that a fact answers. */
export function freshQuestions(reply: InterviewReply, asked: readonly Question[], facts: readonly Fact[]) {
  const known = facts.filter(({ verified }) => verified).map((fact) => ({ fact, terms: factTerms(fact) }));
  const questions: Question[] = [];
  const dropped: { question: string; because: string }[] = [];
  for (const { question, why, options } of reply.questions) {
    // With no option there is nothing to recommend, and so nothing for `--yes` to take.
    if (options.length === 0) continue;
    const candidate = { question, why, options: offered(options) };
    const twin = [...asked, ...questions].find((other) => isSame(other, candidate));
    const fact = twin ? undefined : known.find(({ terms }) => answers(terms, candidate))?.fact;
    const because = twin?.id ?? (fact && `${fact.kind} ${fact.key}`);
    if (because) dropped.push({ question, because });
    else if (questions.length < MAX_QUESTIONS)
      questions.push({ id: serial("Q", asked.length + questions.length), ...candidate });
  }
  return { questions, dropped };
}

/** Options are chosen by their numbers, so one that is itself the number of another goes in quotes. */
function offered(options: readonly string[]): string[] {
  return uniqueBy(options, fold)
    .slice(0, MAX_OPTIONS)
    .map((option, i, all) => {
      const at = Number(/^(\d)\.?$/.exec(fold(option))?.[1]) - 1;
      return at !== i && at in all ? `"${option}"` : option;
    });
}

type Wording = Pick<Question, "question" | "options">;

/** Words with which any question about a project may be put. */
const ASKING = wordSet(
  `project app application system code codebase repository use used using currently current today existing exist already
  built written based run kind type field attribute property column defined プロジェクト アプリ システム コード 使用 使 利用
  採用 現在 既存 存在 何 項目 属性 フィールド 書 持`,
);

/** What people call each kind of fact, besides its own name. */
const KIND_WORDS: Readonly<Record<string, string>> = {
  language: "programming プログラミング 言語",
  framework: "web backend frontend server stack フレームワーク",
  dependency: "library package database orm ライブラリ データベース",
  entity: "model table エンティティ モデル テーブル",
  endpoint: "api route エンドポイント",
  page: "screen route ページ 画面",
  service: "external provider 外部 サービス",
  auth: "authentication authenticate method 認証 方式",
};

export function termsOf(text: string): Set<string> {
  const words = wordsOf(text).filter((word) => /^\d/.test(word) || !isFiller(word));
  return new Set(words.map(singular).filter((word) => !ASKING.has(word)));
}

function factTerms({ kind, key, value }: Fact): Set<string> {
  return termsOf(`${kind} ${KIND_WORDS[kind] ?? ""} ${key} ${value.slice(0, 1000)}`);
}

/** One fact holds every word of the question, and either an option too or all that a longer question names. */
function answers(fact: ReadonlySet<string>, { question, options }: Wording): boolean {
  const isHeld = (terms: ReadonlySet<string>) => terms.size > 0 && [...terms].every((term) => fact.has(term));
  // What should be is never in the code.
  if (/\b(?:should|shall|must|may|will|would|can)\b|べき|しますか|にする|させ|ますか.*[?？].+/i.test(question))
    return false;
  const asked = termsOf(question);
  return isHeld(asked) && (asked.size > 2 || options.some((option) => isHeld(termsOf(option))));
}

/** The same words in another order, or much the same words with the same options. */
function isSame(a: Wording, b: Wording): boolean {
  if (fold(a.question) === fold(b.question)) return true;
  const [ours, theirs] = [termsOf(a.question), termsOf(b.question)];
  const shared = [...ours].filter((term) => theirs.has(term)).length;
  const [fewer, more] = [Math.min(ours.size, theirs.size), Math.max(ours.size, theirs.size)];
  if (fewer === 0 || shared < fewer) return false;
  const sharedOptions = a.options.filter((option) => b.options.map(fold).includes(fold(option))).length;
  return shared === more || (sharedOptions >= 2 && shared * 2 >= more);
}
