import { Badge, type Tone } from "../parts/badge.js";
import { verdictName } from "../review/words.js";
import { type RunRow, runStateName } from "./words.js";

const TONES: Record<RunRow["state"], Tone> = {
  running: "live",
  completed: "good",
  failed: "bad",
  aborted: "plain",
  interrupted: "warn",
  blocked: "warn",
  waiting: "warn",
};

export function RunBadge({ run: { state, verdict } }: { run: RunRow }) {
  if (verdict) return <Badge tone={verdict === "pass" ? "good" : "bad"}>{verdictName(verdict)}</Badge>;
  return <Badge tone={TONES[state]}>{runStateName(state)}</Badge>;
}
