import { costOf, spanOf } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { Pager } from "../parts/pager.js";
import { Lane } from "./lane.js";
import type { RunTimeline } from "./words.js";

export function Timeline({ run, onTurn }: { run: RunTimeline; onTurn(offset: number): void }) {
  const { lanes, duration } = run;
  if (lanes.total === 0) return <p class="quiet">{say("Nobody has had a task yet.", "まだタスクはありません。")}</p>;
  return (
    <div>
      <table class="timeline">
        <caption class="unseen">{say("Who worked when", "タイムライン")}</caption>
        <thead>
          <tr>
            <th scope="col">Anima</th>
            <th scope="col">
              <div class="axis">
                <span>0</span>
                <span>{spanOf(duration / 2)}</span>
                <span>{spanOf(duration)}</span>
              </div>
            </th>
            <th scope="col">{say("Cost", "費用")}</th>
          </tr>
        </thead>
        <tbody>
          {lanes.items.map((lane) => (
            <tr key={lane.anima}>
              <th scope="row">{lane.anima}</th>
              <td>
                <Lane lane={lane} run={run} />
              </td>
              <td>{costOf(lane.usage) || "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {lanes.items.some(({ merges }) => merges.length > 0) && (
        <p class="quiet key">
          <i class="merge" /> {say("A supervisor merges its people's work", "上司が部下の成果を統合した時点")}
        </p>
      )}
      <Pager page={lanes} label={say("Pages of the timeline", "タイムラインのページ")} onTurn={onTurn} />
    </div>
  );
}
