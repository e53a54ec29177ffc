import type { Output } from "../lib/api.js";
import { wordsFor } from "../lib/format.js";

export type FindingList = Output<"findingList">;
export type ShownFinding = FindingList["findings"]["items"][number];

export const verdictName = wordsFor({
  pass: ["Pass", "合格"],
  reject: ["Reject", "差し戻し"],
  blocked: ["Blocked", "判定不能"],
});

export const valueName = wordsFor({
  P0: ["P0 blocker", "P0 致命的"],
  P1: ["P1 major", "P1 重大"],
  P2: ["P2 minor", "P2 軽微"],
  rule: ["Rule", "ルール"],
  model: ["Model", "モデル"],
  new: ["New", "新規"],
  unchanged: ["Unchanged", "継続"],
  counted: ["Counted", "判定の対象"],
  uncounted: ["Not counted", "判定の対象外"],
  accepted: ["Waived", "免除済み"],
});
