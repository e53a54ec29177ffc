import { useState } from "preact/hooks";
import { useAct } from "../lib/ask.js";
import { say } from "../lib/prefs.js";
import { focusOn, submitted } from "../lib/submit.js";
import type { RunRow } from "./words.js";

export function RunControls({ run: { run_id: run, state, can_resume, can_stop } }: { run: RunRow }) {
  const [isAsking, setAsking] = useState(false);
  const [cap, setCap] = useState("");
  const { act, isBusy } = useAct();
  const stop = async () => {
    await act("abort", { run, reason: say("Stopped from the dashboard.", "ダッシュボードから中止されました。") });
    setAsking(false);
    focusOn("run-title");
  };
  const resume = async () => {
    if (await act("relaunch", { run, budget: cap === "" ? undefined : { usd: Number(cap) } })) focusOn("run-title");
  };
  const capName = say("New cap, $", "新しい上限 $");
  if (!can_stop) return null;
  return (
    <div class="row">
      {can_resume && !isAsking && (
        <form class="row" onSubmit={submitted(resume)}>
          {state === "blocked" && (
            <input
              type="number"
              class="cap"
              min="0"
              step="any"
              aria-label={capName}
              placeholder={capName}
              value={cap}
              onInput={(event) => setCap(event.currentTarget.value)}
            />
          )}
          <button type="submit" class="primary" aria-busy={isBusy}>
            {say("Resume", "再開")}
          </button>
        </form>
      )}
      <button key="ask" type="button" aria-expanded={isAsking} onClick={() => setAsking(!isAsking)}>
        {isAsking ? say("Keep it", "やめる") : say("Stop…", "中止…")}
      </button>
      {isAsking && (
        <button type="button" class="danger" aria-busy={isBusy} onClick={stop}>
          {say("Stop for good", "中止する（再開不可）")}
        </button>
      )}
    </div>
  );
}
