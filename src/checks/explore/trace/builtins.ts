import { type Bag, bag, force, is, isOpaque, member, native, UNKNOWN, type Value } from "./values.js";

/** Longer lists are unknown, so that code which doubles one cannot fill the memory. */
export const MAX_ITEMS = 5000;

function entriesOf(pick: (key: string, value: Value) => Value): Value {
  return native(([first]) => {
    const object = force(first);
    return is(object, "bag") ? keysOf(object).map((key) => pick(key, member(object, key))) : UNKNOWN;
  });
}

/** With those that come by spreads and re-exports. */
function keysOf(object: Bag): string[] {
  const parts = new Set([object]);
  for (const { behind } of parts) for (const one of behind.map(force)) if (is(one, "bag")) parts.add(one);
  return [...new Set([...parts].flatMap(({ props }) => [...props.keys()]))];
}

function assign([first, ...sources]: Value[]): Value {
  const target = force(first);
  if (!is(target, "bag")) return target ?? UNKNOWN;
  for (const source of sources.map(force)) {
    if (is(source, "bag")) for (const [key, value] of source.props) target.props.set(key, value);
    if (is(source, "bag") && source.behind.length === 0) continue;
    // As with a spread, what cannot be copied name by name overrides what stands before it.
    if (is(source, "bag")) Object.assign(target, bag(), { behind: [source, { ...target }] });
    else if (target.behind.length < MAX_ITEMS) target.behind.unshift(source);
  }
  return target;
}

/** The few globals that code uses to wire an app together. */
export function globals(): [string, Value][] {
  const object = bag([
    ["freeze", native(([first]) => first)],
    ["assign", native(assign)],
    ["keys", entriesOf((key) => key)],
    ["values", entriesOf((_key, value) => value)],
    ["entries", entriesOf((key, value) => [key, value])],
  ]);
  return [["Object", object]];
}

/** A method of an array or string, or `then`, since a promise stands for its value here. */
export function builtinMethod(self: Value, key: string, call: (callee: Value, args: Value[]) => Value): Value {
  if (key === "then" && !isOpaque(self)) return native(([callback]) => call(callback, [self]));
  if (typeof self === "string" && key === "toLowerCase") return native(() => self.toLowerCase());
  if (!Array.isArray(self)) return undefined;
  if (key === "forEach" || key === "map")
    return native(([callback]) => self.map((item) => call(callback, [item, UNKNOWN])));
  if (key !== "push") return undefined;
  return native((items) => {
    self.push(...(self.length < MAX_ITEMS ? items : []));
    return UNKNOWN;
  });
}
