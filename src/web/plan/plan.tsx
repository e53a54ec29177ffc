import { useAsk } from "../lib/ask.js";
import { counted, figure } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { go, hrefOf, numberIn, route, wordIn } from "../lib/route.js";
import { Empty } from "../parts/empty.js";
import { Heading } from "../parts/heading.js";
import { Loaded } from "../parts/loaded.js";
import { Pager } from "../parts/pager.js";
import { Tabs } from "../parts/tabs.js";
import { NodeRow } from "./node-row.js";

export function Plan() {
  const { item } = route.value;
  const only = wordIn("only", ["ready", "blocked"]);
  const asked = useAsk("planTree", { only, around: item, offset: numberIn("offset") });
  const counts = asked.data?.counts;
  const tab = (which: typeof only, text: string, count?: number) => ({
    href: hrefOf("plan", undefined, { only: which }),
    isCurrent: which === only,
    text,
    count,
  });
  const gist =
    counts &&
    `${counted(counts.nodes, "node", "ノード # 件")} · ${say(`${figure(counts.finished)} finished`, `完了 ${figure(counts.finished)} 件`)}`;
  return (
    <>
      <Heading title={say("Plan", "プラン")} gist={gist}>
        <Tabs
          label={say("Which nodes", "表示するノード")}
          tabs={[
            tab(undefined, say("Tree", "ツリー")),
            tab("ready", say("Ready to start", "着手可能"), counts?.ready),
            tab("blocked", say("Held up", "待ちあり"), counts?.blocked),
          ]}
        />
      </Heading>
      <Loaded asked={asked}>
        {({ rows, counts: { nodes } }) =>
          rows.total === 0 ? (
            <Empty
              title={nodes === 0 ? say("The plan is empty", "プランは空です") : say("None just now", "該当なし")}
              advice={say(
                "A run adds your stories to the plan. So do `animaworks plan add` and `animaworks plan import`.",
                "実行するとストーリーがプランに入ります。`animaworks plan add` や `animaworks plan import` でも追加できます。",
              )}
            />
          ) : (
            <div>
              <ul class="sheet nodes">
                {rows.items.map((row) => (
                  <NodeRow key={row.id} row={row} isOpen={row.id === item} offset={rows.offset} />
                ))}
              </ul>
              <Pager
                page={rows}
                label={say("Pages of the plan", "プランのページ")}
                onTurn={(offset) => go(hrefOf("plan", undefined, { only, offset }))}
              />
            </div>
          )
        }
      </Loaded>
    </>
  );
}
