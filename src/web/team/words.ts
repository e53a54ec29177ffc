import type { Output } from "../lib/api.js";
import { wordsFor } from "../lib/format.js";

export type Member = Output<"teamView">["animas"][number];

export const stateName = wordsFor({
  idle: ["Idle", "待機中"],
  working: ["Working", "作業中"],
  waiting: ["Waiting for you", "回答待ち"],
  blocked: ["Blocked", "停止中"],
});
