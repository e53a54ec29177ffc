import type { SourceFile } from "../../../repo/cite.js";
import { finishes, MAX_TEXT } from "../budget.js";
import type { Call, Class, Entry, Expr, Fn } from "../syntax/syntax.js";
import { builtinMethod, globals } from "./builtins.js";
import { dataOperations, pick } from "./data.js";
import {
  type Bag,
  bag,
  type ClassValue,
  type Closure,
  either,
  FOREIGN,
  force,
  is,
  lazy,
  native,
  Scope,
  type Site,
  UNKNOWN,
  type Value,
} from "./values.js";

/** What a rule tells the tracer of the world outside a file. */
export interface Host {
  parse(file: SourceFile): Expr[];
  /** The project's file that an import names, or the value of a package. */
  resolve(importer: SourceFile, specifier: string): { file: SourceFile } | { value: Value };
  /** A name that a file uses and does not declare, such as one from another file of its package. */
  undeclared?(file: SourceFile, name: string): Value;
  /** The value of a number, `true`, `false` or `null`, which is otherwise unknown. */
  literal?(text: string): Value;
  /** What a class is, in a language whose classes do not work as JavaScript's do. */
  defineClass?(code: Class, scope: Scope): Value;
  /** What a property holds, given what was traced, where a rule knows more. */
  refine?(code: Expr, value: Value, scope: Scope): Value;
  /** A sum whose parts are not all strings. */
  add?(parts: Value[]): Value;
  /** A method of one of the language's own strings, lists or maps. */
  builtin?(self: Value, key: string): Value;
  /** Whether code that nothing was seen to call is beside the point, such as a request handler. */
  isBeside(code: Fn | Class): boolean;
  /** A method was called on something that could not be traced. */
  onUntraced(method: string, args: Value[], site: Site): void;
}

const MAX_STEPS = 5_000_000;
/** Keeps a deep tree of helpers from using up the steps. A call that is handed a path or a router is never cut. */
const MAX_CALLS_OF_ONE = 500;

/**
 * Follows values through a project's code without running any of it: both sides of each branch are taken, no function
 * re-enters itself, and whatever depends on the outside is unknown.
 */
export class Tracer {
  readonly #modules = new Map<string, Bag>();
  readonly #calls = new Map<Fn | Class, number>();
  readonly #active = new Set<Fn | Class>();
  readonly #uncalled = new Set<Closure | ClassValue>();
  readonly #data = dataOperations((node, scope) => this.#evaluate(node, scope));
  #steps = 0;

  constructor(readonly host: Host) {}

  /** Traces `files`, then the functions in `starts` that nothing was seen to call. Gives the files left unfinished. */
  trace(files: readonly SourceFile[], starts: readonly SourceFile[]): SourceFile[] {
    const unfinished = new Set<SourceFile>();
    const attempt = (file: SourceFile, work: () => void) => {
      if (!finishes(work)) unfinished.add(file);
    };
    for (const file of files) attempt(file, () => this.load(file));
    const roots = new Set(starts);
    const tried = new Map<Fn | Class, number>();
    for (const value of this.#uncalled) {
      // Each try may make new closures of the same code, so the count bounds the loop.
      const tries = tried.get(value.code) ?? 0;
      if (!roots.has(value.scope.file) || tries >= 50 || this.host.isBeside(value.code)) continue;
      tried.set(value.code, tries + 1);
      attempt(value.scope.file, () => this.#call(value, UNKNOWN));
    }
    return [...unfinished];
  }

  /** Calls a traced function for a rule, as a framework calls a plugin or the body of a group. */
  call(callee: Value, args: Value[], site?: Site): Value {
    return this.#call(callee, args, site && { file: site.file, call: site.call });
  }

  /** Calls a function with all the arguments of `site`, the named ones too. */
  forward(callee: Value, args: Value[], site: Site): Value {
    return this.#call(callee, args, site);
  }

  /** The value of code that a rule has picked out itself. */
  valueIn(node: Expr, scope: Scope): Value {
    return this.#evaluate(node, scope);
  }

  /** What a file exports. */
  load(file: SourceFile): Value {
    let module = this.#modules.get(file.path);
    if (!module) {
      const exports = bag();
      module = bag([["exports", exports]]);
      this.#modules.set(file.path, module);
      const scope = new Scope(file);
      scope.undeclared = (name) => this.host.undeclared?.(file, name);
      for (const [name, value] of globals()) scope.names.set(name, value);
      scope.names.set("module", module).set("exports", exports);
      this.#block(this.host.parse(file), scope);
    }
    return module.props.get("exports");
  }

  #block(statements: readonly Expr[], scope: Scope): Value {
    const isHoisted = (node: Expr) => node.type === "declare" && node.hoisted;
    for (const node of statements) if (isHoisted(node)) this.#evaluate(node, scope);
    for (const node of statements) if (!isHoisted(node)) this.#evaluate(node, scope);
    return UNKNOWN;
  }

