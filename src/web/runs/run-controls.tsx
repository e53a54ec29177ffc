import { useState } from "preact/hooks";
import type { Output } from "../lib/api.js";
import { useAct } from "../lib/ask.js";
import { focusOn } from "../lib/focus.js";
import { wordsFor } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { submitted } from "../lib/submit.js";

const capName = wordsFor({ usd: ["New cap, $", "新しい上限 $"], tokens: ["New cap, tokens", "トークン上限"] });

export function RunControls({
  run: { run_id: run, spent_caps, can_resume, can_stop },
}: {
  run: Output<"runTimeline">;
}) {
  const [isAsking, setAsking] = useState(false);
  const [caps, setCaps] = useState({ usd: "", tokens: "" });
  const { act, isBusy } = useAct();
  const stop = async () => {
    await act("abort", { run, reason: say("Stopped from the dashboard.", "ダッシュボードから中止されました。") });
    setAsking(false);
    focusOn("run-title");
  };
  const resume = async () => {
    const budget = Object.fromEntries(spent_caps.flatMap((unit) => (caps[unit] ? [[unit, Number(caps[unit])]] : [])));
    if (await act("relaunch", { run, budget })) focusOn("run-title");
  };
  if (!can_stop) return null;
  return (
    <div class="row">
      {can_resume && !isAsking && (
        <form class="row" onSubmit={submitted(resume)}>
          {spent_caps.map((unit) => (
            <input
              key={unit}
              type="number"
              class="cap"
              min="0"
              step="any"
              aria-label={capName(unit)}
              placeholder={capName(unit)}
              value={caps[unit]}
              onInput={(event) => setCaps({ ...caps, [unit]: event.currentTarget.value })}
            />
          ))}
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
