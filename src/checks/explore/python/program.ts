import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { callsIn, lastName } from "../syntax/read.js";
import { type Class, type Expr, type Fn, walk } from "../syntax/syntax.js";
import { Tracer } from "../trace/tracer.js";
import { bag, force, is, lazy, member, type Scope, type Site, UNKNOWN, type Value } from "../trace/values.js";
import { addLists, builtinMethod, knownResult } from "./builtins.js";
import { PyClass } from "./classes.js";
import { createModules, type Modules } from "./modules.js";
import { type Made, type Outside, outsideOf, wordOf } from "./outside.js";
import { refineSetting, withEmptyPrefixes } from "./settings.js";

const MAX_PATH = 200;
const MAX_MADE = 200_000;
const MIGRATION = /(?:^|\/)(?:migrations?|alembic)\//;

/** The Python files that pass `test`, or none if no file imports one of `packages`. */
export function pythonFiles(survey: Survey, packages: string, test: RegExp): SourceFile[] {
  const files = survey.files(/\.py$/).filter(({ path }) => !MIGRATION.test(path));
  const imports = new RegExp(`^[ \\t]{0,40}(?:from|import) (?:${packages})\\b`, "m");
  return files.some(({ text }) => imports.test(text)) ? files.filter(({ text }) => test.test(text)) : [];
}

/** Traces Python code, and keeps its classes and every call that it makes to a package, for a rule to read afterwards. */
export class Program {
  readonly made: Made[] = [];
  readonly classes: PyClass[] = [];
  /** Methods that were called on something that could not be traced. */
  readonly untraced: Made[] = [];
  readonly unfinished = new Set<SourceFile>();
  readonly tracer: Tracer;
  readonly #modules: Modules;
  readonly #adopted = new Map<Value, Made>();
  readonly #stars = new Map<string, string[]>();
  readonly #values = new Map<string, Value>();
  #wiring = /^$/;
  #routes = /^$/;

  constructor(
    readonly survey: Survey,
    readonly parse: Parse,
  ) {
    this.#modules = createModules(survey.paths);
    this.tracer = new Tracer({
      parse: (file) => this.#withExports(file),
      resolve: (importer, specifier) => ({ value: this.imported(importer, specifier) }),
      undeclared: (file, name) => this.#starred(file, name, true) ?? this.#package(`builtins.${name}`),
      defineClass: (code, scope) => this.#define(code, scope),
      refine: (code, value, file) => refineSetting(this, code, value, file),
      add: addLists,
      builtin: builtinMethod,
      isBeside: (code) => !this.#wires(code),
      onUntraced: (word, args, site) => this.untraced.push({ path: "", word, keys: word, args, site, targets: [] }),
    });
  }

  /**
   * Runs the files, and then code that nothing was seen to call, such as an app factory, if it makes a call that
   * `wiring` names or uses a decorator that `routes` names.
   */
  run(files: readonly SourceFile[], wiring?: RegExp, routes = wiring): this {
    for (const file of files) this.attempt(file, () => this.tracer.load(file));
    if (!wiring || !routes) return this;
    [this.#wiring, this.#routes] = [wiring, routes];
    for (const file of files) this.attempt(file, () => this.#callFactories(file));
    for (const type of this.classes.filter(({ scope }) => files.includes(scope.file))) {
      this.attempt(type.scope.file, () => this.#construct(type));
    }
    for (const file of this.tracer.trace([], files)) this.unfinished.add(file);
    return this;
  }

  attempt(file: SourceFile, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.unfinished.add(file);
      this.survey.repo.skip(file.path, "partly read: too involved to trace");
    }
  }

  /** The call that made a value, also where the project has subclassed what it calls. */
  madeOf(value: Value): Made | undefined {
    const forced = force(value);
    return outsideOf(forced)?.made ?? this.#adopted.get(forced);
  }

  imported(importer: SourceFile, specifier: string): Value {
    const module = this.#modules.find(importer.path, specifier);
    return module ? this.#module(module) : specifier.startsWith(".") ? UNKNOWN : this.#package(specifier);
  }

  inherited(base: Outside, key: string, of: Value): Value {
    return this.#outside(`${base.path}.${key}`, of, key);
  }

  adopt(instance: Value, { path }: Outside, args: Value[], site: Site): Value {
    const made = this.#adopted.get(instance);
    // `super().__init__(**kwargs)` passes on what the subclass was given.
    const named = { ...bag(site.named?.props), behind: [site.named, made?.site.named] };
    const next = { path, word: wordOf(path), keys: "", args, site: { ...site, named }, targets: [] };
    if (made) Object.assign(made, next);
    else this.#adopted.set(instance, this.#keep(next));
    return UNKNOWN;
  }

  #keep(made: Made): Made {
    if (this.made.push(made) > MAX_MADE) throw new RangeError("too many calls");
    return made;
  }

  #wires(code: Fn | Class): boolean {
    return walk(code.type === "function" ? [code.body] : []).some((node) => {
      if (node.type === "call") return this.#wiring.test(lastName(node));
      return "decorators" in node && node.decorators?.some((call) => this.#routes.test(lastName(call)));
    });
  }

  /** Called without arguments, as a server calls them, so that their defaults apply. */
  #callFactories(file: SourceFile): void {
    for (const value of topLevel(this.parse(file)).flatMap(namesOf)) {
      const closure = value.isFunction ? force(member(this.tracer.load(file), value.name)) : undefined;
      if (!is(closure, "closure") || !this.#wires(closure.code)) continue;
      const calls = new Set(callsIn([closure.code.body]));
      const isCalled = [...this.made, ...this.untraced].some(({ site }) => calls.has(site.call));
      const isFactory = [...calls].some((call) => /^[A-Z]/.test(lastName(call)) && this.#wiring.test(lastName(call)));
      const args = closure.code.bindings.map(({ fallback }) => (fallback ? undefined : UNKNOWN));
      if (isFactory && !isCalled) this.tracer.call(closure, args);
    }
  }

  #construct(type: PyClass): void {
    const methods = [...type.own.values()].filter(({ value }) => value.type === "function" && this.#wires(value));
    const [call] = callsIn(methods.map(({ value }) => value));
    if (type.isConstructed || !call) return;
    const unknown = Array<Value>(10).fill(UNKNOWN);
    const instance = type.call(unknown, { file: type.scope.file, call });
    for (const { name, value } of methods) {
      const calls = new Set(callsIn([value]));
      if (!this.made.some(({ site }) => calls.has(site.call))) this.tracer.call(member(instance, name), unknown);
    }
  }

  #define(code: Class, scope: Scope): Value {
    const type = new PyClass(code, scope, this);
    if (this.classes.push(type) > MAX_MADE) throw new RangeError("too many classes");
    for (const call of code.decorators ?? []) {
      this.madeOf(this.tracer.valueIn(call, scope))?.targets.push(type);
    }
    for (const { value } of code.members) {
      const routes =
        value.type === "function" ? value.decorators?.filter(({ callee }) => callee.type === "member") : [];
      for (const call of routes ?? []) this.tracer.valueIn(call, type.inner);
    }
    return type;
  }

  #package(path: string): Value {
    const value = this.#values.get(`.${path}`) ?? this.#outside(path);
    this.#values.set(`.${path}`, value);
    return value;
  }

