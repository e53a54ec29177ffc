import { decoratorOf, keyOf } from "../syntax/read.js";
import type { Class, Entry, Expr, Fn } from "../syntax/syntax.js";
import type { Tracer } from "../trace/tracer.js";
import { bag, force, is, lazy, type Native, native, Scope, type Site, UNKNOWN, type Value } from "../trace/values.js";
import { type Outside, outsideOf } from "./outside.js";

/** What a class needs of the program that it is in. */
interface World {
  readonly tracer: Tracer;
  /** An attribute that a class gets from a base in a package. */
  inherited(base: Outside, key: string, of: Value): Value;
  /** Makes `instance` stand for what a base in a package constructs. */
  adopt(instance: Value, base: Outside, args: Value[], site: Site): Value;
}

export interface Member extends Entry {
  readonly name: string;
  readonly owner: PyClass;
}

const MAX_BASES = 100;

/** A class of the project. Its attributes are worked out only when they are asked for. */
export class PyClass implements Native {
  readonly kind = "native";
  readonly own = new Map<string, Member>();
  /** The scope of its body. */
  readonly inner: Scope;
  isConstructed = false;
  #order?: (PyClass | Outside)[];
  #members?: Member[];

  constructor(
    readonly code: Class,
    readonly scope: Scope,
    readonly world: World,
  ) {
    this.inner = new Scope(scope.file, scope);
    for (const entry of code.members) {
      const name = keyOf(entry) ?? "";
      this.own.set(name, { ...entry, name, owner: this });
      // In `prefix = prefix` the right side is the module's.
      const at = entry.value.type === "name" && entry.value.name === name ? scope : this.inner;
      let value: Value;
      const get = () => (value ??= world.tracer.valueIn(entry.value, at));
      if (entry.value.type !== "function") this.inner.names.set(name, lazy(get));
    }
  }

  get bases(): Value[] {
    const { parent, mixins = [] } = this.code;
    // `Base[T]` is `Base`.
    const plain = (node: Expr) => (node.type === "member" && node.key.type !== "text" ? node.object : node);
    return (parent ? [parent, ...mixins] : []).map((node) => force(this.world.tracer.valueIn(plain(node), this.scope)));
  }

  /** Itself and its ancestors, in the order in which Python searches them. */
  get order(): (PyClass | Outside)[] {
    if (this.#order) return this.#order;
    // Set first, so that a class that inherits from itself ends here.
    this.#order = [];
    const all = this.bases.flatMap((base) => (base instanceof PyClass ? base.order : (outsideOf(base) ?? [])));
    this.#order = [this, ...all.filter((one, index) => all.lastIndexOf(one) === index)].slice(0, MAX_BASES);
    return this.#order;
  }

  get lineage(): PyClass[] {
    return this.order.filter((one) => one instanceof PyClass);
  }

  /** Its ancestors from packages. */
  get outsiders(): Outside[] {
    return this.order.flatMap((one) =>
      one instanceof PyClass || /^(?:builtins|typing|abc)\./.test(one.path) ? [] : one,
    );
  }

  /** Inherited members first, each as the nearest class has it. */
  get members(): Member[] {
    this.#members ??= [...new Map(this.lineage.toReversed().flatMap(({ own }) => [...own])).values()];
    return this.#members;
  }

  find(name: string): Member | undefined {
    return this.lineage.find(({ own }) => own.has(name))?.own.get(name);
  }

  /** An attribute that the project's own code sets. */
  attribute(name: string): Value {
    return force(this.find(name)?.owner.inner.names.get(name));
  }

  get(key: string, self: Value = this): Value {
    const found = this.find(key);
    if (found?.value.type === "function") return found.owner.#method(found.value, self);
    const [base] = this.outsiders;
    return found ? this.attribute(key) : base && this.world.inherited(base, key, self);
  }

  call(args: Value[], site: Site): Value {
    for (const one of this.lineage) one.isConstructed = true;
    const start = this.find("__init__");
    const instance = bag(start ? [] : site.named?.props);
    instance.behind.push({ kind: "native", get: (key) => this.get(key, instance) });
    const [base] = this.outsiders;
    if (base) this.world.adopt(instance, base, start ? [] : args, site);
    if (start) this.world.tracer.forward(this.get("__init__", instance), args, site);
    return instance;
  }

  #method(code: Fn, self: Value): Value {
    const scope = new Scope(this.scope.file, this.scope);
    const parent: Native = { kind: "native", get: (key) => this.#above(key, self) };
    scope.names.set(
      "super",
      native(() => parent),
    );
    const closure: Value = { kind: "closure", code, scope, self };
    const isProperty = decoratorOf(code, "property") ?? decoratorOf(code, "cached_property");
    return isProperty ? this.world.tracer.call(closure, []) : closure;
  }

  #above(key: string, self: Value): Value {
    const owner = this.lineage.slice(1).find(({ own }) => own.has(key));
    const [base] = this.outsiders;
    if (owner || !base) return owner?.get(key, self);
    if (key !== "__init__" || !is(self, "bag")) return UNKNOWN;
    return native((args, site) => this.world.adopt(self, base, args, site));
  }
}

export function classOf(value: Value): PyClass | undefined {
  const forced = force(value);
  return forced instanceof PyClass ? forced : undefined;
}
