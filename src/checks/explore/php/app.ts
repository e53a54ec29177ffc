import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import { type Constants, settle } from "../conventions/constants.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { classesIn, keyOf, lastName, literalOf, optionOf } from "../syntax/read.js";
import { type Call, type Class, type Expr, nameOf, OTHER } from "../syntax/syntax.js";

const FOLDERS = new Map([
  ["base_path", ""],
  ["basePath", ""],
  ["app_path", "app"],
]);

/** One Laravel app: its files, and the values that its helpers and its configuration give. Paths start with a slash. */
export class LaravelApp {
  readonly #paths: ReadonlySet<string>;
  readonly #byName: ReadonlyMap<string, string[]>;

  constructor(
    readonly root: string,
    readonly survey: Survey,
    readonly parse: Parse,
  ) {
    this.#paths = new Set(survey.paths);
    this.#byName = groupBy(survey.paths, (path) => posix.basename(path, ".php"));
  }

  /** A constant of one of the project's classes, or a static method of one that registers routes. */
  staticOf(node: Expr): { value: Expr; place: { file: SourceFile; known: Constants } } | undefined {
    if (node.type !== "member" || node.object.type !== "name") return undefined;
    const [owner, isConstant] = [node.object.name, /^[A-Z]/.test(lastName(node))];
    for (const path of this.#byName.get(lastName(node.object)) ?? []) {
      const file = path.startsWith(this.root) ? this.file(path) : undefined;
      if (!file || !(isConstant || file.text.includes("Route::"))) continue;
      const type = classesIn(this.parse(file)).find(({ name }) => name === owner);
      const known = new Map([...magicConstants(file), ...(type ? constantsOf(type) : [])]);
      const value = known.get(nameOf(node));
      if (value) return { value, place: { file, known } };
    }
    return undefined;
  }

  file(path: string | undefined): SourceFile | undefined {
    const plain = path && posix.normalize(`/${path}`).slice(1);
    return plain?.endsWith(".php") && this.#paths.has(plain) ? this.survey.repo.read(plain) : undefined;
  }

  value(node: Expr | undefined, known: Constants): Expr {
    const inner = (part: Expr) => this.value(part, known);
    if (node?.type === "call" && node.callee.type === "member" && /^get(?:Pathname|RealPath)$/.test(lastName(node))) {
      return inner(node.callee.object);
    }
    if (node?.type === "member") return known.get(nameOf(node)) ?? this.staticOf(node)?.value ?? node;
    if (node?.type === "call") return this.#helper(node, node.args.map(inner)) ?? node;
    if (node?.type === "concat" || node?.type === "array")
      return settle({ ...node, parts: node.parts.map(inner) }, known);
    if (node?.type !== "object") return settle(node ?? OTHER, known);
    return settle({ ...node, entries: node.entries.map((entry) => ({ ...entry, value: inner(entry.value) })) }, known);
  }

  #helper(call: Call, args: Expr[]): Expr | undefined {
    const name = lastName(call);
    const [first, second] = args.map(literalOf);
    const text = (value: string): Expr => ({ type: "text", text: value });
    // The prefix of mcamara/laravel-localization is an optional locale.
    if (/LaravelLocalization\.setLocale$/.test(nameOf(call.callee))) return text("");
    if (args.some((arg, index) => literalOf(arg) === undefined && (name !== "config" || index === 0))) return undefined;
    if (FOLDERS.has(name)) return text(`/${this.root}${FOLDERS.get(name)}/${first ?? ""}`);
    if (first === undefined) return undefined;
    if (name === "module_path") return text(`/${this.root}Modules/${first}/${second ?? ""}`);
    if (name === "dirname") return text(posix.join(first, "../".repeat(Math.min(Number(second) || 1, 20)), "."));
    if (name === "sprintf" && first.split("%").length === args.length && !/%(?![sd])/.test(first)) {
      const parts = first.split(/%[sd]/).flatMap((part, index) => [text(part), args[index + 1] ?? text("")]);
      return settle({ type: "concat", parts }, new Map());
    }
    if (name === "realpath") return text(first);
    if (name === "glob" && first.endsWith("/*.php")) return this.folder(posix.dirname(first), false);
    if (name === "files" || name === "allFiles") return this.folder(first, name === "allFiles");
    return name === "config" ? this.#config(first) : undefined;
  }

  /** The PHP files in a folder, as a list. */
  folder(path: string | undefined, isDeep = true): Expr | undefined {
    if (path === undefined) return undefined;
    const start = posix.join("/", path, "/").slice(1);
    const parts = this.survey.paths
      .filter((one) => one.startsWith(start) && one.endsWith(".php") && (isDeep || !one.includes("/", start.length)))
      .map((one): Expr => ({ type: "text", text: `/${one}` }));
    return parts.length > 0 ? { type: "array", parts } : undefined;
  }

  #config(key: string): Expr | undefined {
    const [name, ...keys] = key.split(".");
    const file = this.file(`${this.root}config/${name}.php`);
    const returned = file && this.parse(file).find((node) => node.type === "return")?.value;
    return keys.reduce((node, one) => (node?.type === "object" ? optionOf(node, one) : undefined), returned);
  }
}

/** What `__DIR__` and `__FILE__` are in a file. */
export function magicConstants({ path }: SourceFile): Constants {
  return new Map([
    ["__DIR__", { type: "text", text: posix.dirname(`/${path}`) }],
    ["__FILE__", { type: "text", text: `/${path}` }],
  ]);
}

/** A class's constants, properties and methods, by the names that its own code has for them. */
export function constantsOf({ name, members, statics }: Class): Constants {
  const known: Constants = new Map();
  for (const entry of [...statics, ...members]) {
    const [key = "", value] = [keyOf(entry), settle(entry.value, known)];
    for (const owner of ["self", "static", name]) known.set(`${owner}.${key}`, value);
    known.set(`this.${key.replace("$", "")}`, value);
  }
  return known;
}

/** The folder of the app that a file belongs to, ending in a slash, or "" for the project's root. */
export function rootFinder({ paths }: Survey): (file: SourceFile) => string {
  const marker = /(?<=^|\/)(?:artisan|bootstrap\/app\.php)$/;
  const roots = paths.filter((path) => marker.test(path)).map((path) => path.replace(marker, ""));
  roots.sort((a, b) => b.length - a.length);
  return ({ path }) =>
    roots.find((root) => path.startsWith(root)) ?? /^(.*?\/)??(?:app|routes|database)\//.exec(path)?.[1] ?? "";
}
