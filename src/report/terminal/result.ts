import type * as z from "zod";
import type { StoredDiff } from "../../plan/shapes.js";
import type { Aggregate } from "../../reduce/result.js";
import { isUnfinished } from "../../reduce/settle.js";
import type { Usage } from "../../run/ledger.js";
import { count, type Say } from "../../text/locale.js";
import { clip, oneLine } from "../../text/strings.js";
import type { TaskAnswer } from "../task.js";
import { tally } from "../unified-context.js";
import { decisionOf } from "../verdict.js";
import { mapText } from "./map.js";
import { reviewText } from "./review.js";
import { columns } from "./tree.js";

interface Summed extends Aggregate {
  readonly artifacts: readonly { readonly path: string; readonly type: string }[];
  readonly blockers: readonly string[];
  readonly models: readonly string[];
  readonly diffs: readonly StoredDiff[];
  readonly usage: Usage;
  readonly command: string;
}

const MAX_FINDINGS = 10;

/** The short summary that ends a run: the verdict, what to mend, and where to read more. */
export function resultText(result: Summed, say: Say): string[] {
  const { gate_decision: gate, blockers } = result;
  const verdict = gate
    ? `${decisionOf(gate, say)}  (${gate.p0_count} P0, ${gate.p1_count} P1, ${gate.p2_count} P2)`
    : { blocked: "BLOCKED", needs_input: "", ok: say("DONE", "完了") }[result.status];
  const notes = [...blockers, ...result.warnings.filter((it) => !blockers.includes(it) && isUnfinished(it))];
  // With no requirement to judge, the map is what a run has to show.
  const leadsWithMap = result.command === "run" && gate?.result === "blocked" && result.findings.length === 0;
  const map = result.facts.length > 0 && (leadsWithMap || result.command === "explore") ? mapText(result, say) : [];
  return [
    ...(leadsWithMap && map.length > 0 ? [say("MAP", "コードの概要"), ...map, ""] : []),
    ...(verdict ? [verdict] : []),
    ...(leadsWithMap ? [] : map),
    ...notes.map((note) => `  ${oneLine(note)}`),
    ...reviewText(result, say),
    "",
    ...columns(
      result.artifacts.flatMap(({ path, type }) =>
        type === "scope_manifest" ? [] : [[path, about(type, result, say)]],
      ),
    ),
    "",
    ...(["aggregate", "organize"].includes(result.command) && result.models.length === 0
      ? []
      : [passesLine(result, say)]),
  ];
}

/** The answer of an `ask`, its checked evidence, and the tasks that really exist. */
export function answerText(result: Summed & Partial<z.infer<typeof TaskAnswer>>, say: Say): string[] {
  const { answer = "", evidence = [], tasks = [], artifacts } = result;
  const handed = tasks.filter(({ from }) => from !== "user" && from !== "system");
  const unverified = tasks[0]?.unverified.length ?? 0;
  const told = (what: string, of: (task: (typeof tasks)[number]) => readonly string[]) =>
    tasks.flatMap((task) => of(task).map((line) => oneLine(`${what} (${task.to}): ${clip(line, 200)}`))).slice(0, 5);
  const paragraphs = [
    result.status === "blocked" ? ["BLOCKED"] : [],
    // Marked, so that no line of a model's can pass for one of ours, or for a command to a CI runner.
    answer === "" ? [] : answer.split("\n").map((line) => `│ ${/^ {0,40}/.exec(line)?.[0]}${oneLine(line)}`),
    [
      ...columns(evidence.slice(0, MAX_FINDINGS).map(({ path, line, quote }) => [`${path}:${line}`, clip(quote, 100)])),
      ...(unverified > 0
        ? [say(`${count(unverified, "citation")} failed the check.`, `引用 ${unverified} 件は確認できませんでした。`)]
        : []),
    ],
    [
      ...told(say("Disagreement", "意見の相違"), (task) => task.disagreements),
      ...told(say("Escalated", "エスカレーション"), (task) => task.escalations),
      ...told(say("Not done", "未完了"), (task) => task.not_done),
    ],
    handed.length > 0
      ? columns(handed.slice(0, 30).map(({ from, to, state, title }) => [`${from} → ${to}`, state, clip(title, 70)]))
      : [say("Nothing was delegated.", "委任は行われていません。")],
    tasks.flatMap(({ to, error }) => (error ? oneLine(`${to}: ${error}`) : [])).slice(0, MAX_FINDINGS),
    [...artifacts.map(({ path }) => path), passesLine(result, say)],
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? [...lines, ""] : []));
}

function about(type: string, { facts, findings, diffs }: Summed, say: Say): string {
  if (type === "unified_context")
    return tally(facts, say) || say(count(facts.length, "fact"), `事実 ${facts.length} 件`);
  if (type === "unified_review") return say(count(findings.length, "finding"), `指摘 ${findings.length} 件`);
  if (type === "diffs")
    return say(`${count(diffs.length, "proposed change")} to the plan`, `プランへの変更案 ${diffs.length} 件`);
  const drafts: Record<string, string> = {
    questions: say("the interview", "質問と回答"),
    story_map: say("the story map", "ストーリーマップ"),
    user_stories: say("the draft", "下書き"),
    change: say("what the draft changes in the project", "下書きによるプロジェクトの変更"),
  };
  return drafts[type] ?? "";
}

function passesLine({ models, usage }: Summed, say: Say): string {
  if (models.length > 0) return `${oneLine(models.join(", "))}: ${usageText(usage, say)}`;
  return say(
    "This run was rules only. To add a model's judgement, name one: --model NAME.",
    "ルールのみで実行しました（rules only）。モデルの判断を加えるには --model NAME を指定してください。",
  );
}

export function usageText({ calls, cached, input_tokens: read, output_tokens: written, usd }: Usage, say: Say): string {
  return say(
    `${count(calls, "call")}, ${cached} cached, ${read} tokens in, ${written} out, ${dollars(usd, say)}`,
    `呼び出し ${calls} 回、キャッシュ ${cached} 回、入力 ${read}・出力 ${written} トークン、${dollars(usd, say)}`,
  );
}

export function dollars(usd: number | null, say: Say): string {
  return usd === null ? say("cost unknown", "費用は不明") : `$${usd.toFixed(usd === 0 || usd >= 1 ? 2 : 4)}`;
}
