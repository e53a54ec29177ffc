import type { SourceFile } from "../../../repo/cite.js";
import { keyOf } from "../syntax/read.js";
import type { Call, Entry, Expr, Fn } from "../syntax/syntax.js";
import { Tracer } from "../trace/tracer.js";
import {
  type Bag,
  bag,
  force,
  is,
  isOpaque,
  lazy,
  member,
  native,
  type Site,
  UNKNOWN,
  type Value,
} from "../trace/values.js";
import { BUILTINS, libraryPackage } from "./library.js";
import { type Declaration, type GoPackages, type GoType, packageOf, tagOf } from "./packages.js";
import { PACKAGE, prepare, TYPED } from "./prepare.js";

/** What a rule tells the program of the framework that it follows. */
export interface Framework {
  /** The value of a package outside the project. */
  imported(path: string): Value;
  /** What a type from outside the project says of a value that could not be traced. */
  ofType(path: string, name: string, site: Site): Value;
  /** The value that the project's settings give to a key such as `server.prefix`. */
  setting(key: string): string | undefined;
  isBeside(code: Fn): boolean;
  onUntraced(method: string, args: Value[], site: Site): void;
}

/** Gives the tracer Go's packages, structs and methods. */
export class GoProgram {
  readonly tracer: Tracer;
  readonly #packages = new Map<string, Bag>();
  readonly #variables = new Map<Declaration, Value>();
  /** The struct of each type that was built last. It stands in where a container would inject one. */
  readonly #built = new Map<GoType, Bag>();
  readonly #called = new Set<Declaration>();
  readonly #searching = new Set<GoType>();

