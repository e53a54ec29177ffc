import { counted, spanOf } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { type RunTimeline, runStateName } from "./words.js";

/** The part of the lane that a bar needs for its title. */
const ROOM_FOR_TITLE = 0.14;

export function Lane({ lane, run }: { lane: RunTimeline["lanes"]["items"][number]; run: RunTimeline }) {
  const share = (ms: number) => ms / Math.max(1, run.duration);
  const percent = (ms: number) => `${100 * share(ms)}%`;
  return (
    <div class="lane">
      {lane.bars.map(({ start, end, state, title, tasks, event }, i) => {
        const name = tasks > 1 ? counted(tasks, "task", "タスク # 件") : title;
        const told = `${name}: ${runStateName(state)}, ${spanOf(end - start)}`;
        return (
          <a
            key={i}
            class={`bar ${state}`}
            style={{ left: percent(start), width: percent(end - start) }}
            href={hrefOf("why", event, { in: run.run_id })}
            title={told}
            aria-label={told}
          >
            {share(end - start) > ROOM_FOR_TITLE && name}
          </a>
        );
      })}
      {lane.merges.map((at, i) => (
        <i key={i} class="merge" style={{ left: percent(at) }} role="img" aria-label={say("Merge", "統合")} />
      ))}
    </div>
  );
}
