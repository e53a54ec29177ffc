import type { SourceFile } from "../../../repo/cite.js";
import type { Call, Class, Fn } from "../syntax/syntax.js";

/** What an expression is known to be without running it. `undefined` is "not set", which lets a default apply. */
export type Value = undefined | string | Value[] | Unknown | Lazy | Bag | Closure | ClassValue | Foreign | Native;

interface Unknown {
  kind: "unknown";
}

/** Something of another file, which is not parsed until it is needed. */
interface Lazy {
  kind: "lazy";
  get(): Value;
}

/** An object. What it lacks is looked up in `behind`, first to last: spreads and re-exports. */
export interface Bag {
  kind: "bag";
  props: Map<string, Value>;
  behind: Value[];
}

export interface Closure {
  kind: "closure";
  code: Fn;
  scope: Scope;
  self?: Value;
}

export interface ClassValue {
  kind: "class";
  code: Class;
  scope: Scope;
  statics: Bag;
}

/** Whatever comes out of a package that no rule models. */
interface Foreign {
  kind: "foreign";
}

/** A value whose behaviour a rule supplies, such as a framework's router. */
export interface Native {
  kind: "native";
  get?(key: string): Value;
  call?(args: Value[], site: Site): Value;
}

export interface Site {
  file: SourceFile;
  call: Call;
  /** The arguments that were passed by name. */
  named?: Bag;
}

export const UNKNOWN: Unknown = { kind: "unknown" };
export const FOREIGN: Foreign = { kind: "foreign" };

type Tagged = Exclude<Value, undefined | string | Value[]>;

export function is<K extends Tagged["kind"]>(value: Value, kind: K): value is Extract<Tagged, { kind: K }> {
  return typeof value === "object" && !Array.isArray(value) && value.kind === kind;
}

export function bag(props: Iterable<[string, Value]> = []): Bag {
  return { kind: "bag", props: new Map(props), behind: [] };
}

export function native(call: Native["call"]): Native {
  return { kind: "native", call };
}

/** A value that depends on itself, as in a cycle of re-exports, is not set. */
export function lazy(get: () => Value): Lazy {
  let isBusy = false;
  return {
    kind: "lazy",
    get() {
      if (isBusy) return undefined;
      isBusy = true;
      try {
        return force(get());
      } finally {
        isBusy = false;
      }
    },
  };
}

export function force(value: Value): Value {
  return is(value, "lazy") ? value.get() : value;
}

export function member(object: Value, key: string, seen = new Set<Value>()): Value {
  if (is(object, "lazy")) return lazy(() => member(force(object), key));
  if (is(object, "foreign")) return FOREIGN;
  if (is(object, "native")) return object.get?.(key) ?? UNKNOWN;
  if (is(object, "class")) return member(object.statics, key) ?? UNKNOWN;
  if (Array.isArray(object)) return /^\d+$/.test(key) ? object[Number(key)] : UNKNOWN;
  if (!is(object, "bag")) return object === undefined ? undefined : UNKNOWN;
  if (object.props.has(key) || seen.has(object)) return object.props.get(key);
  seen.add(object);
  let found: Value;
  for (const source of object.behind) {
    const value = member(force(source), key, seen);
    if (value !== undefined && !isOpaque(value)) return either(found, value);
    found ??= value;
  }
  return found;
}

export function isOpaque(value: Value): boolean {
  return is(value, "unknown") || is(value, "foreign");
}

/** One of two values. A string must be certain, since it may become a path; of anything else the known one is kept. */
export function either(a: Value, b: Value): Value {
  if (a === undefined || b === undefined) return a ?? b;
  const [first, second] = [force(a), force(b)];
  if (first === second || first === undefined || second === undefined) return first ?? second;
  if (typeof first === "string" || typeof second === "string") return UNKNOWN;
  return isOpaque(first) ? second : first;
}

export class Scope {
  readonly names = new Map<string, Value>();
  /** What the enclosing function has returned so far, on any branch. */
  readonly result: { value: Value };
  /** On a file's own scope: what a name means that it does not declare. */
  undeclared?: (name: string) => Value;

  constructor(
    readonly file: SourceFile,
    readonly outer?: Scope,
    isFunction = false,
  ) {
    this.result = outer && !isFunction ? outer.result : { value: undefined };
  }

  /** The scope that declares `name`, or else the file's. */
  owner(name: string): Scope {
    return this.names.has(name) || !this.outer ? this : this.outer.owner(name);
  }

  withThis(self: Value): Scope {
    const scope = new Scope(this.file, this);
    scope.names.set("this", self);
    return scope;
  }

  get(name: string): Value {
    const owner = this.owner(name);
    const { names } = owner;
    return names.has(name) ? names.get(name) : (owner.undeclared?.(name) ?? UNKNOWN);
  }
}