  #evaluate(node: Expr, scope: Scope): Value {
    if (++this.#steps > MAX_STEPS) throw new RangeError("too many steps");
    const evaluate = (part: Expr) => this.#evaluate(part, scope);
    switch (node.type) {
      case "text":
        return node.text;
      case "literal":
        return this.host.literal?.(node.text) ?? UNKNOWN;
      case "name":
        return scope.get(node.name);
      case "concat": {
        const parts = node.parts.map((part) => force(evaluate(part)));
        const text = parts.every((part) => typeof part === "string") ? parts.join("") : undefined;
        if (text === undefined && this.host.add) return this.host.add(parts);
        return text !== undefined && text.length <= MAX_TEXT ? text : UNKNOWN;
      }
      case "either":
        node.tests.forEach(evaluate);
        return node.parts.map(evaluate).reduce(either);
      case "array":
        return this.#data.list(node.parts, scope);
      case "block":
        return this.#block(node.parts, new Scope(scope.file, scope));
      case "object":
        return this.#data.fill(bag(), node.entries, scope);
      case "member": {
        const [object, key] = [evaluate(node.object), force(evaluate(node.key))];
        const value = typeof key === "string" ? pick(object, key) : UNKNOWN;
        return this.host.refine ? this.host.refine(node, value, scope) : value;
      }
      case "call":
        return this.#callSite(node, scope);
      case "function":
        return this.#decorate(this.#defer({ kind: "closure", code: node, scope }), node, scope);
      case "element":
        [...node.attributes.map(({ value }) => value), ...node.children].forEach(evaluate);
        break;
      case "class": {
        if (this.host.defineClass) return this.host.defineClass(node, scope);
        const value: ClassValue = { kind: "class", code: node, scope, statics: bag() };
        this.#data.fill(value.statics, node.statics, scope.withThis(value));
        return this.#defer(value);
      }
      case "import": {
        const target = this.host.resolve(scope.file, node.from);
        return "file" in target ? lazy(() => this.load(target.file)) : target.value;
      }
      case "declare":
        this.#data.bind(node.bindings, node.value && evaluate(node.value), scope);
        break;
      case "assign":
        return this.#data.assign(node.target, evaluate(node.value), scope);
      case "export": {
        const exports = scope.get("exports");
        const value = node.value.type === "name" ? lazy(() => evaluate(node.value)) : evaluate(node.value);
        if (is(exports, "bag")) node.name === "*" ? exports.behind.push(value) : exports.props.set(node.name, value);
        break;
      }
      case "return":
        scope.result.value = either(scope.result.value, evaluate(node.value));
        break;
      case "loop": {
        const items = force(evaluate(node.over));
        for (const item of Array.isArray(items) ? [...items] : [UNKNOWN]) {
          this.#evaluate(node.body, this.#data.bind(node.bindings, item, new Scope(scope.file, scope)));
        }
        break;
      }
      case "other":
        node.parts.forEach(evaluate);
    }
    return UNKNOWN;
  }

