import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { decoratorOf, literalOf } from "../syntax/read.js";
import type { Binding, Class, Entry, Expr } from "../syntax/syntax.js";

export interface Declaration {
  readonly file: SourceFile;
  readonly binding: Binding;
  readonly value?: Expr;
}

export interface GoType {
  readonly file: SourceFile;
  readonly code: Class;
}

/** A package goes by its folder, which is "." at the root. */
export function packageOf({ path }: SourceFile): string {
  return posix.dirname(path);
}

/** Finds what a name means in a Go project. A package is a folder, and only its files that spell the name are parsed. */
export class GoPackages {
  readonly #folders: Map<string, SourceFile[]>;
  readonly #modules: { name: string; folder: string }[];
  readonly #declarations = new Map<string, Declaration[]>();
  readonly #found = new Map<string, Declaration | undefined>();
  readonly #types = new Map<Class, GoType>();

  constructor(
    survey: Survey,
    readonly parse: Parse,
  ) {
    this.#folders = groupBy(survey.files(/\.go$/), packageOf);
    this.#modules = survey.files(/(?:^|\/)go\.mod$/).flatMap((file) => {
      const name = /^module\s{1,20}"?([^\s"]{1,300})/m.exec(file.text)?.[1];
      return name ? { name, folder: packageOf(file) } : [];
    });
  }

  filesIn(folder: string): readonly SourceFile[] {
    return this.#folders.get(folder) ?? [];
  }

  /** The project's folder that an import path names. */
  resolve(path: string, from: SourceFile): string | undefined {
    const isOwn = (folder: string) => Number(from.path.startsWith(`${folder}/`));
    const folders = this.#modules
      .filter(({ name }) => `${path}/`.startsWith(`${name}/`))
      .sort((a, b) => b.name.length - a.name.length || isOwn(b.folder) - isOwn(a.folder))
      .map(({ name, folder }) => posix.join(folder, `.${path.slice(name.length)}`));
    // Without a go.mod, as under GOPATH, an import path ends in the folder's own.
    const guesses = this.#modules.length > 0 ? [] : path.split("/").map((_, at, all) => all.slice(at + 1).join("/"));
    return (path.startsWith(".") ? [posix.join(packageOf(from), path)] : [...folders, ...guesses]).find((folder) =>
      this.#folders.has(folder),
    );
  }

  /** The import paths that a file knows by this name, which for a project's package need not be its folder's. */
  imported(file: SourceFile, name: string): string[] {
    const imports = this.declarationsIn(file).flatMap(({ binding, value }) =>
      value?.type === "import" ? { alias: binding.name, path: value.from } : [],
    );
    const named = imports.filter(({ alias }) => alias === name);
    const isCalled = ({ path }: { path: string }) =>
      this.filesIn(this.resolve(path, file) ?? "").some(({ text }) => /^package (\w+)/m.exec(text)?.[1] === name);
    return (named.length > 0 || name === "." ? named : imports.filter(isCalled)).map(({ path }) => path);
  }

  declarationsIn(file: SourceFile): Declaration[] {
    const all =
      this.#declarations.get(file.path) ??
      this.parse(file).flatMap((node) =>
        node.type === "declare" ? node.bindings.map((binding) => ({ file, binding, value: node.value })) : [],
      );
    this.#declarations.set(file.path, all);
    return all;
  }

  /** What a package declares. A method is `Type.Method`. */
  declared(folder: string, name: string): Declaration | undefined {
    const key = `${name} ${folder}`;
    if (!this.#found.has(key)) {
      const words = name.split(".");
      const [first] = this.filesIn(folder)
        .filter(({ text }) => words.every((word) => text.includes(word)))
        .flatMap((file) => this.declarationsIn(file))
        .filter(({ binding, value }) => binding.name === name && value?.type !== "import");
      this.#found.set(key, first);
    }
    return this.#found.get(key);
  }

  /** What `Name` or `pkg.Name` means in a file. */
  find(name: string, file: SourceFile): Declaration | undefined {
    const [first = "", second] = name.split(".");
    const own = second ? undefined : this.declared(packageOf(file), first);
    if (own) return own;
    const folders = this.imported(file, second ? first : ".").flatMap((path) => this.resolve(path, file) ?? []);
    return folders.flatMap((folder) => this.declared(folder, second ?? first) ?? [])[0];
  }

  /** The project's type that is written `T`, `*pkg.T` or `T[U]`. The same type is always the same object. */
  type(written: string, file: SourceFile): GoType | undefined {
    const name = /^\*?([\p{L}\p{N}_.]{1,300})/u.exec(written)?.[1];
    return this.typeOf(name ? this.find(name, file) : undefined);
  }

  typeOf(declaration: Declaration | undefined): GoType | undefined {
    if (declaration?.value?.type !== "class") return undefined;
    const type = this.#types.get(declaration.value) ?? { file: declaration.file, code: declaration.value };
    this.#types.set(type.code, type);
    return type;
  }
}

/** The value of a struct tag, or "". */
export function tagOf(field: Entry, key: string): string {
  return literalOf(decoratorOf(field, key)?.args[0]) ?? "";
}
