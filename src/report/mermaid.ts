import { mermaidText } from "../text/mermaid.js";

interface Box {
  readonly id: string;
  readonly lines: readonly string[];
  readonly parents: readonly string[];
}

/** A Mermaid flowchart. Boxes get names of our own, and their text is escaped, so that it stays text. */
export function flowchart(boxes: readonly Box[], stressed?: string): string[] {
  const names = new Map(boxes.map((box, i) => [box.id, `n${i}`]));
  return [
    "flowchart TD",
    ...boxes.map((box) => `  ${names.get(box.id)}["${box.lines.map(mermaidText).join("<br>")}"]`),
    ...boxes.flatMap((box) => box.parents.map((parent) => `  ${names.get(parent)} --> ${names.get(box.id)}`)),
    ...(stressed === undefined ? [] : [`  style ${names.get(stressed)} stroke-width:4px`]),
  ];
}
