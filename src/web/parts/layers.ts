import { Graph as Layered, layout } from "@dagrejs/dagre";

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

export interface Point {
  readonly x: number;
  readonly y: number;
}

const LABEL_CHAR = 7;

export function laidOut(boxes: readonly Box[], arrows: readonly Arrow[], gap: number) {
  const graph = new Layered();
  graph.setGraph({ nodesep: 24, ranksep: gap, marginx: 8, marginy: 8 });
  // By number, since a name from a file could be "__proto__".
  const keys = new Map(boxes.map(({ id }, i) => [id, `${i}`]));
  for (const [i, { width, height }] of boxes.entries()) graph.setNode(`${i}`, { width, height });
  for (const { from, to, label = "" } of arrows) {
    const [v, w] = [keys.get(from), keys.get(to)];
    if (!v || !w) continue;
    // Two relations between the same boxes share a line, which names both.
    const text = [graph.edge(v, w)?.text, label].filter(Boolean).join(", ");
    graph.setEdge(v, w, { text, ...(text && { width: text.length * LABEL_CHAR, height: 14, labelpos: "c" }) });
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const places: Point[] = boxes.map((_, i) => graph.node(`${i}`));
  const lines: (Partial<Point> & { points: Point[]; text: string })[] = graph
    .edges()
    .map((it: unknown) => graph.edge(it));
  return { width, height, places, lines };
}
