import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { catchFocus } from "../lib/focus.js";
import { say } from "../lib/prefs.js";
import { AnimaCard } from "./anima-card.js";
import { ChartTools } from "./chart-tools.js";
import { layoutOf, neighbour } from "./layout.js";
import { Messages } from "./messages.js";
import type { Member } from "./words.js";
import { useZoom } from "./zoom.js";

const DIRECTIONS = new Map<string, readonly [number, number]>([
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
]);

interface Props {
  readonly animas: readonly Member[];
  readonly chosen: string | undefined;
  readonly isPackaged: boolean;
}

export function Chart({ animas, chosen, isPackaged }: Props) {
  const shape = JSON.stringify(animas.map(({ name, supervisor }) => [name, supervisor]));
  const { places, width, height } = useMemo(() => layoutOf(animas), [shape]);
  const frame = useRef<HTMLDivElement>(null);
  const zoom = useZoom(frame, width, height);
  // The chart is one stop for Tab, and the arrows move within it.
  const [walked, setWalked] = useState<string>();
  const stop = [walked, chosen, animas[0]?.name].find((name) => name !== undefined && places.has(name));
  const cardOf = (name: string | undefined) =>
    frame.current?.querySelector<HTMLElement>(`[data-anima="${CSS.escape(name ?? "")}"]`);
  useEffect(() => {
    cardOf(chosen ?? stop)?.scrollIntoView({ block: "nearest", inline: chosen ? "nearest" : "center" });
  }, [chosen, zoom.scale]);
  // Once its panel closes, the keyboard goes on from that anima's card.
  const opened = useRef(chosen);
  useEffect(() => {
    if (chosen === undefined) catchFocus(opened.current === undefined ? null : cardOf(opened.current));
    else setWalked(chosen);
    opened.current = chosen;
  }, [chosen]);
  const walk = (name: string, event: KeyboardEvent) => {
    const direction = DIRECTIONS.get(event.key);
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbour(places, name, direction) ?? name;
    setWalked(next);
    cardOf(next)?.focus();
  };
  const edges = (which: readonly Member[]) => which.map(({ name }) => places.get(name)?.edge ?? "").join("");
  const scaled = (length: number) => `${Math.floor(length * zoom.scale)}px`;

  return (
    <section class="chart sheet" aria-label={say("Org chart", "組織図")}>
      <div class="chart-frame" ref={frame}>
        <div class="chart-room" style={{ width: scaled(width), height: scaled(height) }}>
          <div
            class={`chart-canvas ${zoom.isFar ? "far" : ""}`}
            style={{ width: `${width}px`, height: `${height}px`, transform: `scale(${zoom.scale})` }}
          >
            <svg width={width} height={height} aria-hidden="true">
              <path class="edge" d={edges(animas)} />
              <path class="edge busy" d={edges(animas.filter(({ state }) => state === "working"))} />
            </svg>
            {animas.map((member) => (
              <AnimaCard
                key={member.name}
                member={member}
                place={places.get(member.name)}
                isChosen={member.name === chosen}
                isStop={member.name === stop}
                onKey={walk}
              />
            ))}
            <Messages animas={animas} places={places} />
          </div>
        </div>
      </div>
      <ChartTools animas={animas} chosen={chosen} isPackaged={isPackaged} zoom={zoom} />
    </section>
  );
}
