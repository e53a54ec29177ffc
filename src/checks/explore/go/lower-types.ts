import type { Node } from "@vscode/tree-sitter-wasm";
import { annotationOf, call, childrenOf, lineOf, name, text } from "../syntax/nodes.js";
import { type Binding, type Class, type Entry, type Expr, OTHER } from "../syntax/syntax.js";

/** The parts of Go that hold no expressions: names, signatures and types. */

export function fields(node: Node, key: string): Node[] {
  return node.childrenForFieldName(key).filter((child): child is Node => child?.isNamed === true);
}

export function stringOf(node: Node | null): string {
  const inner = node?.text.slice(1, -1) ?? "";
  return node?.type === "raw_string_literal" ? inner : inner.replace(/\\(["\\])/g, "$1");
}

export function bindingOf(node: Node, path: string[] = [], type?: Node | null): Binding {
  return { name: node.text, path, line: lineOf(node), annotation: annotationOf(type) };
}

/** What a function returns is at least of its declared type, which is all that an injector's stub tells. */
export function declaredResult(result: Node | null): Expr[] {
  if (!result) return [];
  const types = result.type === "parameter_list" ? parametersOf(result).map((one) => one.annotation) : [result.text];
  const parts = types.map((type = "") =>
    /^\*?(?:\w+\.)?[A-Z]\w*$/.test(type) ? call(name("type"), [text(type)], result) : OTHER,
  );
  const [first = OTHER] = parts;
  return first === OTHER ? [] : [{ type: "return", value: parts.length > 1 ? { type: "array", parts } : first }];
}

export function parametersOf(list: Node | null): Binding[] {
  return childrenOf(list).flatMap((node) => {
    const type = node.childForFieldName("type");
    const bindings = fields(node, "name").map((one) => bindingOf(one, [], type));
    if (bindings.length === 0) return { ...bindingOf(node, [], type), name: "_" };
    return node.type === "parameter_declaration"
      ? bindings
      : bindings.map((one) => ({ ...one, isRest: true as const }));
  });
}

/** A type that is no struct has what it stands for as its parent. */
export function lowerType(node: Node): Class {
  const type = node.childForFieldName("type");
  const isStruct = type?.type === "struct_type";
  return {
    type: "class",
    name: node.childForFieldName("name")?.text ?? "",
    line: lineOf(node),
    parent: isStruct ? undefined : name(annotationOf(type) ?? ""),
    members: isStruct ? membersOf(type) : [],
    statics: [],
  };
}

export function membersOf(struct: Node): Entry[] {
  return childrenOf(childrenOf(struct)[0]).flatMap((node) => {
    const tags = stringOf(node.childForFieldName("tag")).matchAll(/(\w{1,40}):"([^"]{0,2000})"/g);
    const entry: Entry = {
      value: OTHER,
      line: lineOf(node),
      annotation: annotationOf(node.childForFieldName("type")),
      decorators: [...tags].map(([, key = "", value = ""]) => call(name(key), [text(value)], node)),
    };
    const names = fields(node, "name");
    return names.length > 0 ? names.map((one) => ({ ...entry, key: text(one.text) })) : entry;
  });
}
