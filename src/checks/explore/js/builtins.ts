import { MAX_ITEMS } from "../trace/builtins.js";
import type { Tracer } from "../trace/tracer.js";
import { force, is, native, UNKNOWN, type Value } from "../trace/values.js";
import { FALSE, TRUE, textsOf } from "./values.js";

/** The literals and methods with which code puts its paths and its lists of routes together. */

const MAX_TEXT = 200;
const patterns = new WeakMap<object, RegExp>();
const numbers = new WeakMap<object, string>();

export function literal(text: string): Value {
  if (text === "true" || text === "false") return text === "true" ? TRUE : FALSE;
  if (/^\d{1,3}$/.test(text)) {
    const value: Value = { kind: "unknown" };
    numbers.set(value, text);
    return value;
  }
  const [, source, flags] = /^\/(.{1,24})\/([gi]{0,2})$/.exec(text) ?? [];
  // Only a short pattern that repeats at most one thing, and no group, is run: it cannot blow up.
  if (source === undefined || /[*+].*[*+]|\)[*+]|\{|\\[1-9k]/.test(source)) return undefined;
  try {
    const value: Value = { kind: "unknown" };
    patterns.set(value, new RegExp(source, flags));
    return value;
  } catch {
    return undefined;
  }
}

/** Text with a number in it, as in `/v${1}`. */
export function add(parts: Value[]): Value {
  const texts = parts.map((part) => (typeof part === "object" ? numbers.get(part) : part));
  const isText = parts.some((part) => typeof part === "string") && !texts.includes(undefined);
  return isText && texts.join("").length <= MAX_TEXT ? texts.join("") : UNKNOWN;
}

function listMethod(self: Value[], key: string, tracer: Tracer): Value {
  const flat = (items: Value[]) => {
    const parts = items.map(force).map((item) => (Array.isArray(item) ? item : [item]));
    return parts.reduce((sum, { length }) => sum + length, 0) > MAX_ITEMS ? UNKNOWN : parts.flat(1);
  };
  if (key === "concat") return native((more) => flat([self, ...more]));
  if (key === "flat") return native(() => flat(self));
  if (key === "reduce")
    return native(([step, start = UNKNOWN], site) =>
      self.reduce((sum: Value, item) => tracer.call(step, [sum, item, UNKNOWN], site), start),
    );
  if (key !== "join") return undefined;
  return native(([given]) => {
    const [glue, parts] = [force(given) ?? ",", self.map(force)];
    const text = typeof glue === "string" && parts.every((part) => typeof part === "string") && parts.join(glue);
    return text !== false && text.length <= MAX_TEXT ? text : UNKNOWN;
  });
}

export function builtin(self: Value, key: string, tracer: Tracer): Value {
  if (Array.isArray(self)) return listMethod(self, key, tracer);
  if (is(self, "closure") && key === "bind")
    return native(([owner, ...given]) => (given.length > 0 ? UNKNOWN : { ...self, self: owner }));
  if (typeof self !== "string" || self.length > MAX_TEXT) return undefined;
  if (key === "trim" || key === "toString") return native(() => self.trim());
  if (key === "toUpperCase") return native(() => self.toUpperCase());
  if (key !== "replace" && key !== "split") return undefined;
  return native(([first, second]) => {
    const given = force(first);
    const sought = typeof given === "object" ? patterns.get(given) : given;
    if (sought === undefined) return UNKNOWN;
    if (key === "split") return self.split(sought);
    const [replacement] = textsOf(second) ?? [];
    return replacement === undefined || replacement.length > MAX_TEXT ? UNKNOWN : self.replace(sought, replacement);
  });
}
