import type { Output } from "../lib/api.js";
import { wordsFor } from "../lib/format.js";
import { say } from "../lib/prefs.js";

export type RunRow = Output<"runList">["items"][number];
export type RunTimeline = Output<"runTimeline">;

export const runStateName = wordsFor({
  running: ["Running", "実行中"],
  working: ["Working", "作業中"],
  completed: ["Completed", "完了"],
  failed: ["Failed", "失敗"],
  aborted: ["Stopped", "中止"],
  interrupted: ["Interrupted", "中断"],
  blocked: ["Blocked", "停止中"],
  waiting: ["Waiting for you", "回答待ち"],
});

/** The log has the goals of the standing jobs in English only. */
const STANDING_GOALS = new Map([
  ["Map the code, review the requirements and organize the plan", "コードの調査、要件のレビュー、プランの整理"],
  ["Map the code", "コードの調査"],
  ["Review the requirements", "要件のレビュー"],
  ["Propose changes to the plan", "プランの変更提案"],
  ["Refresh the reports", "レポートの更新"],
  ["Deal with the mail", "メールへの対応"],
]);

export function goalName(goal: string): string {
  return say(goal, STANDING_GOALS.get(goal) ?? goal);
}
