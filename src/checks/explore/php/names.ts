import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf } from "../syntax/nodes.js";

/** What the names of classes mean within one namespace of a file. */
export class Names {
  readonly #imported = new Map<string, string>();

  constructor(readonly namespace = "") {}

  use(declaration: Node): void {
    const group = declaration.childForFieldName("body");
    const prefix = group ? `${childrenOf(declaration)[0]?.text}\\` : "";
    for (const clause of childrenOf(group ?? declaration)) {
      if (clause.childForFieldName("type") ?? declaration.childForFieldName("type")) continue;
      const name = `${prefix}${childrenOf(clause)[0]?.text}`.replace(/^\\/, "");
      const alias = clause.childForFieldName("alias")?.text ?? name.slice(name.lastIndexOf("\\") + 1);
      this.#imported.set(alias.toLowerCase(), name);
    }
  }

  declared(name: string): string {
    return this.namespace ? `${this.namespace}\\${name}` : name;
  }

  resolve(name: string): string {
    if (name.startsWith("\\")) return name.slice(1);
    const [first = "", ...rest] = name.split("\\");
    const imported = this.#imported.get(first.toLowerCase());
    return imported ? [imported, ...rest].join("\\") : this.declared(name);
  }
}
