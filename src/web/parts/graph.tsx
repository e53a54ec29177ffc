import { Graph as Layered, layout } from "@dagrejs/dagre";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

export interface Box {
  readonly id: string;
  readonly width: number;
  readonly height: number;
}

export interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly label?: string;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Props<Item> {
  readonly boxes: readonly Item[];
  readonly arrows: readonly Arrow[];
  readonly gap?: number;
  children(box: Item): ComponentChildren;
}

const LABEL_CHAR = 7;

function laidOut(boxes: readonly Box[], arrows: readonly Arrow[], gap: number) {
  const graph = new Layered();
  graph.setGraph({ nodesep: 24, ranksep: gap, marginx: 8, marginy: 8 });
  // By number, since a name from a file could be "__proto__".
  const keys = new Map(boxes.map(({ id }, i) => [id, `${i}`]));
  for (const [i, { width, height }] of boxes.entries()) graph.setNode(`${i}`, { width, height });
  for (const { from, to, label = "" } of arrows) {
    const [v, w] = [keys.get(from), keys.get(to)];
    if (v && w)
      graph.setEdge(v, w, {
        text: label,
        ...(label && { width: label.length * LABEL_CHAR, height: 14, labelpos: "c" }),
      });
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const places: Point[] = boxes.map((_, i) => graph.node(`${i}`));
  const lines: (Partial<Point> & { points: Point[]; text: string })[] = graph
    .edges()
    .map((it: unknown) => graph.edge(it));
  return { width, height, places, lines };
}

/** Through the ends, and rounded at the bends between them. */
function pathOf(points: readonly Point[]): string {
  const steps = points.map(({ x, y }, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) return `${i === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

/** Boxes in layers, from the top down. They are HTML, so that their text wraps and they can be links. */
export function Graph<Item extends Box>({ boxes, arrows, gap = 28, children }: Props<Item>) {
  const shape = JSON.stringify([boxes.map(({ id, width, height }) => [id, width, height]), arrows]);
  const { width, height, places, lines } = useMemo(() => laidOut(boxes, arrows, gap), [shape, gap]);
  return (
    <div class="graph" style={{ width: `${width}px`, height: `${height}px` }}>
      <svg width={width} height={height} aria-hidden="true">
        <marker id="arrowhead" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {lines.map(({ points, text, x, y }, i) => (
          <g key={i}>
            <path class="line" d={pathOf(points)} marker-end="url(#arrowhead)" />
            <text x={x} y={y}>
              {text}
            </text>
          </g>
        ))}
      </svg>
      {boxes.map((box, i) => {
        const { x = 0, y = 0 } = places[i] ?? {};
        const [left, top] = [`${x - box.width / 2}px`, `${y - box.height / 2}px`];
        return (
          <div key={box.id} class="place" style={{ left, top, width: `${box.width}px`, height: `${box.height}px` }}>
            {children(box)}
          </div>
        );
      })}
    </div>
  );
}
