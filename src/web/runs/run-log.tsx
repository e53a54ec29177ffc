import { useState } from "preact/hooks";
import { useAsk } from "../lib/ask.js";
import { timeOf } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { Loaded } from "../parts/loaded.js";
import { Pager } from "../parts/pager.js";

export function RunLog({ run }: { run: string }) {
  const [offset, setOffset] = useState(0);
  const asked = useAsk("runLog", { run, offset, limit: 15 });
  return (
    <div>
      <h3 id="log-title">{say("Events, newest first", "イベント（新しい順）")}</h3>
      <Loaded asked={asked}>
        {(page) => (
          <>
            <table class="events" aria-labelledby="log-title">
              <tbody>
                {page.items.map(({ id, type, timestamp, actor, summary }) => (
                  <tr key={id}>
                    <td>{timeOf(timestamp, true)}</td>
                    <th scope="row">
                      <a href={hrefOf("why", id, { in: run })}>{type}</a>
                    </th>
                    <td>{actor}</td>
                    <td title={summary}>{summary}</td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager page={page} label={say("Pages of events", "イベントのページ")} onTurn={setOffset} />
          </>
        )}
      </Loaded>
    </div>
  );
}
