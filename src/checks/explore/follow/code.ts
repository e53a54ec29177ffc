import type { SourceFile } from "../../../repo/cite.js";
import { type Binding, type Entry, type Expr, nameOf } from "../syntax/syntax.js";

/** An expression with all that is needed to read it: its file and the names around it. */
export interface Code<Node extends Expr = Expr> {
  readonly node: Node;
  readonly file: SourceFile;
  readonly names?: Names;
  /** The property that holds it. */
  readonly entry?: Entry;
}

interface Names {
  readonly own: Map<string, Code>;
  readonly outer?: Names;
}

export function part<Node extends Expr>({ file, names }: Code, node: Node): Code<Node> {
  return { node, file, names };
}

export function isA<Type extends Expr["type"]>(
  code: Code | undefined,
  type: Type,
): code is Code<Extract<Expr, { type: Type }>> {
  return code?.node.type === type;
}

export function memberOf(object: Expr, ...keys: string[]): Expr {
  return keys.reduce(
    (of, text): Expr => ({ type: "member", object: of, key: { type: "text", text }, line: 0 }),
    object,
  );
}

/** The statements of a body, from all its branches but not from the functions in it. */
export function statementsOf(node: Expr): Expr[] {
  if (node.type === "loop") return statementsOf(node.body);
  return node.type === "block" || node.type === "other" ? node.parts.flatMap(statementsOf) : [node];
}

/** A body, with the names that it declares. */
export function enter(outside: Code, body: Expr, parameters: readonly Binding[] = [], args?: readonly Code[]): Code {
  const names: Names = { own: new Map(), outer: outside.names };
  const inside: Code = { node: body, file: outside.file, names };
  for (const { name, path, fallback } of parameters) {
    const given =
      args?.[Number(path[0])] ?? (args && path.length === 1 && fallback ? part(outside, fallback) : undefined);
    if (given) names.own.set(name, path.length > 1 ? part(given, memberOf(given.node, ...path.slice(1))) : given);
    else names.own.set(name, { node: memberOf({ type: "name", name: PARAMETER }, ...path), file: outside.file });
  }
  for (const node of statementsOf(body)) {
    if (node.type === "assign" && node.target.type === "name" && !names.own.has(node.target.name))
      names.own.set(node.target.name, part(inside, node.value));
    if (node.type !== "declare" || !node.value) continue;
    for (const { name, path } of node.bindings) names.own.set(name, part(inside, memberOf(node.value, ...path)));
  }
  return inside;
}

/** Stands for the arguments of a function whose caller is not known. */
export const PARAMETER = "arguments";

/** What a script exports, as an object. */
export function exportsObject(script: readonly Expr[]): Expr {
  const entries = script.flatMap((node): Entry[] => {
    if (node.type !== "export" && node.type !== "assign") return [];
    const match =
      node.type === "assign" && /^(?:module\.exports|(?:module\.)?exports\.(\w+))$/.exec(nameOf(node.target));
    const name = node.type === "export" ? node.name : match ? (match[1] ?? "default") : undefined;
    if (name === undefined) return [];
    const named: Entry = { key: { type: "text", text: name }, value: node.value };
    const spread: Entry = { value: node.value };
    return name === "*" ? [spread] : match && !match[1] ? [spread, named] : [named];
  });
  return { type: "object", entries: [...entries.filter(({ key }) => !key), ...entries.filter(({ key }) => key)] };
}
