import type { Expr } from "../syntax/syntax.js";
import type { Paths } from "../trace/routers.js";
import { force, member, type Native, type Value } from "../trace/values.js";

export const METHODS = ["get", "post", "put", "patch", "delete", "head", "options", "all"];

/** To the tracer these are unknown like any other literal. A rule that reads a flag tells them by identity. */
export const TRUE: Value = { kind: "unknown" };
export const FALSE: Value = { kind: "unknown" };

/** Each list is opened once, since traced code may put one inside itself. */
export function flatten(values: Value[], opened = new Set<Value>()): Value[] {
  if (opened.has(values)) return [];
  opened.add(values);
  return values.map(force).flatMap((value) => (Array.isArray(value) ? flatten(value, opened) : [value]));
}

/** A string or a list of strings, if every one is known. */
export function textsOf(value: Value): Paths {
  const texts = flatten([value]);
  return texts.every((text) => typeof text === "string") ? texts : undefined;
}

export function property(object: Value, key: string): Value {
  return force(member(force(object), key));
}

/** A package or an object, of which a rule models these members. */
export function standIn(members: Record<string, Value>, otherwise: Value, call?: Native["call"]): Native {
  return { kind: "native", call, get: (key) => (Object.hasOwn(members, key) ? members[key] : otherwise) };
}

/** A function that gives the value of `value`, since the tracer evaluates nothing but files and calls. */
export function thunk(value: Expr) {
  return { type: "function" as const, bindings: [], body: { type: "return" as const, value }, isArrow: true };
}
