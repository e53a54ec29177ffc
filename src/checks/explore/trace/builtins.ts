import { bag, force, is, isOpaque, native, UNKNOWN, type Value } from "./values.js";

/** Longer lists are unknown, so that code which doubles one cannot fill the memory. */
export const MAX_ITEMS = 5000;

function entriesOf(pick: (key: string, value: Value) => Value): Value {
  return native(([first]) => {
    const object = force(first);
    return is(object, "bag") ? [...object.props].map(([key, value]) => pick(key, value)) : UNKNOWN;
  });
}

/** The few globals that code uses to wire an app together. */
export function globals(): [string, Value][] {
  const object = bag([
    ["freeze", native(([first]) => first)],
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
