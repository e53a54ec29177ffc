import { say } from "../lib/prefs.js";
import { Graph } from "../parts/graph.js";
import { Fitted } from "./fitted.js";
import { drawingOf } from "./mermaid.js";

/** Laying out more would hold the page up, and nobody could read it. */
const MAX_PARTS = 300;
const [CHAR, LINE, PADDING, MAX_WIDTH] = [8, 20, 28, 240];

export function Diagram({ source }: { source: string }) {
  const drawing = drawingOf(source);
  if (!drawing || drawing.boxes.length + drawing.arrows.length > MAX_PARTS) return <pre>{source}</pre>;
  const boxes = drawing.boxes.map((box) => {
    // A character beyond Latin is taken as twice as wide.
    const widths = box.lines.map((line) => CHAR * line.replace(/[^ -\u024f]/gu, "mm").length);
    const rows = widths.reduce((sum, width) => sum + Math.max(1, Math.ceil(width / MAX_WIDTH)), 0);
    return { ...box, width: Math.min(MAX_WIDTH, Math.max(60, ...widths)) + PADDING, height: rows * LINE + 16 };
  });
  const nameOf = (id: string) => boxes.find((box) => box.id === id)?.lines[0];
  return (
    <Fitted label={say("Diagram", "図")}>
      <Graph boxes={boxes} arrows={drawing.arrows} gap={44}>
        {({ lines }) => <span class="entity">{lines.join("\n")}</span>}
      </Graph>
      <ul class="unseen">
        {drawing.arrows.map(({ from, to, label }, i) => (
          <li key={i}>{`${nameOf(from)} → ${nameOf(to)} ${label ?? ""}`}</li>
        ))}
      </ul>
    </Fitted>
  );
}
