import { oneLine } from "../../text/strings.js";

/** Past this depth the lines stop moving right, or a long chain would take the square of its length to print. */
const MAX_INDENT = 40 * 4;

/** Draws trees, without recursion. A label's further lines hang under its first. */
export function drawTree<Node>(
  roots: readonly Node[],
  childrenOf: (node: Node) => readonly Node[],
  labelOf: (node: Node) => string | readonly string[],
): string[] {
  const lines: string[] = [];
  const stack = roots.map((node) => ({ node, branch: "", indent: "" })).reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, branch } = next;
    const indent = next.indent.slice(0, MAX_INDENT);
    const children = childrenOf(node);
    const [first = "", ...rest] = [labelOf(node)].flat();
    lines.push(branch + oneLine(first));
    for (const line of rest) lines.push(`${indent}${children.length > 0 ? "│ " : "  "}${oneLine(line)}`);
    for (const [i, child] of children.toReversed().entries()) {
      stack.push({
        node: child,
        branch: indent + (i === 0 ? "└── " : "├── "),
        indent: indent + (i === 0 ? "    " : "│   "),
      });
    }
  }
  return lines;
}

/** Rows in aligned columns. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, widthOf(cell));
  return cells.map((row) =>
    row
      .map((cell, i) => (i === row.length - 1 ? cell : cell + " ".repeat((widths[i] ?? 0) - widthOf(cell))))
      .join("  ")
      .trimEnd(),
  );
}

/** A terminal gives Japanese letters and signs two cells each. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7a3\uff01-\uff60]/g)?.length ?? 0);
}
