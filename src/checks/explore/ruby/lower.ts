import type { Node } from "@vscode/tree-sitter-wasm";
import type { Expr } from "../syntax/syntax.js";

export function lowerScript(_root: Node): Expr[] {
  return [];
}
