import type { Output } from "../lib/api.js";
import { wordsFor } from "../lib/format.js";

export type Row = Output<"planTree">["rows"]["items"][number];

export const statusName = wordsFor({
  CAPTURED: ["Captured", "登録済み"],
  CLARIFYING: ["Clarifying", "確認中"],
  READY: ["Ready", "準備完了"],
  IN_PROGRESS: ["In progress", "進行中"],
  DELEGATED: ["Delegated", "委任中"],
  WAITING_EXTERNAL: ["Waiting on others", "外部待ち"],
  SCHEDULED: ["Scheduled", "予定あり"],
  BLOCKED: ["Blocked", "ブロック中"],
  NEEDS_DECISION: ["Needs a decision", "判断待ち"],
  NEEDS_REVIEW: ["Needs review", "レビュー待ち"],
  COOLING: ["Cooling", "様子見"],
  DORMANT: ["Dormant", "休止中"],
  REACTIVATED: ["Reactivated", "再開"],
  DONE: ["Done", "完了"],
  CANCELLED: ["Cancelled", "中止"],
});
