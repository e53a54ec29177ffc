import * as z from "zod";
import { Evidence } from "../reduce/shapes.js";
import type { Usage } from "../run/ledger.js";
import { uniqueBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { clip, oneLine } from "../text/strings.js";
import { citation, header, none, type Stamp } from "./context.js";
import { blocks, bullets, code, fenced, table, text } from "./markdown.js";
import { usageText } from "./terminal/result.js";

const Task = z.object({
  id: z.string(),
  from: z.string(),
  to: z.string(),
  title: z.string(),
  /** `blocked`: out of budget. */
  state: z.enum(["completed", "failed", "blocked"]),
  answer: z.string(),
  /** Citations that passed their check, and those that failed it. */
  evidence: z.array(Evidence),
  unverified: z.array(Evidence),
  disagreements: z.array(z.string()),
  not_done: z.array(z.string()),
  escalations: z.array(z.string()),
  error: z.string().nullable(),
});

/** One task of an `ask` as it came back, with the tasks that it gave out. */
export interface Work extends z.infer<typeof Task> {
  readonly delegated: readonly Work[];
  /** The event that closed it. */
  readonly event: string;
}

/** What a result adds for `ask` and `chat`. */
export const TaskAnswer = z.object({
  answer: z.string(),
  evidence: z.array(Evidence),
  /** Every task that was logged, each before those that it gave out. */
  tasks: z.array(Task),
});

export function allOf(works: readonly Work[]): Work[] {
  return works.flatMap((work) => [work, ...allOf(work.delegated)]);
}

/** The first work is the answer. Any others followed from mail that was sent meanwhile. */
export function answerOf(works: readonly Work[]): z.infer<typeof TaskAnswer> {
  const tasks = allOf(works).map(({ delegated: _delegated, event: _event, ...task }) => task);
  return { answer: works[0]?.answer ?? "", evidence: works[0]?.evidence ?? [], tasks };
}

/** `tasks/<run_id>.md`: the answer first. The tasks are the logged ones, whatever any model says that it did. */
export function taskReport(title: string, works: readonly Work[], usage: Usage, stamp: Stamp): string {
  const { say } = stamp;
  const [top] = works;
  const all = allOf(works);
  const each = (of: (work: Work) => readonly string[]) =>
    all.flatMap((work) => of(work).map((line) => `**${text(work.to)}**: ${line}`));
  const cited = (of: (work: Work) => readonly Evidence[], verified: boolean) =>
    uniqueBy(
      // Subordinates first, so that a citation is credited to whoever found it.
      all.toReversed().flatMap((work) => of(work).map((it) => ({ line: citation(it, verified), by: work.to }))),
      ({ line }) => line,
    )
      .reverse()
      .map(({ line, by }) => `${line} (${text(by)})`);
  const section = (heading: string, lines: readonly string[]) => lines.length > 0 && [`## ${heading}`, bullets(lines)];
  const notDone = each(({ error, not_done }) => [...(error ? [error] : []), ...not_done].map(text));
  return blocks(
    `# ${text(clip(title, 200))}`,
    header(stamp, [], say("one task for the team", "チームへの依頼 1 件")),
    `## ${say("Answer", "回答")}`,
    prose(top?.answer ?? "") ||
      say("There is none: see what was not done.", "回答はありません。未完了の作業を参照してください。"),
    `## ${say("Evidence", "根拠")}`,
    bullets(cited((work) => work.evidence, true)) ||
      say(
        "None was checked, so the answer is only the model's word.",
        "確認できた根拠はありません。回答はモデルの見解にすぎません。",
      ),
    section(
      say("Unverified Citations", "確認できなかった引用"),
      cited((work) => work.unverified, false),
    ),
    section(
      say("Disagreements", "意見の相違"),
      each((work) => work.disagreements.map(text)),
    ),
    section(
      say("Escalations", "エスカレーション"),
      each((work) => work.escalations.map(text)),
    ),
    `## ${say("Who Did What", "担当")}`,
    whoDidWhat(all, say),
    `## ${say("Not Done", "未完了の作業")}`,
    bullets(notDone) || none(say),
    `## ${say("Cost", "費用")}`,
    usageText(usage, say),
    all.some((work) => work !== top && work.answer) && `## ${say("Each Task's Answer", "各タスクの回答")}`,
    all.map((work, i) => work !== top && work.answer !== "" && [`### ${i + 1}. ${text(work.to)}`, prose(work.answer)]),
  );
}

const STATES_JA = { completed: "完了", failed: "失敗", blocked: "予算切れ" };

function whoDidWhat(all: readonly Work[], say: Say): string[] {
  const rows = all.map(({ from, to, title, state }, i) => [
    String(i + 1),
    text(from),
    text(to),
    text(title),
    say(state, STATES_JA[state]),
  ]);
  const nobody = all.every((work) => work.delegated.length === 0);
  return [
    table(["#", say("From", "依頼者"), say("To", "担当者"), say("Task", "タスク"), say("State", "状態")], rows),
    nobody ? say("Nothing was delegated.", "委任は行われていません。") : "",
  ];
}

/** A model's paragraphs, list items and code stay such, and the rest of its markup stays text. */
function prose(answer: string): string {
  // Every second part lies between two fences. One that is never closed runs to the end.
  const parts = answer.trim().split(/^[ \t]*```[\w+#-]*[ \t]*\r?$/m);
  const shown = parts.map((part, i) =>
    i % 2 === 1 ? codeBlock(part) : part.trim().split("\n").map(proseLine).join("\n"),
  );
  return shown.filter(Boolean).join("\n\n");
}

function proseLine(line: string): string {
  const [, indent = "", marker, rest = line] = /^(\s*)([-*•]|\d{1,3}[.)]) (.*)/.exec(line) ?? [];
  const words = rest
    .split(/(?<!`)`([^`\s][^`]*)`(?!`)/)
    // `text` trims, and the spaces beside a code span are part of the sentence.
    .map((part, i) => (i % 2 === 1 ? code(part) : part.replace(/\S(?:.*\S)?/s, text)))
    .join("");
  const item = marker ? `${indent ? "   " : ""}${/\d/.test(marker) ? marker : "-"} ` : "";
  return item + oneLine(words);
}

function codeBlock(source: string): string {
  const lines = source.split("\n").map((line) => (/^[ \t]*/.exec(line)?.[0] ?? "") + oneLine(line));
  const content = lines.join("\n").replace(/^\n+/, "").trimEnd();
  return content && fenced(content);
}
