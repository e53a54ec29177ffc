import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, lineOf } from "../syntax/nodes.js";
import type { Binding, Export, Expr } from "../syntax/syntax.js";
import { lower, textOf } from "./lower.js";

/** The top level of a file, with imports as declarations and each exported name as a statement of its own. */
export function lowerScript(root: Node): Expr[] {
  return childrenOf(root).flatMap((node): Expr[] => {
    if (node.type === "import_statement") return lowerImport(node);
    if (node.type === "export_statement") return lowerExport(node);
    // After a syntax error, whole statements may lie inside the error node.
    return node.type === "ERROR" ? lowerScript(node) : [lower(node)];
  });
}

function lowerImport(node: Node): Expr[] {
  const [clause] = childrenOf(node);
  const source = node.childForFieldName("source") ?? clause?.childForFieldName("source");
  if (!clause || !source || hasToken(node, "type")) return [];
  const bind = (name: Node | null | undefined, ...path: string[]): Binding[] =>
    name ? [{ name: name.text, path, line: lineOf(name) }] : [];
  const bindings = childrenOf(clause).flatMap((part) => {
    if (part.type === "identifier") return clause.type === "import_clause" ? bind(part, "default") : bind(part);
    if (part.type === "namespace_import") return bind(childrenOf(part)[0]);
    return specifiers(part).flatMap(({ name, alias }) => bind(alias, textOf(name)));
  });
  return [{ type: "declare", bindings, value: { type: "import", from: textOf(source) }, hoisted: true }];
}

function lowerExport(node: Node): Expr[] {
  if (hasToken(node, "type")) return [];
  // A decorator stands before the keyword, and would be a poor line to cite.
  const line = lineOf(node.children.find((child) => child?.type === "export") ?? node);
  const exported = (name: string, value: Expr, at = line): Export => ({ type: "export", name, value, line: at });
  const declaration = node.childForFieldName("declaration");
  if (declaration) {
    const lowered = lower(declaration);
    const declared = lowered.type === "other" ? lowered.parts : [lowered];
    const bindings = declared.flatMap((one) => (one.type === "declare" ? one.bindings : []));
    const isDefault = hasToken(node, "default");
    return [
      ...declared,
      ...bindings.map(({ name, line: at }) => exported(isDefault ? "default" : name, { type: "name", name }, at)),
    ];
  }
  const source = node.childForFieldName("source");
  const from: Expr | undefined = source ? { type: "import", from: textOf(source) } : undefined;
  const [first] = childrenOf(node);
  if (first?.type === "export_clause") {
    return specifiers(first).map(({ name, alias }) => {
      const text = textOf(name);
      const value: Expr = from
        ? { type: "member", object: from, key: { type: "text", text }, line }
        : { type: "name", name: text };
      return exported(textOf(alias), value, lineOf(alias));
    });
  }
  if (from) return [exported((first?.type === "namespace_export" && childrenOf(first)[0]?.text) || "*", from)];
  const value = lower(node.childForFieldName("value") ?? first);
  if (hasToken(node, "default")) return [exported("default", value)];
  // TypeScript's `export = x`.
  const object: Expr = { type: "name", name: "module" };
  return [{ type: "assign", target: { type: "member", object, key: { type: "text", text: "exports" }, line }, value }];
}

function specifiers(list: Node): { name: Node; alias: Node }[] {
  return childrenOf(list).flatMap((specifier) => {
    const name = specifier.childForFieldName("name");
    return name && !hasToken(specifier, "type") ? { name, alias: specifier.childForFieldName("alias") ?? name } : [];
  });
}

function hasToken(node: Node, token: string): boolean {
  return node.children.some((child) => child?.type === token);
}
