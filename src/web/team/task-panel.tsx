import type { Output } from "../lib/api.js";
import { useAct } from "../lib/ask.js";
import { useDraft } from "../lib/draft.js";
import { say } from "../lib/prefs.js";
import { sendOnEnter, submitted } from "../lib/submit.js";
import { RunLink } from "../runs/run-link.js";
import { LatestAnswer } from "./latest-answer.js";
import { Legend } from "./legend.js";
import { NoModel } from "./no-model.js";

export function TaskPanel({ runs, hasModel }: { runs: Output<"teamView">["runs"]; hasModel: boolean }) {
  const [text, setText] = useDraft("task");
  const { act, isBusy } = useAct();
  const give = async () => (await act("launch", { command: "ask", text })) && setText("");
  const [latest, ...older] = runs;
  return (
    <aside class="panel sheet" aria-labelledby="task-title">
      <div class="panel-body stack">
        <h2 id="task-title">{say("Give the team a task", "チームにタスクを依頼")}</h2>
        <form class="stack" onSubmit={submitted(give)}>
          <textarea
            aria-label={say("Task", "タスク")}
            placeholder={say("Why is checkout slow?", "チェックアウトが遅いのはなぜ？")}
            rows={3}
            required
            disabled={!hasModel}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
            onKeyDown={sendOnEnter}
          />
          <button type="submit" class="primary" disabled={!hasModel} aria-busy={isBusy}>
            {say("Give the task", "依頼する")}
          </button>
        </form>
        {!hasModel && <NoModel />}
        {latest ? (
          <div>
            <h3>{say("Recent work", "最近の作業")}</h3>
            <RunLink run={latest} />
            {latest.command === "ask" && latest.state === "completed" && (
              <LatestAnswer key={latest.run_id} run={latest.run_id} />
            )}
            {older.map((run) => (
              <RunLink key={run.run_id} run={run} />
            ))}
          </div>
        ) : (
          <p class="quiet">
            {say(
              "A task starts at the top, is split down the chart, and comes back as one answer. Choose an anima to see its position, prompt and mail, or to chat.",
              "タスクはトップから組織図に沿って分担され、1 つの回答にまとまります。Anima を選ぶと、立場・プロンプト・メールの確認やチャットができます。",
            )}
          </p>
        )}
      </div>
      <Legend />
    </aside>
  );
}
