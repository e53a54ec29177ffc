import { costOf, figure, spanOf, tokensOf } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import type { RunTimeline } from "./words.js";

export function Figures({ run: { duration, task_count, peak, usage } }: { run: RunTimeline }) {
  const cached = usage.cached > 0 ? say(` · ${usage.cached} cached`, ` · 再利用 ${usage.cached}`) : "";
  const priced = usage.calls > 0 && usage.usd !== null ? ` · ${tokensOf(usage)}` : "";
  const figures = [
    [say("Time at work", "作業時間"), spanOf(duration)],
    [say("Tasks", "タスク"), figure(task_count)],
    [say("Animas at once", "最大並列数"), figure(peak)],
    [say("Model calls", "呼び出し") + cached, figure(usage.calls)],
    [say("Cost", "費用") + priced, costOf(usage) || "$0"],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, value], i) => (
        <div key={i}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
