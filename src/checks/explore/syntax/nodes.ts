import type { Node } from "@vscode/tree-sitter-wasm";
import { type Call, type Expr, OTHER } from "./syntax.js";

/** What every language's lowering needs. */

/** Deeper code is refused, so that whatever walks a script later has stack to spare. */
const MAX_DEPTH = 500;
let depth = 0;

/** Wraps a language's function from one node to our syntax. It throws a RangeError on code that nests too deeply. */
export function lowering(lowerNode: (node: Node) => Expr): (node: Node | null | undefined) => Expr {
  return (node) => {
    if (!node) return OTHER;
    if (depth >= MAX_DEPTH) throw new RangeError("nested too deeply");
    depth++;
    try {
      return lowerNode(node);
    } finally {
      depth--;
    }
  };
}

/** Keeps only the parts that can hold a call worth finding. With `choices`, its value is one of those. */
export function other(all: Expr[], choices?: Expr[]): Expr {
  const parts = all.filter((part) => part !== OTHER && !["name", "text", "literal"].includes(part.type));
  if (choices) return { type: "either", parts: choices, tests: parts };
  return parts.length > 0 ? { type: "other", parts } : OTHER;
}

export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child): child is Node => child !== null && !child.type.endsWith("comment")) ?? [];
}

export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

/** A type as it is written, on one line. */
export function annotationOf(node: Node | null | undefined): string | undefined {
  return node?.text.slice(0, 300).replace(/^: ?/, "").replace(/\s+/g, " ");
}

export const name = (text: string): Expr => ({ type: "name", name: text });
export const text = (value: string): Expr => ({ type: "text", text: value });

export function call(callee: Expr, args: Expr[], at: Node): Call {
  return { type: "call", callee, args, isNew: false, line: lineOf(at) };
}
