import type { Binding, Entry, Expr } from "../syntax/syntax.js";
import { MAX_ITEMS } from "./builtins.js";
import { type Bag, bag, either, force, is, lazy, member, type Scope, UNKNOWN, type Value } from "./values.js";

/** How traced code builds, takes apart and changes its lists, objects and variables. */
export function dataOperations(evaluate: (node: Expr, scope: Scope) => Value) {
  function list(parts: readonly Expr[], scope: Scope): Value[] {
    const items = parts.flatMap((part): Value[] => {
      if (part.type !== "spread") return [evaluate(part, scope)];
      const spread = force(evaluate(part.value, scope));
      return Array.isArray(spread) ? spread : [UNKNOWN];
    });
    return items.length > MAX_ITEMS ? [UNKNOWN] : items;
  }

  function fill(object: Bag, entries: readonly Entry[], scope: Scope): Bag {
    for (const entry of entries) {
      const key = entry.key && force(evaluate(entry.key, scope));
      const value = evaluate(entry.value, scope);
      if (typeof key === "string") object.props.set(key, value);
      // A spread overrides what stands before it.
      if (!entry.key) Object.assign(object, bag(), { behind: [value, { ...object }] });
    }
    return object;
  }

  function bind(bindings: readonly Binding[], source: Value, scope: Scope): Scope {
    for (const { name, path, fallback, isRest } of bindings) {
      let value = (isRest ? path.slice(0, -1) : path).reduce(pick, source);
      if (isRest) value = Array.isArray(value) ? value.slice(Number(path.at(-1))) : UNKNOWN;
      scope.names.set(name, fallback ? (force(value) ?? evaluate(fallback, scope)) : value);
    }
    return scope;
  }

  function assign(target: Expr, value: Value, scope: Scope): Value {
    if (target.type === "name") set(scope.owner(target.name).names, target.name, value);
    if (target.type !== "member") return value;
    const [object, key] = [target.object, target.key].map((part) => force(evaluate(part, scope)));
    const holder = is(object, "class") ? object.statics : object;
    if (is(holder, "bag") && typeof key === "string") set(holder.props, key, value);
    return value;
  }

  return { list, fill, bind, assign };
}

/** The assignment may lie on a branch, so a string that is set twice is no longer certain. */
function set(names: Map<string, Value>, name: string, value: Value): void {
  const old = names.get(name);
  const isUnsure = typeof old === "string" || typeof value === "string" || is(value, "unknown");
  names.set(name, isUnsure ? either(old, value) : value);
}

/** A property. The default export of a CommonJS module is the module itself. */
export function pick(object: Value, key: string): Value {
  if (key !== "default") return member(object, key);
  return lazy(() => {
    const module = force(object);
    return (is(module, "bag") && module.props.get(key)) || module;
  });
}
