import { useEffect, useRef, useState } from "preact/hooks";
import { hops } from "../lib/link.js";
import { CARD, type Place } from "./layout.js";
import type { Member } from "./words.js";

/** More dots at once tell no more, and cost frames. */
const MAX_IN_FLIGHT = 40;
const MAX_QUEUED_HOPS = 6;
const FLIGHT_MS = 900;

interface Flight {
  readonly id: string;
  readonly kind: string;
  readonly path: string;
  readonly isUpward: boolean;
  readonly delay: number;
}

interface Props {
  readonly animas: readonly Member[];
  readonly places: ReadonlyMap<string, Place>;
}

/** Along the line between a supervisor and a subordinate. Peers have none, so their mail takes an arc. */
function wayOf({ animas, places }: Props, from: string, to: string) {
  const [start, end] = [places.get(from), places.get(to)];
  if (!start || !end) return undefined;
  const isUnder = (name: string, other: string) => animas.some((it) => it.name === name && it.supervisor === other);
  if (end.edge && isUnder(to, from)) return { path: end.edge, isUpward: false };
  if (start.edge && isUnder(from, to)) return { path: start.edge, isUpward: true };
  const [a, b] = [start, end].map(({ x, y, width }) => `${x + width} ${y + CARD.height / 2}`);
  const bend = `${Math.max(start.x + start.width, end.x + end.width) + 40} ${(start.y + end.y) / 2}`;
  return { path: `M${a}Q${bend} ${b}`, isUpward: false };
}

/** Tasks, results and mail, as dots that move from one card to another. */
export function Messages(props: Props) {
  const [flights, setFlights] = useState<readonly Flight[]>([]);
  const latest = useRef(props);
  latest.current = props;
  useEffect(
    () =>
      hops.listen((pulse) => {
        const way = pulse?.hop && wayOf(latest.current, pulse.hop.from, pulse.hop.to);
        if (!pulse?.hop || !way || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
        const { id, hop } = pulse;
        setFlights((old) => {
          // A letter's hops are logged at one instant, and are shown one after another.
          const ahead = hop.kind === "mail" ? old.filter(({ kind }) => kind === "mail").length : 0;
          const delay = Math.min(ahead, MAX_QUEUED_HOPS) * FLIGHT_MS;
          return old.length < MAX_IN_FLIGHT ? [...old, { id, kind: hop.kind, delay, ...way }] : old;
        });
      }),
    [],
  );
  return (
    <>
      {flights.map(({ id, kind, path, isUpward, delay }) => (
        <i
          key={id}
          class={`flight ${kind}`}
          style={{
            offsetPath: `path("${path}")`,
            animation: `fly ${FLIGHT_MS}ms ease-in-out ${delay}ms ${isUpward ? "reverse" : "normal"}`,
          }}
          onAnimationEnd={() => setFlights((old) => old.filter((it) => it.id !== id))}
        />
      ))}
    </>
  );
}
