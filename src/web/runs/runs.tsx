import { useState } from "preact/hooks";
import { useAsk } from "../lib/ask.js";
import { counted } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { route } from "../lib/route.js";
import { Empty } from "../parts/empty.js";
import { Heading } from "../parts/heading.js";
import { Loaded } from "../parts/loaded.js";
import { Pager } from "../parts/pager.js";
import { RunDetail } from "./run-detail.js";
import { RunLink } from "./run-link.js";
import { StartForm } from "./start-form.js";

export function Runs({ hasModel }: { hasModel: boolean }) {
  const [offset, setOffset] = useState(0);
  const asked = useAsk("runList", { offset, limit: 12 });
  const chosen = route.value.item ?? asked.data?.items[0]?.run_id;
  return (
    <>
      <Heading title={say("Runs", "実行")} gist={asked.data && counted(asked.data.total, "run", "# 件")}>
        <StartForm hasModel={hasModel} />
      </Heading>
      <Loaded asked={asked}>
        {(page) =>
          chosen === undefined ? (
            <Empty
              title={say("No runs yet", "まだ実行がありません")}
              advice={say(
                "Start one above, or with `animaworks run`.",
                "上のボタンか `animaworks run` で開始できます。",
              )}
            />
          ) : (
            <div class="split">
              <div>
                <nav aria-label={say("Runs", "実行の一覧")}>
                  {page.items.map((run) => (
                    <RunLink key={run.run_id} run={run} isCurrent={run.run_id === chosen} />
                  ))}
                </nav>
                <Pager page={page} label={say("Pages of runs", "実行のページ")} onTurn={setOffset} />
              </div>
              <RunDetail key={chosen} run={chosen} />
            </div>
          )
        }
      </Loaded>
    </>
  );
}
