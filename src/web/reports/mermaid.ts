/** Reads back the two kinds of Mermaid diagram that our reports write: a flowchart, and entities with their relations. */
import type { Arrow } from "../parts/layers.js";

interface Drawing {
  readonly boxes: { readonly id: string; readonly lines: string[] }[];
  readonly arrows: Arrow[];
}

const QUOTED = '"([^"]*)"';
const BOX = new RegExp(`^(\\w+)\\[${QUOTED}\\]$`);
const ARROW = /^(\w+) --> (\w+)$/;
const ENTITY = new RegExp(`^${QUOTED}$`);
const RELATION = new RegExp(`^${QUOTED} ([}|o]{2})--([|o{]{2}) ${QUOTED} : ${QUOTED}$`);
const COUNTS: Readonly<Record<string, string>> = { "}o": "n", "o{": "n", "|o": "0..1", "o|": "0..1", "||": "1" };

function unescaped(text: string): string {
  return text.replace(/#(\d{1,3});/g, (_, code) => String.fromCharCode(Number(code)));
}

/** `undefined` if any line is of another kind, since half a diagram would mislead. */
export function drawingOf(source: string): Drawing | undefined {
  const [kind = "", ...lines] = source.split("\n").flatMap((line) => line.trim() || []);
  if (kind !== "flowchart TD" && kind !== "erDiagram") return undefined;
  const boxes = new Map<string, string>();
  const arrows: Arrow[] = [];
  for (const line of lines.filter((it) => !it.startsWith("style "))) {
    const [box, arrow, entity, relation] = [BOX, ARROW, ENTITY, RELATION].map((it) => it.exec(line)?.slice(1));
    const [first = "", second = "", third = "", fourth = "", fifth = ""] = box ?? arrow ?? entity ?? relation ?? [];
    if (box) boxes.set(first, second);
    else if (entity) boxes.set(first, first);
    else if (arrow) arrows.push({ from: first, to: second });
    else if (relation) {
      boxes.set(first, first).set(fourth, fourth);
      arrows.push({ from: first, to: fourth, label: `${unescaped(fifth)} (${COUNTS[second]}:${COUNTS[third]})` });
    } else return undefined;
  }
  if (boxes.size === 0 || !arrows.every(({ from, to }) => boxes.has(from) && boxes.has(to))) return undefined;
  return { boxes: [...boxes].map(([id, text]) => ({ id, lines: text.split("<br>").map(unescaped) })), arrows };
}
