import type { Expr } from "../syntax/syntax.js";
import { type Code, enter, part } from "./code.js";

/** The code directly inside this code, each with the names that it can see. */
export function inside(code: Code): Code[] {
  const { node } = code;
  if (node.type === "function") return [enter(code, node.body, node.bindings)];
  return partsOf(node).map((one) => part(code, one));
}

function partsOf(node: Expr): Expr[] {
  switch (node.type) {
    case "object":
      return node.entries.map(({ value }) => value);
    case "class":
      return [...(node.decorators ?? []), ...[...node.members, ...node.statics].map(({ value }) => value)];
    case "element":
      return [...node.attributes.map(({ value }) => value), ...node.children];
    case "call":
      return [node.callee, ...node.args];
    case "member":
      return [node.object];
    case "loop":
      return [node.body];
    default:
      return "parts" in node ? node.parts : "value" in node && node.value ? [node.value] : [];
  }
}

/** All the code in a script, each before its parts. */
export function allIn(code: Code, all: Code[] = []): Code[] {
  all.push(code);
  for (const one of inside(code)) allIn(one, all);
  return all;
}
