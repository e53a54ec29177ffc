import { useAsk } from "../lib/ask.js";
import { costOf, counted, figure } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { route } from "../lib/route.js";
import { Empty } from "../parts/empty.js";
import { Heading } from "../parts/heading.js";
import { Loaded } from "../parts/loaded.js";
import { AnimaPanel } from "./anima-panel.js";
import { Chart } from "./chart.js";
import { TaskPanel } from "./task-panel.js";

export function Team({ hasModel }: { hasModel: boolean }) {
  const asked = useAsk("teamView", {});
  const { data } = asked;
  const chosen = route.value.item;
  const gist = data && [
    counted(data.animas.length, "anima", "Anima # 体"),
    say(`${figure(data.working)} working`, `作業中 ${figure(data.working)}`),
    data.usage.calls > 0
      ? say(`${costOf(data.usage)} spent`, `使用額 ${costOf(data.usage)}`)
      : say("nothing spent", "費用なし"),
  ];
  return (
    <>
      <Heading title={say("Team", "チーム")} gist={gist?.join(" · ")} />
      <Loaded asked={asked}>
        {({ animas, runs, is_packaged }) =>
          animas.length === 0 ? (
            <Empty
              title={say("The chart is empty", "組織図が空です")}
              advice={say(
                'Add an anima under "animas" in `config.json`.',
                '`config.json` の "animas" に追加してください。',
              )}
            />
          ) : (
            <div class="team">
              <Chart animas={animas} chosen={chosen} isPackaged={is_packaged} />
              {chosen === undefined ? (
                <TaskPanel runs={runs} hasModel={hasModel} />
              ) : (
                <AnimaPanel key={chosen} name={chosen} member={animas.find(({ name }) => name === chosen)} />
              )}
            </div>
          )
        }
      </Loaded>
    </>
  );
}