  #outside(whole: string, of?: Value, keys = "", made?: Made): Outside {
    const path = whole.slice(0, MAX_PATH);
    const self: Outside = {
      kind: "native",
      path,
      of,
      keys,
      made,
      get: (key) => {
        if (made) return this.#outside(`${path}.${key}`, self, key);
        if (of) return this.#outside(`${path}.${key}`, of, `${keys}.${key}`.slice(0, MAX_PATH));
        return this.#package(`${path}.${key}`);
      },
      call: (args, site) => {
        made?.targets.push(...args.slice(0, 1));
        const name = path === "importlib.import_module" ? force(args[0]) : undefined;
        const known = typeof name === "string" ? this.imported(site.file, name) : knownResult(path, args, site);
        if (known !== undefined) return known;
        const next = this.#keep({ path, word: wordOf(path), of, keys, args, site, targets: [] });
        return this.#outside(`${path}()`, undefined, "", next);
      },
    };
    return self;
  }

  #module(module: string): Value {
    const path = this.#modules.fileOf(module);
    const get = (key: string): Value => {
      const file = path === undefined ? undefined : this.survey.repo.read(path);
      const inner = posix.join(module, key);
      const own = file && force(member(this.tracer.load(file), key));
      const isUnset = own === undefined || outsideOf(own)?.path === `builtins.${key}`;
      if (!isUnset) return own;
      return key && this.#modules.has(inner) ? this.#module(inner) : file && this.#starred(file, key, false);
    };
    // Lazy, so that an import alone does not cost a parse.
    const value = this.#values.get(module) ?? { kind: "native", get: (key) => lazy(() => get(key)) };
    this.#values.set(module, value);
    return value;
  }

  /** A name that comes by `import *`. A package may give any name, so it is asked last, and only for a bare name. */
  #starred(file: SourceFile, name: string, isBare: boolean): Value {
    const stars = this.#stars.get(file.path) ?? [];
    // Emptied meanwhile, so that a cycle of such imports ends.
    this.#stars.set(file.path, []);
    try {
      const modules = stars.map((from) => this.imported(file, from)).reverse();
      for (const module of modules.filter((one) => !outsideOf(one))) {
        const value = force(member(module, name));
        if (value !== undefined && !is(value, "unknown")) return value;
      }
      const outside = isBare && !/^(?:object|list|dict|str|super)$/.test(name) ? modules.find(outsideOf) : undefined;
      return outside && member(outside, name);
    } finally {
      this.#stars.set(file.path, stars);
    }
  }

  /** Every name of a module is exported, and from the start, as modules that import each other need. */
  #withExports(file: SourceFile): Expr[] {
    const script = withEmptyPrefixes(this.parse(file));
    const statements = topLevel(script);
    const stars = statements.flatMap((one) =>
      one.type === "export" && one.value.type === "import" ? one.value.from : [],
    );
    this.#stars.set(file.path, stars);
    const exported = statements
      .flatMap(namesOf)
      .map(({ name }): Expr => ({ type: "export", name, value: { type: "name", name }, line: 1 }));
    // The exports are taken away once they are filled in, or `import *` would add to them and shadow a module's names.
    return [...exported, { type: "declare", bindings: [{ name: "exports", path: [], line: 1 }] }, ...script];
  }
}

function topLevel(script: readonly Expr[]): Expr[] {
  return script.flatMap((node) => (node.type === "other" ? topLevel(node.parts) : node));
}

function namesOf(node: Expr): { name: string; isFunction: boolean }[] {
  if (node.type !== "declare") return [];
  return node.bindings.map(({ name }) => ({ name, isFunction: node.value?.type === "function" }));
}
