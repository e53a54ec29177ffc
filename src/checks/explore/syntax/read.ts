import { type Call, type Class, type Entry, type Expr, nameOf, walk } from "./syntax.js";

/** Reading what code says literally, for rules that need no tracing. */

/** A string, a symbol, a number or a truth value as it is written. */
export function literalOf(node: Expr | undefined): string | undefined {
  if (node?.type === "text" || node?.type === "literal") return node.text;
  if (node?.type !== "concat") return undefined;
  const parts = node.parts.map(literalOf);
  return parts.includes(undefined) ? undefined : parts.join("");
}

/** The items of a list, or else the one value. */
export function itemsOf(node: Expr | undefined): Expr[] {
  return node?.type === "array" ? node.parts : node ? [node] : [];
}

export function keyOf({ key }: Entry): string | undefined {
  return literalOf(key);
}

/** A property of an object, or of a call: a named argument, or a key of an object among its arguments. */
export function optionOf(node: Expr | undefined, name: string): Expr | undefined {
  if (node?.type === "object") return node.entries.findLast((entry) => keyOf(entry) === name)?.value;
  if (node?.type !== "call") return undefined;
  const objects: Expr[] = [{ type: "object", entries: node.named ?? [] }, ...node.args];
  return objects.flatMap((one) => (one.type === "object" && optionOf(one, name)) || [])[0];
}

/** The last word of a name: `Column` for `sa.Column` and for `sa.Column(…)`. */
export function lastName(node: Expr): string {
  const name = nameOf(node.type === "call" ? node.callee : node);
  return name.slice(Math.max(name.lastIndexOf("."), name.lastIndexOf("\\")) + 1);
}

/** A decorator or annotation by its last name. One without brackets is given as a call without arguments. */
export function decoratorOf(owner: { decorators?: Call[] }, name: string): Call | undefined {
  return owner.decorators?.find((decorator) => lastName(decorator) === name);
}

/** The calls of `a.b(1).c(2)`, first to last. */
export function chainOf(node: Expr): Call[] {
  if (node.type === "member") return chainOf(node.object);
  return node.type === "call" ? [...chainOf(node.callee), node] : [];
}

export function callsIn(script: readonly Expr[]): Call[] {
  return walk(script).filter((node) => node.type === "call");
}

export function classesIn(script: readonly Expr[]): Class[] {
  return walk(script).filter((node) => node.type === "class");
}