  constructor(
    readonly packages: GoPackages,
    readonly framework: Framework,
  ) {
    this.tracer = new Tracer({
      parse: (file) => prepare(packages.parse(file)),
      resolve: (file, path) => ({ value: this.#import(path, file) }),
      undeclared: (file, name) => this.#undeclared(name, file),
      isBeside: (code) => code.type !== "function" || !code.isArrow || framework.isBeside(code),
      onUntraced: (method, args, site) => framework.onUntraced(method, args, site),
    });
  }

  /** Whether the code was seen to call a method on a struct of its type. */
  isCalled(method: Declaration): boolean {
    return this.#called.has(method);
  }

  call(method: Declaration, args: Value[], site: Site): Value {
    this.#called.add(method);
    return this.tracer.call(this.#valueOf(method), args, site);
  }

  #valueOf(declaration: Declaration): Value {
    const type = this.packages.typeOf(declaration);
    if (type) return native((args, site) => this.#construct(type, args, site));
    return lazy(() => {
      if (this.#variables.has(declaration)) return this.#variables.get(declaration);
      const value = member(this.tracer.load(declaration.file), declaration.binding.name);
      if (!is(value, "closure") || value.code.isArrow) return value;
      this.#variables.set(declaration, UNKNOWN);
      this.#variables.set(declaration, this.tracer.call(value, []));
      return this.#variables.get(declaration);
    });
  }

  #import(path: string, file: SourceFile): Value {
    const folder = this.packages.resolve(path, file);
    return folder ? this.#package(folder) : (this.framework.imported(path) ?? libraryPackage(path));
  }

  /** Its own properties are the variables that were assigned to. */
  #package(folder: string): Bag {
    const get = (name: string) => {
      const declaration = this.packages.declared(folder, name);
      return declaration && force(this.#valueOf(declaration));
    };
    const value = this.#packages.get(folder) ?? { ...bag(), behind: [{ kind: "native", get }] };
    this.#packages.set(folder, value);
    return value;
  }

  #undeclared(name: string, file: SourceFile): Value {
    const own = this.#package(packageOf(file));
    if (name === PACKAGE) return own;
    if (name === TYPED) return native(([written, ...value]) => this.#typed(String(written), value, file));
    if (name === "new") return native(([type], site) => this.tracer.call(type, [], site));
    if (BUILTINS.has(name)) return BUILTINS.get(name);
    if (own.props.has(name)) return own.props.get(name);
    const declaration = this.packages.find(name, file);
    if (declaration) return this.#valueOf(declaration);
    const [path] = this.packages.imported(file, name);
    return path ? this.#import(path, file) : UNKNOWN;
  }

  /** `given` is empty for a variable that is declared without a value. */
  #typed(written: string, given: Value[], file: SourceFile): Value {
    if (written === "string") return given[0];
    const value = force(given[0]);
    if (value !== undefined && !isOpaque(value)) return value;
    if (written.startsWith("[]")) return given.length > 0 ? UNKNOWN : [];
    return this.#standIn(written, file) ?? value;
  }

  /** `keys` lead to the value from the top of a settings file, if it is read from one. */
  #standIn(written: string, file: SourceFile, keys: string[] = []): Value {
    const type = this.packages.type(written, file);
    if (type) return type.code.parent ? undefined : (this.#built.get(type) ?? this.#struct(type, keys));
    const [, alias, name = ""] = /^\*?(\w+)\.(\w+)$/.exec(written) ?? [];
    const [path] = alias ? this.packages.imported(file, alias) : [];
    const call: Call = { type: "call", callee: { type: "name", name: written }, args: [], isNew: true, line: 0 };
    return path && this.framework.ofType(path, name, { file, call });
  }

  #construct(type: GoType, args: Value[], { call, named }: Site): Value {
    const { parent, members } = type.code;
    if (parent && !call.isNew) return args.length > 0 ? args[0] : UNKNOWN;
    if (parent) return named?.props.size ? named : args.map((item) => this.#item(item, parent, type.file));
    const self = this.#struct(type, []);
    for (const [index, field] of members.slice(0, args.length).entries()) self.props.set(fieldName(field), args[index]);
    for (const [name, value] of named?.props ?? []) {
      // A field that is given nothing known is better told by its type.
      if (!is(value, "unknown") || members.some((one) => fieldName(one) === name && one.annotation === "string")) {
        self.props.set(name, value);
      }
    }
    this.#built.set(type, self);
    return self;
  }

  /** In `Routes{{"GET", "/"}}`, an item's type is left to its slice. */
  #item(item: Value, slice: Expr, file: SourceFile): Value {
    const type = slice.type === "name" ? this.packages.type(slice.name.replace(/^\[\]/, ""), file) : undefined;
    if (!type || !Array.isArray(item)) return item;
    return bag(type.code.members.map((field, index) => [fieldName(field), item[index]]));
  }

  #struct(type: GoType, keys: string[]): Bag {
    const self = bag();
    const fieldValue = (field: Entry): Value => {
      const name = fieldName(field);
      const tag = (tagOf(field, "mapstructure") || tagOf(field, "yaml")).replace(/,.*/, "");
      const path = tag || keys.length > 0 ? [...keys, tag || name] : [];
      if (self.props.has(name)) return force(self.props.get(name));
      if (field.annotation === "string") {
        const fallback = ["default", "env-default", "envDefault"].map((key) => tagOf(field, key)).find(Boolean);
        return (path.length > 0 ? this.framework.setting(path.join(".")) : undefined) ?? fallback;
      }
      const value = this.#standIn(field.annotation ?? "", type.file, path);
      if (value) self.props.set(name, value);
      return value;
    };
    const get = (name: string): Value => {
      const field = type.code.members.find((one) => fieldName(one) === name);
      if (field) return fieldValue(field);
      const method = this.packages.declared(packageOf(type.file), `${type.code.name}.${name}`);
      if (method) return native((args, site) => this.call(method, [self, ...args], site));
      // A struct may embed a pointer to itself.
      if (this.#searching.has(type)) return undefined;
      this.#searching.add(type);
      const embedded = type.code.members.filter(({ key }) => !key).map(fieldValue);
      const found = member({ ...bag(), behind: embedded }, name);
      this.#searching.delete(type);
      return found;
    };
    self.behind.push({ kind: "native", get });
    return self;
  }
}

/** An embedded field goes by the name of its type. */
function fieldName(field: Entry): string {
  return keyOf(field) ?? /(\w{1,200})(?:\[|$)/.exec(field.annotation ?? "")?.[1] ?? "";
}
