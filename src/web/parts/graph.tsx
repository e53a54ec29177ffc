import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { type Arrow, type Box, laidOut, type Point } from "./layers.js";

interface Props<Item> {
  readonly boxes: readonly Item[];
  readonly arrows: readonly Arrow[];
  readonly gap?: number;
  children(box: Item): ComponentChildren;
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
