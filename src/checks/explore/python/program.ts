import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { finishes } from "../budget.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import type { Class, Expr, Fn } from "../syntax/syntax.js";
import { Tracer } from "../trace/tracer.js";
import { bag, force, is, lazy, member, type Scope, type Site, UNKNOWN, type Value } from "../trace/values.js";
import { addLists, builtinMethod, knownResult, UNSET } from "./builtins.js";
import { PyClass } from "./classes.js";
import { createModules, type Modules, topLevel } from "./modules.js";
import { type Made, NONE, type Outside, outsideOf, wordOf } from "./outside.js";
import { refineSetting, withEmptyPrefixes } from "./settings.js";

const MAX_PATH = 200;
const MAX_MADE = 200_000;
const MIGRATION = /(?:^|\/)(?:migrations?|alembic)\//;

export function sourcesOf(survey: Survey): SourceFile[] {
  return survey.files(/\.py$/).filter(({ path }) => !MIGRATION.test(path));
}

/** The Python files that pass `test`, or none if no file imports one of `packages`. */
export function pythonFiles(survey: Survey, packages: string, test: RegExp): SourceFile[] {
  const files = sourcesOf(survey);
  const imports = new RegExp(`^[ \\t]{0,40}(?:from |import (?:[\\w.]{1,50}, ?){0,20})(?:${packages})\\b`, "m");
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
  readonly #asked = new Map<string, Set<string>>();
  readonly #values = new Map<string, Value>();
  #matters?: (code: Fn | Class) => boolean;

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
      refine: (code, value, scope) => refineSetting(this, code, value, scope),
      literal: (text) => (text === "null" ? NONE : /^\d+$/.test(text) ? text : UNKNOWN),
      add: addLists,
      builtin: builtinMethod,
      isBeside: (code) => !this.#matters?.(code),
      onUntraced: (word, args, site) => this.untraced.push({ path: "", word, keys: word, args, site, targets: [] }),
    });
  }

  run(files: readonly SourceFile[]): this {
    for (const file of files) this.attempt(file, () => this.tracer.load(file));
    return this;
  }

  /** Calls the functions of `files` that nothing was seen to call, if they matter. */
  runUncalled(files: readonly SourceFile[], matters: (code: Fn | Class) => boolean): void {
    this.#matters = matters;
    for (const file of this.tracer.trace([], files)) this.unfinished.add(file);
  }

  attempt(file: SourceFile, work: () => void): void {
    if (!finishes(work)) {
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
        if (known !== undefined) return known === UNSET ? undefined : known;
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
    const known = this.#asked.get(name);
    // Each file is asked once for a name, however the imports loop.
    if (known?.has(file.path)) return undefined;
    this.#asked.set(name, (known ?? new Set<string>()).add(file.path));
    try {
      const modules = stars.map((from) => this.imported(file, from)).reverse();
      for (const module of modules.filter((one) => !outsideOf(one))) {
        const value = force(member(module, name));
        if (value !== undefined && !is(value, "unknown")) return value;
      }
      const outside = isBare && !/^(?:object|list|dict|str|super)$/.test(name) ? modules.find(outsideOf) : undefined;
      return outside && member(outside, name);
    } finally {
      if (!known) this.#asked.delete(name);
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
      .flatMap((one) => (one.type === "declare" ? one.bindings : []))
      .map(({ name }): Expr => ({ type: "export", name, value: { type: "name", name }, line: 1 }));
    // The tracer's `exports` is then taken away, or `import *` would add to it what only `#starred` can tell.
    return [...exported, { type: "declare", bindings: [{ name: "exports", path: [], line: 1 }] }, ...script];
  }
}
