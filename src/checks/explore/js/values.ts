import type { Paths } from "../trace/routers.js";
import { force, is, lazy, member, type Native, UNKNOWN, type Value } from "../trace/values.js";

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

/** A variable of the environment that is not set. A default takes its place, but without one it is not known. */
export const UNSET: Value = lazy(() => undefined);

/** `undefined` only for what was left out, so that a setting which is `UNSET` is not taken to be absent. */
export function settled(value: Value): Value {
  return value === undefined ? undefined : (force(value) ?? UNKNOWN);
}

export function property(object: Value, key: string): Value {
  return settled(member(force(object), key));
}

/** A route's method or path. A spread that cannot be traced holds its schema and hooks, and is taken to leave these be. */
export function written(object: Value, key: string): Value {
  const bags = new Set([force(object)]);
  for (const one of bags) {
    if (!is(one, "bag")) continue;
    if (one.props.has(key)) return property(one, key);
    for (const behind of one.behind) bags.add(force(behind));
  }
  return property(object, key);
}

/** A package or an object, of which a rule models these members. */
export function standIn(members: Record<string, Value>, otherwise: Value, call?: Native["call"]): Native {
  return { kind: "native", call, get: (key) => (Object.hasOwn(members, key) ? members[key] : otherwise) };
}
