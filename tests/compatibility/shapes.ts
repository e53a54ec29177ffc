import { API, SymbolFlags, TypeFlags } from "typescript/sync";
import * as z from "zod";
import { LogEvent } from "../../src/log/event.js";
import { Result } from "../../src/swarm/result.js";

/** What a user gives may come to take more. What a user gets may come to hold more. */
type Side = "input" | "output";

const jsonSchemaOf = (schema, io: Side) => {
  const { $schema: _, ...own } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return own;
};

/** These recur, so each is listed once and named elsewhere. */
export const SHARED = { Result, LogEvent };
const NAMES = new Map(Object.entries(SHARED).map(([name, it]) => [JSON.stringify(jsonSchemaOf(it, "output")), name]));

/** A zod schema as `[path, type]` pairs. */
export function keysOf(schema, side: Side, { isShared = false } = {}) {
  return flatten(jsonSchemaOf(schema, side), "", side, isShared);
}

/**
 * A break must change a pair, since only pairs are compared. So an input object names the keys that it needs, and an
 * output has `?` on a key that may be absent and all its types in one.
 */
function flatten(node, path: string, side: Side, isShared = false): [string, string][] {
  const name = node.title ?? (isShared || side === "input" ? undefined : NAMES.get(JSON.stringify(node)));
  if (name) return [[path, name]];
  const choices = node.anyOf ?? node.oneOf ?? (Array.isArray(node.type) && node.type.map((type) => ({ type })));
  if (choices) {
    const pairs = choices.flatMap((choice) => flatten(choice, path, side));
    const isOwnType = ([at, type]) => side === "output" && at === path && !/^["\d]/.test(type);
    const types = [...new Set(pairs.filter(isOwnType).map(([, type]) => type))].sort().join(" or ");
    return [...(types ? [[path, types]] : []), ...pairs.filter((pair) => !isOwnType(pair))];
  }
  const values = node.enum ?? ("const" in node ? [node.const] : undefined);
  if (values) return values.map((value) => [path, JSON.stringify(value)]);
  if (node.type === "array") return [[path, "array"], ...flatten(node.items ?? {}, `${path}[]`, side)];
  if (node.type === "function") {
    const other = side === "input" ? "output" : "input";
    const needs = node.parameters.filter(({ isOptional }) => !isOptional).length;
    return [
      [path, `function of ${needs}`],
      ...node.parameters.flatMap(({ shape }, i) => flatten(shape(other), `${path}(${i + 1})`, other)),
      ...flatten(node.result, `${path}()`, side),
    ];
  }
  if (node.type === "promise") return [[path, "promise"], ...flatten(node.of, `${path}.awaited`, side)];
  if (node.type !== "object") return [[path, node.type ?? "any"]];

  const { properties = {}, required = [], additionalProperties: rest } = node;
  const within = (key) => (path ? `${path}.${key}` : key);
  const mark = (key) => (side === "output" && !required.includes(key) ? "?" : "");
  return [
    [path, side === "input" && required.length > 0 ? `object with ${required.toSorted().join(", ")}` : "object"],
    ...Object.entries(properties).flatMap(([key, inner]) => flatten(inner, within(key + mark(key)), side)),
    ...(rest && Object.keys(rest).length > 0 ? flatten(rest, within("*"), side) : []),
  ];
}

/** The exports of a TypeScript module as `[path, type]` pairs. `f(1)` is a first parameter and `f()` a result. */
export function exportsOf(file: string, root: string): [string, string][] {
  const api = new API({ cwd: root });
  try {
    const { checker } = api
      .createSnapshot({ openProjects: [`${root}/tsconfig.lib.json`] })
      .getConfiguredProject(`${root}/tsconfig.lib.json`);
    const all = checker.getExportsOfModule(checker.getSymbolOfSourceFile(file)).map((symbol) => {
      const target = symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const isFunction = Boolean(target.flags & SymbolFlags.Function);
      const type = isFunction ? checker.getTypeOfSymbol(target) : checker.getDeclaredTypeOfSymbol(target);
      return { name: symbol.name, type, isFunction };
    });
    const named = new Map(all.map(({ name, type }) => [type.id, name]));
    // Each named type is listed once, on the side where a function first uses it.
    const sides = new Map(all.filter(({ isFunction }) => isFunction).map(({ name }) => [name, "output"]));

    const shapeOf = (type, side: Side, isDefinition = false) => {
      const title = named.get(type.id);
      if (title && !isDefinition) {
        if (!sides.has(title)) sides.set(title, side);
        return { title };
      }
      const inner = (one) => shapeOf(one, side);
      if (type.flags & TypeFlags.BooleanLike) return { type: "boolean" };
      if (type.isUnionType()) {
        const present = type.getTypes().filter((one) => !(one.flags & TypeFlags.Undefined));
        return present.length === 1 ? inner(present[0]) : { anyOf: present.map(inner) };
      }
      if (type.isLiteralType()) return { const: type.value };
      if (type.isIntrinsicType()) return { type: checker.typeToString(type) };
      if (checker.isArrayType(type)) return { type: "array", items: inner(checker.getTypeArguments(type)[0]) };
      const kind = type.getSymbol()?.name;
      if (kind === "Promise") return { type: "promise", of: inner(checker.getTypeArguments(type)[0]) };
      if (["AbortSignal", "Date", "Iterable", "ReadonlyMap"].includes(kind))
        return { type: checker.typeToString(type) };
      const [signature] = type.getCallSignatures();
      if (signature) {
        const parameters = signature.getParameters().map((symbol) => ({
          isOptional: checker.isOptionalParameter(symbol.valueDeclaration.resolve()),
          shape: (other) => shapeOf(checker.getTypeOfSymbol(symbol), other),
        }));
        return { type: "function", parameters, result: inner(signature.getReturnType()) };
      }
      const members = type.getProperties();
      const rest = type.getStringIndexType();
      return {
        type: "object",
        properties: Object.fromEntries(members.map((it) => [it.name, inner(checker.getTypeOfSymbol(it))])),
        required: members.filter(({ flags }) => !(flags & SymbolFlags.Optional)).map(({ name }) => name),
        additionalProperties: rest && inner(rest),
      };
    };

    const pairs = [];
    const left = new Map(all.map((it) => [it.name, it.type]));
    while (left.size > 0) {
      const name = [...sides.keys()].find((it) => left.has(it)) ?? [...left.keys()][0];
      const side = sides.get(name) ?? "output";
      pairs.push(...flatten(shapeOf(left.get(name), side, true), name, side));
      left.delete(name);
    }
    return pairs;
  } finally {
    api.close();
  }
}
