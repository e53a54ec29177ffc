import { force, isOpaque, member, type Native, type Site, UNKNOWN, type Value } from "../trace/values.js";

/** Something from a package. Nothing is known of it but how the code came by it, which is all that a rule needs. */
export interface Outside extends Native {
  /** As in `django.urls.path`, or `flask.Flask().route`. */
  readonly path: string;
  /** The object or the project's class that it is an attribute of, and by which keys, as in `registry.extend`. */
  readonly of?: Value;
  readonly keys: string;
  /** Set on the result of a call. */
  readonly made?: Made;
}

/** A call of something from a package. */
export interface Made {
  readonly path: string;
  /** The last word of `path`. */
  readonly word: string;
  readonly of?: Value;
  readonly keys: string;
  readonly args: Value[];
  readonly site: Site;
  /** What its result was applied to, as a decorator is. */
  readonly targets: Value[];
}

/** `None`, which to the tracer is one more unknown. */
export const NONE: Value = { kind: "unknown" };

export function outsideOf(value: Value): Outside | undefined {
  const forced = force(value);
  return typeof forced === "object" && "path" in forced ? (forced as Outside) : undefined;
}

export function wordOf(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1);
}

/** An argument by name or position. `None` counts as not given, and one that is given is never `undefined`. */
export function argOf({ args, site }: Pick<Made, "args" | "site">, name: string, index = -1): Value {
  const isPositional = index >= 0 && index < args.length;
  if (isPositional || site.named?.props.has(name)) {
    const given = force(isPositional ? args[index] : site.named?.props.get(name));
    return given === NONE ? undefined : (given ?? UNKNOWN);
  }
  // `**options` that cannot be traced are mostly documentation and dependencies, so they leave no doubt.
  const spread = force(member(site.named, name));
  return isOpaque(spread) || outsideOf(spread) ? undefined : spread;
}

/** A list of strings, if all of it is known. */
export function stringsOf(value: Value): string[] | undefined {
  const list = force(value);
  const items = Array.isArray(list) ? list.map(force) : undefined;
  return items?.every((item) => typeof item === "string") ? items : undefined;
}
