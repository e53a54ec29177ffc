import { useEffect, useRef } from "preact/hooks";
import { useAsk } from "../lib/ask.js";
import { catchFocus } from "../lib/focus.js";
import { figure } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { Graph } from "../parts/graph.js";
import { Loaded } from "../parts/loaded.js";
import { Scroller } from "../parts/scroller.js";
import { Chain } from "./chain.js";
import { kindName } from "./words.js";

const [NARROW, WIDE, HEIGHT] = [205, 480, 44];

export function Causes({ id, source }: { id: string; source: string | undefined }) {
  // Asked once: it reads whole logs, and the past does not change.
  const asked = useAsk("whyGraph", { id, source }, { isLive: false });
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const own = frame.current?.querySelector<HTMLElement>("[aria-current]");
    own?.scrollIntoView({ block: "nearest", inline: "center" });
    catchFocus(own);
  }, [asked.data]);
  return (
    <Loaded asked={asked}>
      {({ event_id, nodes, sources, omitted }) => {
        const target = nodes.find((node) => node.id === event_id);
        const arrows = nodes.flatMap(({ id: to, parents }) => parents.map((from) => ({ from, to })));
        const isLine = (["from", "to"] as const).every(
          (end) => new Set(arrows.map((it) => it[end])).size === arrows.length,
        );
        const width = isLine ? WIDE : NARROW;
        const details = [...new Set(nodes.flatMap((node) => node.details))];
        return (
          <div class="team">
            <Scroller label={say("Causal graph", "因果グラフ")} kind="sheet dotted causes" inner={frame}>
              <Graph
                boxes={nodes.map((node) => ({ ...node, width, height: HEIGHT }))}
                arrows={arrows}
                gap={isLine ? 16 : 26}
              >
                {(node) => (
                  <a
                    class="cause"
                    href={hrefOf("why", node.id, { in: sources[0] })}
                    title={node.text}
                    aria-current={node.id === event_id ? "true" : undefined}
                  >
                    <b>{kindName(node.kind)}</b>
                    <span>{node.text}</span>
                  </a>
                )}
              </Graph>
            </Scroller>
            <aside class="panel sheet" aria-labelledby="cause-title">
              <Scroller label={say("Details", "詳細")} kind="panel-body stack">
                <h2 id="cause-title">{kindName(target?.kind ?? "")}</h2>
                <p class="written">{target?.text}</p>
                {details.length > 0 && <h3>{say("Grounds", "根拠")}</h3>}
                {details.map((text) => (
                  <p key={text} class="aside">
                    {text.replace(/^evidence: /, "")}
                  </p>
                ))}
                {omitted > 0 && (
                  <p class="quiet">
                    {say(
                      `${figure(omitted)} more events are related. Choose a box to go on from there.`,
                      `関連するイベントがほかに ${figure(omitted)} 件あります。ボックスを選ぶと、そこから先をたどれます。`,
                    )}
                  </p>
                )}
                <h3>{say("Hash chain", "ハッシュチェーン")}</h3>
                {sources.map((it) => (
                  <Chain key={it} source={it} />
                ))}
              </Scroller>
            </aside>
          </div>
        );
      }}
    </Loaded>
  );
}
