import { costOf, timeOf } from "../lib/format.js";
import { hrefOf } from "../lib/route.js";
import { RunBadge } from "./run-badge.js";
import { goalName, type RunRow } from "./words.js";

export function RunLink({ run, isCurrent }: { run: RunRow; isCurrent?: boolean }) {
  return (
    <a class="run-link" href={hrefOf("runs", run.run_id)} aria-current={isCurrent ? "true" : undefined}>
      <span class="goal">{goalName(run.goal)}</span>
      <span class="meta">
        <RunBadge run={run} />
        <time>{timeOf(run.started_at)}</time>
        <span class="end">{costOf(run.usage)}</span>
      </span>
    </a>
  );
}
