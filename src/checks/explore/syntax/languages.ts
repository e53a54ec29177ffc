import type { Node } from "@vscode/tree-sitter-wasm";
import type { Expr } from "./syntax.js";

export const SCRIPT = /(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx)$/;

interface Grammar {
  readonly path: RegExp;
  /** Turns a file's tree into our own syntax. It sees nothing but the tree, so its result can be cached by content. */
  readonly lowering: () => Promise<{ lowerScript(root: Node): Expr[] }>;
}

/** By the name of tree-sitter's grammar. TSX reads JavaScript too; only `<T>x` casts need the other grammar. */
export const GRAMMARS = {
  typescript: { path: /\.[cm]?ts$/, lowering: () => import("../js/lower-module.js") },
  tsx: { path: /\.(?:[cm]?js|[jt]sx)$/, lowering: () => import("../js/lower-module.js") },
  python: { path: /\.py$/, lowering: () => import("../python/lower.js") },
  go: { path: /\.go$/, lowering: () => import("../go/lower.js") },
  java: { path: /\.java$/, lowering: () => import("../java/lower.js") },
  ruby: { path: /\.rb$/, lowering: () => import("../ruby/lower.js") },
  php: { path: /\.php$/, lowering: () => import("../php/lower.js") },
} satisfies Record<string, Grammar>;
export type GrammarName = keyof typeof GRAMMARS;

export function grammarOf(path: string): GrammarName | undefined {
  return (Object.keys(GRAMMARS) as GrammarName[]).find((name) => GRAMMARS[name].path.test(path));
}
