import { useEffect, useState } from "preact/hooks";
import { link } from "../lib/api.js";
import { useAsk } from "../lib/ask.js";
import { askAgain } from "../lib/link.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { Loaded } from "../parts/loaded.js";
import { Prose } from "../parts/prose.js";
import { Quotes } from "../parts/quotes.js";
import { titleOf } from "../reports/words.js";
import { Figures } from "./figures.js";
import { RunBadge } from "./run-badge.js";
import { RunControls } from "./run-controls.js";
import { RunLog } from "./run-log.js";
import { Timeline } from "./timeline.js";
import { goalName } from "./words.js";

export function RunDetail({ run: id }: { run: string }) {
  const [offset, setOffset] = useState(0);
  const asked = useAsk("runTimeline", { run: id, offset });
  const isRunning = asked.data?.state === "running";
  // The bars grow while a model thinks, which logs nothing.
  useEffect(() => {
    const timer = isRunning
      ? setInterval(() => document.hidden || link.value !== "open" || askAgain(), 1000)
      : undefined;
    return () => clearInterval(timer);
  }, [isRunning]);
  return (
    <section class="sheet padded stack wide" aria-label={say("The chosen run", "選択中の実行")}>
      <Loaded asked={asked}>
        {(run) => (
          <>
            <div class="run-head">
              <div>
                <h2 id="run-title" tabIndex={-1}>
                  {goalName(run.goal)}
                </h2>
                <p class="meta">
                  <span role="status">
                    <RunBadge run={run} />
                  </span>
                  <span class="mono">{run.run_id}</span>
                </p>
              </div>
              <RunControls run={run} />
            </div>
            {run.undecided > 0 ? (
              <p class="notice warn">
                {say("This run has something to ask you.", "この実行は、あなたの判断を待っています。")}{" "}
                <a href={hrefOf("inbox")}>{say("Open the inbox", "受信箱を開く")}</a>
              </p>
            ) : (
              run.message && (
                <p class="notice warn">
                  <Prose text={run.message} />
                </p>
              )
            )}
            <Figures run={run} />
            {run.reports.length > 0 && (
              <p class="wrap">
                <span class="quiet">{say("Its reports", "この実行のレポート")}</span>
                {run.reports.map((name) => (
                  <a key={name} href={hrefOf("reports", name, { run: run.run_id })}>
                    {titleOf(name.slice(0, -".md".length))}
                  </a>
                ))}
              </p>
            )}
            {run.answer && (
              <div class="stack">
                <h3>{say("Answer", "回答")}</h3>
                <p class="written">{run.answer.text}</p>
                <Quotes evidence={run.answer.evidence} />
              </div>
            )}
            <Timeline run={run} onTurn={setOffset} />
            <RunLog run={run.run_id} />
          </>
        )}
      </Loaded>
    </section>
  );
}
