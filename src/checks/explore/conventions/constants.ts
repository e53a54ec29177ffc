import { itemsOf, keyOf, literalOf } from "../syntax/read.js";
import { type Entry, type Expr, nameOf, OTHER } from "../syntax/syntax.js";

/** The names whose values are known at a place, as `nameOf` writes them. Route files and models need no more tracing. */
export type Constants = Map<string, Expr>;

const MAX_SIZE = 2000;
/** A list may hold another many times over, so none is gone through twice. */
const settled = new WeakSet<Expr>();

/** Puts known values in place of their names, and joins the strings that are then whole. */
export function settle(node: Expr, known: Constants): Expr {
  if (settled.has(node)) return node;
  const value = settleParts(node, known);
  if (value !== node && (node.type === "array" || node.type === "object")) settled.add(value);
  return value;
}

function settleParts(node: Expr, known: Constants): Expr {
  switch (node.type) {
    case "name":
    case "member":
      return known.get(nameOf(node)) ?? node;
    case "concat": {
      const parts = node.parts.map((part) => settle(part, known));
      if (parts.every(({ type }) => type === "array")) return list(parts.flatMap(itemsOf));
      const texts = parts.map((part) => (part.type === "concat" ? undefined : literalOf(part)));
      if (texts.includes(undefined)) return OTHER;
      const text = texts.join("");
      return text.length <= MAX_SIZE ? { type: "text", text } : OTHER;
    }
    case "array":
      return list(settleAll(node.parts, known));
    case "object":
      return { type: "object", entries: settleEntries(node.entries, known) };
    default:
      return node;
  }
}

function list(parts: Expr[]): Expr {
  return parts.length <= MAX_SIZE ? { type: "array", parts } : OTHER;
}

export function settleAll(nodes: readonly Expr[], known: Constants): Expr[] {
  return nodes.flatMap((node) => (node.type === "spread" ? itemsOf(settle(node.value, known)) : settle(node, known)));
}

export function settleEntries(entries: readonly Entry[], known: Constants): Entry[] {
  return entries
    .flatMap((entry): Entry[] => {
      const value = settle(entry.value, known);
      if (entry.key) return [{ ...entry, key: settle(entry.key, known), value }];
      return value.type === "object" ? value.entries : [];
    })
    .slice(0, MAX_SIZE);
}

export type Options = ReadonlyMap<string | undefined, Expr>;

export function optionsOf(node: Expr | undefined): Options {
  return new Map(node?.type === "object" ? node.entries.map((entry) => [keyOf(entry), entry.value]) : []);
}

/** The literal items of a list, or of one value. */
export function textsOf(node: Expr | undefined): string[] {
  return itemsOf(node).flatMap((item) => literalOf(item) ?? []);
}

/** What each round of a loop over a list or a hash is given. */
export function roundsOf(node: Expr): Expr[][] {
  if (node.type === "object") return node.entries.map(({ key = OTHER, value }) => [key, value]);
  return node.type === "array" ? node.parts.map((part) => [part]) : [[OTHER]];
}

/** A part of a path. `nil` and `null` are an empty one. */
export function segmentOf(node: Expr | undefined): string | undefined {
  return node?.type === "literal" && node.text === "null" ? "" : literalOf(node);
}
