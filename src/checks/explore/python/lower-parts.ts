import type { Node } from "@vscode/tree-sitter-wasm";
import { childrenOf, lineOf } from "../syntax/nodes.js";
import type { Binding, Expr } from "../syntax/syntax.js";

type Lower = (node: Node | null | undefined) => Expr;

export function lowerString(node: Node, lower: Lower): Expr {
  const children = childrenOf(node);
  const isRaw = /r/i.test(children[0]?.text ?? "");
  const parts = children.flatMap((child): Expr[] => {
    if (child.type === "interpolation") return [lower(child.childForFieldName("expression"))];
    if (child.type !== "string_content") return [];
    let { text } = child;
    if (childrenOf(child).some(({ type }) => type === "escape_interpolation")) text = text.replace(/([{}])\1/g, "$1");
    return [{ type: "text", text: isRaw ? text : text.replace(/\\([\\'"])/g, "$1") }];
  });
  const [first = { type: "text", text: "" }] = parts;
  return parts.length <= 1 && first.type === "text" ? first : { type: "concat", parts };
}

/** An import's `from` is the module as Python writes it: `app.models`, `.models` or `..`. Adds to the `bound` names. */
export function lowerImport(node: Node, bound: Set<string>): Expr[] {
  const moduleOf = (name: string): Expr => ({ type: "import", from: name.replace(/[\s\\]/g, "") });
  const source = node.childForFieldName("module_name");
  const names = node.childrenForFieldName("name").flatMap((one) => {
    if (!one) return [];
    const path = (one.childForFieldName("name") ?? one).text;
    const alias = one.childForFieldName("alias")?.text;
    const name = alias ?? path.split(".", 1)[0] ?? path;
    bound.add(name);
    return { name, line: lineOf(one), path: alias ? path : name };
  });
  if (!source) {
    return names.map(({ path, ...one }) => ({
      type: "declare",
      bindings: [{ ...one, path: [] }],
      value: moduleOf(path),
    }));
  }
  const value = moduleOf(source.text);
  if (names.length === 0) return [{ type: "export", name: "*", value, line: lineOf(node) }];
  return [{ type: "declare", bindings: names.map((one) => ({ ...one, path: [one.path] })), value }];
}

export function bindingsOf(node: Node | null | undefined, path: string[] = []): Binding[] {
  if (node?.type === "identifier") return [{ name: node.text, path, line: lineOf(node) }];
  if (!node || !/^(?:pattern_list|tuple_pattern|list_pattern)$/.test(node.type) || path.length > 10) return [];
  return childrenOf(node).flatMap((child, index) => bindingsOf(child, [...path, String(index)]));
}

/** A method's `self` or `cls` is left out, as it is `this`. */
export function parametersOf(list: Node | null, lower: Lower): { bindings: Binding[]; isMethod: boolean } {
  const all = childrenOf(list).filter(({ type }) => !type.endsWith("_separator"));
  const isMethod = /^(?:self|cls)\b/.test(all[0]?.text ?? "");
  const bindings = all.slice(isMethod ? 1 : 0).flatMap((node, index): Binding[] => {
    const inner = node.type === "typed_parameter" ? childrenOf(node)[0] : (node.childForFieldName("name") ?? node);
    const isRest = inner?.type.endsWith("splat_pattern");
    const position = inner?.type === "dictionary_splat_pattern" ? "**" : String(index);
    const value = node.childForFieldName("value");
    return bindingsOf(isRest ? childrenOf(inner)[0] : inner, [position]).map((binding) => ({
      ...binding,
      ...(value && { fallback: lower(value) }),
      ...(isRest && { isRest }),
    }));
  });
  return { bindings, isMethod };
}

/** `[a, *b]` is `[a] + b`, since what is spread may be a framework's own kind of list. */
export function listOf(parts: Expr[]): Expr {
  if (!parts.some(({ type }) => type === "spread")) return { type: "array", parts };
  const lists = parts.map((one): Expr => (one.type === "spread" ? one.value : { type: "array", parts: [one] }));
  return { type: "concat", parts: [{ type: "array", parts: [] }, ...lists] };
}

/** `"/api/%s" % version` as a sum. */
export function formatted([format, given]: Expr[]): Expr | undefined {
  const pieces = format?.type === "text" ? format.text.split("%s") : [];
  const values = given?.type === "array" ? given.parts : given ? [given] : [];
  if (pieces.length !== values.length + 1) return undefined;
  return {
    type: "concat",
    parts: pieces.flatMap((text, at): Expr[] => [{ type: "text", text }, ...values.slice(at, at + 1)]),
  };
}
