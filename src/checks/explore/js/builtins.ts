import { force, native, UNKNOWN, type Value } from "../trace/values.js";
import { FALSE, TRUE, textsOf } from "./values.js";

/** The methods of strings and lists with which code puts a path together. */

const MAX_TEXT = 200;
const patterns = new WeakMap<object, RegExp>();

export function literal(text: string): Value {
  if (text === "true" || text === "false") return text === "true" ? TRUE : FALSE;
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

export function builtin(self: Value, key: string): Value {
  if (Array.isArray(self) && key === "join") {
    return native(([given]) => {
      const [glue, parts] = [force(given) ?? ",", self.map(force)];
      const text = typeof glue === "string" && parts.every((part) => typeof part === "string") && parts.join(glue);
      return text !== false && text.length <= MAX_TEXT ? text : UNKNOWN;
    });
  }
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