  #defer(value: Closure | ClassValue): Value {
    this.#uncalled.add(value);
    return value;
  }

  /** Only a rule's own decorators are applied. Any other is taken to leave the function as it is. */
  #decorate(value: Value, { decorators = [] }: Fn, scope: Scope): Value {
    for (const call of decorators) {
      const decorator = force(this.#evaluate(call, scope));
      if (is(decorator, "native")) decorator.call?.([value], { file: scope.file, call });
    }
    return value;
  }

  #callSite(call: Call, scope: Scope): Value {
    const site = { file: scope.file, call, named: call.named && this.#data.fill(bag(), call.named, scope) };
    if (call.callee.type !== "member") {
      const callee = this.#evaluate(call.callee, scope);
      const self = call.isNew ? bag() : undefined;
      const result = this.#call(callee, this.#data.list(call.args, scope), site, self);
      return result ?? self;
    }
    const [self, key] = [call.callee.object, call.callee.key].map((part) => force(this.#evaluate(part, scope)));
    const args = this.#data.list(call.args, scope);
    if (typeof key !== "string") {
      const callee = is(self, "native") ? self.get?.("") : this.host.refine?.(call.callee, UNKNOWN, scope);
      return this.#call(callee, args, site);
    }
    if (self === undefined || is(self, "unknown")) this.host.onUntraced(key, args, site);
    const builtin = builtinMethod(self, key, (callee, values) => this.#call(callee, values, site));
    return this.#call(builtin ?? this.host.builtin?.(self, key) ?? pick(self, key), args, site, self);
  }

  #call(target: Value, args: Value, site?: Site, self?: Value): Value {
    const callee = force(target);
    if (is(callee, "foreign")) return FOREIGN;
    if (is(callee, "native")) return site && Array.isArray(args) && callee.call ? callee.call(args, site) : UNKNOWN;
    if (is(callee, "class")) return this.#construct(callee, args, bag());
    if (!is(callee, "closure")) return UNKNOWN;
    return this.#enter(callee, args, () => {
      const scope = new Scope(callee.scope.file, callee.scope, true);
      if (!callee.code.isArrow) scope.names.set("this", callee.self ?? self ?? UNKNOWN);
      this.#data.bind(callee.code.bindings, args, scope);
      for (const [name, value] of site?.named?.props ?? []) if (scope.names.has(name)) scope.names.set(name, value);
      for (const { name, path } of callee.code.bindings) if (path[0] === "**") scope.names.set(name, site?.named);
      this.#evaluate(callee.code.body, scope);
      return scope.result.value;
    });
  }

  #construct(type: ClassValue, args: Value, self: Bag): Value {
    return this.#enter(type, args, () => {
      const scope = type.scope.withThis(self);
      const { parent, members } = type.code;
      const isMethod = ({ value }: Entry) => value.type === "function" && !value.isArrow;
      const methods = this.#data.fill(bag(), members.filter(isMethod), scope).props;
      for (const [name, method] of methods) {
        if (is(method, "closure")) method.self = self;
        // A subclass gets here first, and its methods win.
        if (!self.props.has(name)) self.props.set(name, method);
      }
      const base = parent && force(this.#evaluate(parent, scope));
      const start = (values: Value) => {
        if (is(base, "class")) this.#construct(base, values, self);
        else if (parent) self.behind.push(UNKNOWN);
        return this.#data.fill(
          self,
          members.filter((one) => !isMethod(one)),
          scope,
        );
      };
      scope.names.set("super", native(start));
      if (!parent || !methods.has("constructor")) start(args);
      this.#call(methods.get("constructor"), args);
      return self;
    });
  }

  #enter(value: Closure | ClassValue, args: Value, body: () => Value): Value {
    const calls = this.#calls.get(value.code) ?? 0;
    this.#uncalled.delete(value);
    const matters = (arg: Value) => is(arg, "native") || (typeof arg === "string" && arg.startsWith("/"));
    const isCut = calls >= MAX_CALLS_OF_ONE && !(Array.isArray(args) && args.some(matters));
    if (isCut || this.#active.has(value.code)) return UNKNOWN;
    this.#calls.set(value.code, calls + 1);
    this.#active.add(value.code);
    try {
      return body();
    } finally {
      this.#active.delete(value.code);
    }
  }
}
