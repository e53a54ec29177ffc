import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import { sharedLength } from "../../../text/strings.js";
import { MAX_TEXT } from "../budget.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { decoratorOf, itemsOf, keyOf, optionOf } from "../syntax/read.js";
import { type Call, type Class, type Expr, nameOf } from "../syntax/syntax.js";

export interface JavaType {
  readonly code: Class;
  readonly file: SourceFile;
  readonly outer?: JavaType;
}

/** Finds the project's classes and constants by the names that a class uses. A file is parsed when it is first named. */
export class JavaTypes {
  readonly #files: Map<string, SourceFile[]>;
  readonly #types = new Map<string, JavaType[]>();
  readonly #constants = new Map<Expr, string[] | undefined>();

  constructor(
    survey: Survey,
    readonly parse: Parse,
  ) {
    this.#files = groupBy(survey.files(/\.java$/), ({ path }) => posix.basename(path, ".java"));
  }

  /** Nested ones too. */
  in(file: SourceFile): JavaType[] {
    const collect = (nodes: readonly Expr[], outer?: JavaType): JavaType[] =>
      nodes.flatMap((code) => {
        if (code.type !== "class") return [];
        const type = { code, file, outer };
        return [type, ...collect(code.body ?? [], type)];
      });
    const types = this.#types.get(file.path) ?? collect(this.parse(file));
    this.#types.set(file.path, types);
    return types;
  }

  /** `name` may be simple, nested or qualified. */
  find(name: string, from: SourceFile): JavaType | undefined {
    const [first = "", ...rest] = name.split(".");
    const own = this.in(from).find(({ code }) => code.name === first);
    if (own) return this.#nested(own, rest);
    const imports = this.#importsOf(from);
    const imported = imports.find((one) => one.endsWith(`.${first}`));
    if (imported) return this.#qualified([imported, ...rest].join("."), from);
    const prefixes = [
      packageOf(from),
      ...imports.filter((one) => one.endsWith("*")).map((one) => one.slice(0, -1)),
      "",
    ];
    return prefixes.flatMap((prefix) => this.#qualified(prefix + name, from) ?? [])[0];
  }

  /** The type, then what it inherits from within the project, nearest first. */
  lineage(type: JavaType): JavaType[] {
    const all = new Set([type]);
    for (const { code, file } of all) {
      for (const base of [...(code.mixins ?? []), ...itemsOf(code.parent)]) {
        all.add(this.find(nameOf(base), file) ?? type);
      }
    }
    return [...all];
  }

  /** The values of a constant expression or of a list of them; `undefined` if any is not known. */
  texts(node: Expr, within: JavaType): string[] | undefined {
    if (node.type === "text" || node.type === "literal") return [node.text];
    if (node.type === "name" || node.type === "member") return this.#constant(nameOf(node), within);
    if (node.type !== "array" && node.type !== "concat") return undefined;
    const parts = node.parts.map((part) => this.texts(part, within)?.join(""));
    if (!parts.every((part) => part !== undefined) || parts.join("").length > MAX_TEXT) return undefined;
    return node.type === "array" ? parts : [parts.join("")];
  }

  #constant(name: string, within: JavaType): string[] | undefined {
    const dot = name.lastIndexOf(".");
    const key = name.slice(dot + 1);
    const { file } = within;
    const imported = this.#importsOf(file)
      .filter((one) => one.endsWith(`.${key}`) || /\.[A-Z]\w{0,200}\.\*$/.test(one))
      .map((one) => one.slice(0, one.lastIndexOf(".")));
    const named = (dot < 0 ? imported : [name.slice(0, dot)]).flatMap((one) => this.find(one, file) ?? []);
    const holders = dot < 0 ? [...enclosing(within), ...named] : named;
    for (const holder of holders.flatMap((one) => this.lineage(one))) {
      const value = [...holder.code.statics, ...holder.code.members].find((one) => keyOf(one) === key)?.value;
      if (!value) continue;
      if (!this.#constants.has(value)) {
        // Set first, so that a constant which depends on itself ends here.
        this.#constants.set(value, undefined);
        this.#constants.set(value, this.texts(value, holder));
      }
      return this.#constants.get(value);
    }
    return undefined;
  }

  #importsOf(file: SourceFile): string[] {
    return this.parse(file).flatMap((one) =>
      one.type === "declare" && one.value?.type === "import" ? one.value.from : [],
    );
  }

  #qualified(name: string, from: SourceFile): JavaType | undefined {
    const parts = name.split(".");
    for (const [index, part] of parts.entries()) {
      const prefix = parts.slice(0, index).reduce((all, one) => `${all}${one}.`, "");
      // Two modules may hold the same class, and then the nearer one is meant.
      const [file] = (this.#files.get(part) ?? [])
        .filter((one) => packageOf(one) === prefix)
        .sort((a, b) => sharedLength(b.path, from.path) - sharedLength(a.path, from.path));
      const top = file && this.in(file).find(({ code }) => code.name === part);
      if (top) return this.#nested(top, parts.slice(index + 1));
    }
    return undefined;
  }

  #nested(top: JavaType, names: readonly string[]): JavaType | undefined {
    return names.reduce<JavaType | undefined>(
      (outer, name) => outer && this.in(top.file).find((one) => one.outer === outer && one.code.name === name),
      top,
    );
  }
}

/** An argument of an annotation. The one without a name is `value`. */
export function argumentOf(annotation: Call | undefined, name: string): Expr | undefined {
  return optionOf(annotation, name) ?? (name === "value" ? annotation?.args[0] : undefined);
}

/** The first of these annotations that is there. */
export function annotated(owner: { decorators?: Call[] }, ...names: string[]): Call | undefined {
  return names.flatMap((name) => decoratorOf(owner, name) ?? [])[0];
}

/** With its closing dot, or "" for the default package. */
export function packageOf({ text }: SourceFile): string {
  const name = /^[ \t]{0,20}package\s{1,20}([\w.]{1,300})\s{0,20};/m.exec(text)?.[1];
  return name ? `${name}.` : "";
}

function enclosing(type: JavaType | undefined): JavaType[] {
  return type ? [type, ...enclosing(type.outer)] : [];
}
