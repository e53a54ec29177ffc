import { useState } from "preact/hooks";
import { useAct } from "../lib/ask.js";
import { say } from "../lib/prefs.js";
import { focusOn } from "../lib/submit.js";
import type { RunRow } from "./words.js";

export function RunControls({ run: { run_id: run, can_resume, can_stop } }: { run: RunRow }) {
  const [isAsking, setAsking] = useState(false);
  const { act, isBusy } = useAct();
  const stop = async () => {
    await act("abort", { run, reason: say("Stopped from the dashboard.", "ダッシュボードから中止されました。") });
    setAsking(false);
    focusOn("run-title");
  };
  const resume = async () => (await act("relaunch", { run })) && focusOn("run-title");
  if (!can_stop) return null;
  return (
    <div class="row">
      {can_resume && !isAsking && (
        <button type="button" class="primary" aria-busy={isBusy} onClick={resume}>
          {say("Resume", "再開")}
        </button>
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
