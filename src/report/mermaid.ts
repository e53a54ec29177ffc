import { clip, oneLine } from "../text/strings.js";

interface Box {
  readonly id: string;
  readonly lines: readonly string[];
  readonly parents: readonly string[];
}

/** Text for between Mermaid's quotes. */
export function label(line: string): string {
  return oneLine(clip(line, 100)).replace(/["#<>&`%\\]/g, (char) => `#${char.charCodeAt(0)};`);
}

/** A Mermaid flowchart. Boxes get names of our own, and their text is escaped, so that it stays text. */
export function flowchart(boxes: readonly Box[], stressed?: string): string[] {
  const names = new Map(boxes.map((box, i) => [box.id, `n${i}`]));
  return [
    "flowchart TD",
    ...boxes.map((box) => `  ${names.get(box.id)}["${box.lines.map(label).join("<br>")}"]`),
    ...boxes.flatMap((box) => box.parents.map((parent) => `  ${names.get(parent)} --> ${names.get(box.id)}`)),
    ...(stressed === undefined ? [] : [`  style ${names.get(stressed)} stroke-width:4px`]),
  ];
}
