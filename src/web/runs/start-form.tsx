import { useState } from "preact/hooks";
import { useAct } from "../lib/ask.js";
import { useDraft } from "../lib/draft.js";
import { wordsFor } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { go, hrefOf } from "../lib/route.js";
import { submitted } from "../lib/submit.js";

const JOBS = ["run", "review", "explore", "organize", "write"] as const;
const jobName = wordsFor({
  run: ["Map, review and organize", "調査・レビュー・整理"],
  review: ["Review the requirements", "要件をレビュー"],
  explore: ["Map the code", "コードを調査"],
  organize: ["Propose changes to the plan", "プランの変更を提案"],
  write: ["Write stories from a goal", "ゴールからストーリーを作成"],
});

export function StartForm({ hasModel }: { hasModel: boolean }) {
  const [job, setJob] = useState<(typeof JOBS)[number]>("run");
  const [goal, setGoal] = useDraft("goal");
  const { act, isBusy } = useAct();
  const start = async () => {
    const begun = await act("launch", job === "write" ? { command: "run", text: goal } : { command: job });
    if (!begun) return;
    setGoal("");
    go(hrefOf("runs", begun.run_id));
  };
  return (
    <form class="row start" onSubmit={submitted(start)}>
      <select
        aria-label={say("Job", "ジョブ")}
        value={job}
        onChange={(event) => setJob(JOBS[event.currentTarget.selectedIndex] ?? "run")}
      >
        {JOBS.map((it) => (
          <option key={it} value={it} disabled={it === "write" && !hasModel}>
            {jobName(it) + (it === "write" && !hasModel ? say(" (needs a model)", "（モデルが必要）") : "")}
          </option>
        ))}
      </select>
      {job === "write" && (
        <input
          aria-label={say("Goal", "ゴール")}
          placeholder={say("Let customers return an order", "注文を返品できるようにする")}
          required
          pattern=".*\S.*"
          value={goal}
          onInput={(event) => setGoal(event.currentTarget.value)}
        />
      )}
      <button type="submit" class="primary" aria-busy={isBusy}>
        {say("Start", "開始")}
      </button>
    </form>
  );
}
