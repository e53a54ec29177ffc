import type { Evidence } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { finishes, MAX_TEXT } from "../budget.js";
import { createResolver } from "../js/resolve.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { lastName } from "../syntax/read.js";
import { type Call, type Expr, type Fn, nameOf, OTHER } from "../syntax/syntax.js";
import { type Code, enter, exportsObject, isA, part } from "./code.js";

const MAX_STEPS = 500_000;
const MAX_DEPTH = 60;
const MISSING: Expr = { type: "name", name: "undefined" };

/**
 * Finds the code that a name stands for, across files. Where the tracer gives values, this gives the declarations
 * themselves, which is what tables of routes and schemas are: their JSX, their options and their lines.
 */
export class Follower {
  readonly #modules = new Map<string, Code>();
  readonly #resolve: ReturnType<typeof createResolver>;
  readonly #exports = new Map<string, Expr>();
  #depth = 0;
  #steps = 0;

  static async of(survey: Survey, files: readonly SourceFile[]): Promise<Follower> {
    return new Follower(survey, await survey.parser(files));
  }

  private constructor(
    readonly survey: Survey,
    readonly parse: Parse,
  ) {
    this.#resolve = createResolver(survey.repo);
  }

  /** Reads each file within a budget, so that one maze of code does not hold up the rest. */
  each(files: readonly SourceFile[], read: (script: Code) => void): void {
    for (const file of files) {
      this.#steps = 0;
      if (!finishes(() => read(this.script(file))))
        this.survey.repo.skip(file.path, "partly read: too involved to follow");
    }
  }

  step(): void {
    if (++this.#steps > MAX_STEPS) throw new RangeError("too many steps");
  }

  script(file: SourceFile): Code {
    const code =
      this.#modules.get(file.path) ?? enter({ node: OTHER, file }, { type: "block", parts: this.parse(file) });
    this.#modules.set(file.path, code);
    return code;
  }

  /** Cites a property. `from` is the line to cite for code that is none. */
  cite({ file, entry }: Code, from = 1): Evidence {
    return cite(file, entry?.line ?? from);
  }

  /** Goes through names, properties, imports and calls of the project's functions, as far as it can. */
  follow(code: Code): Code {
    return this.#guarded(code, () => {
      const next = this.#next(code);
      if (!next) return code;
      const end = this.follow(next);
      return end.entry || !code.entry || end.file !== code.file ? end : { ...end, entry: code.entry };
    });
  }

  /** As `follow`, but a call stays as it is written. */
  declaration(code: Code): Code {
    const next = isA(code, "call") ? undefined : this.#next(code);
    return next ? this.#guarded(code, () => this.declaration(next)) : code;
  }

  /** The properties of an object or the attributes of an element, with spreads opened. They are not yet followed. */
  entries(of: Code): Map<string, Code> {
    const code = this.follow(of);
    const { node } = code;
    const own = node.type === "object" ? node.entries : node.type === "element" ? node.attributes : [];
    const all = new Map<string, Code>();
    return this.#guarded(all, () => {
      for (const entry of own) {
        const value = { ...part(code, entry.value), entry };
        const key = entry.key && this.text(part(code, entry.key));
        if (key !== undefined) all.set(key, value);
        if (!entry.key) for (const [name, spread] of this.entries(value)) all.set(name, spread);
      }
      return all;
    });
  }

  /** A property, followed; nothing if it is not set. */
  get(of: Code | undefined, key: string): Code | undefined {
    const value = of && this.#property(this.follow(of), key);
    const code = value && this.follow(value);
    return code && (nameOf(code.node) === "undefined" || isNull(code.node)) ? undefined : code;
  }

  /** The followed pieces of a template or a sum. */
  pieces(of: Code): Code[] {
    const code = this.follow(of);
    if (!isA(code, "concat")) return [code];
    return this.#guarded([code], () => code.node.parts.flatMap((one) => this.pieces(part(code, one))));
  }

  /** A string, a number or a truth value, if it is certain. */
  text(of: Code | undefined): string | undefined {
    const texts =
      of && this.pieces(of).map(({ node }) => ("text" in node && node.type !== "compare" ? node.text : undefined));
    const text = !texts || texts.includes(undefined) ? undefined : texts.join("");
    return text !== undefined && text.length <= MAX_TEXT ? text : undefined;
  }

  /** All that a list may hold, flat and followed. What is no list is its own one item. */
  items(of: Code | undefined): Code[] {
    if (!of) return [];
    const code = this.follow(of);
    const { node } = code;
    const within = (parts: Expr[]) => parts.flatMap((one) => this.items(part(code, one)));
    return this.#guarded([], () => {
      if (node.type === "array" || node.type === "either" || node.type === "other") return within(this.#branches(code));
      if (node.type === "spread") return within([node.value]);
      if (nameOf(node) === "undefined" || isNull(node)) return [];
      if (node.type !== "call" || node.callee.type !== "member") return [code];
      const [method, first] = [lastName(node), this.argument(part(code, node), 0)];
      if (nameOf(node.callee) === "Object.values" && first)
        return [...this.entries(first).values()].flatMap((one) => this.items(one));
      if (/^(?:filter|sort|slice|flat|reverse)$/.test(method)) return within([node.callee.object]);
      if (method === "concat") return within([node.callee.object, ...node.args]);
      if (!/^(?:map|flatMap)$/.test(method) || !isA(first, "function")) return [code];
      return within([node.callee.object]).flatMap((item) => this.items(this.result(first, [item])));
    });
  }

  argument(call: Code<Call>, index: number): Code | undefined {
    const node = call.node.args.at(index);
    return node && this.follow(part(call, node));
  }

  /** What a function returns, on any of its branches. */
  result(fn: Code<Fn>, args?: readonly Code[]): Code {
    const body = enter(fn, fn.node.body, fn.node.bindings, args);
    const parts = this.#returnsOf(body);
    return part(body, parts.length === 1 && parts[0] ? parts[0] : { type: "either", parts, tests: [] });
  }

  /** The name of what is called, as its package has it, whatever it was imported as. */
  calleeName(call: Code<Call>): string {
    const callee = this.follow(part(call, call.node.callee));
    const name = isA(callee, "member") ? lastName(callee.node) : "default";
    return name === "default" || /^\d*$/.test(name) ? lastName(call.node) : name;
  }

  #returnsOf(code: Code): Expr[] {
    if (isA(code, "return")) return [code.node.value];
    const parts = isA(code, "block") || isA(code, "other") ? this.#branches(code) : [];
    return parts.flatMap((one) => this.#returnsOf(part(code, one)));
  }

  /** The parts, less a branch that a test of a known string rules out, as in `if (route.layout === "/admin")`. */
  #branches(code: Code): Expr[] {
    const { node, file } = code;
    const parts = "parts" in node ? node.parts : [];
    const [test, then, otherwise] =
      node.type === "either" ? [node.tests[0], ...parts] : node.type === "other" ? parts : [];
    const value = test?.type === "compare" ? this.text(part(code, test.subject)) : undefined;
    if (test?.type !== "compare" || value === undefined || !then) return parts;
    // The syntax does not keep the sign.
    const signs = file.lines[test.line - 1]?.match(/[!=]==?/g) ?? [];
    if (signs.length !== 1) return parts;
    return (value === test.text) === signs[0].startsWith("=") ? [then] : otherwise ? [otherwise] : [];
  }

  #next(code: Code): Code | undefined {
    const { node } = code;
    if (node.type === "name") {
      let { names } = code;
      while (names && !names.own.has(node.name)) names = names.outer;
      return names?.own.get(node.name);
    }
    if (node.type === "assign") return part(code, node.value);
    if (node.type === "import") {
      const path = this.#resolve(code.file.path, node.from);
      const file = path && this.survey.repo.read(path);
      return file ? part(this.script(file), this.#exportsOf(file)) : undefined;
    }
    if (node.type === "member") {
      const [object, key] = [this.follow(part(code, node.object)), this.text(part(code, node.key))];
      if (key === undefined) return undefined;
      const isWhole = isA(object, "object") && object.node.entries.every((entry) => entry.key);
      return this.#property(object, key) ?? (isWhole ? part(code, MISSING) : undefined);
    }
    if (node.type !== "call" || node.isNew) return undefined;
    const args = node.args.map((arg) => part(code, arg));
    if (nameOf(node.callee) === "Object.freeze") return args[0];
    const callee = this.follow(lastName(node) === "useMemo" && args[0] ? args[0] : part(code, node.callee));
    return isA(callee, "function") ? this.result(callee, args) : undefined;
  }

  #exportsOf(file: SourceFile): Expr {
    const object = this.#exports.get(file.path) ?? exportsObject(this.parse(file));
    this.#exports.set(file.path, object);
    return object;
  }

  /** Looks from the last entry back, so that a barrel's other files are opened only as far as need be. */
  #property(code: Code, key: string): Code | undefined {
    const { node } = code;
    if (node.type === "array") return node.parts[Number(key)] && part(code, node.parts[Number(key)] ?? OTHER);
    const own = node.type === "object" ? node.entries : node.type === "element" ? node.attributes : [];
    return this.#guarded(undefined, () => {
      for (const entry of (node.type === "class" ? node.statics : own).toReversed()) {
        const value = { ...part(code, entry.value), entry };
        if (entry.key?.type === "text" ? entry.key.text === key : entry.key && this.text(part(code, entry.key)) === key)
          return value;
        const spread = entry.key ? undefined : this.#property(this.follow(value), key);
        if (spread) return spread;
      }
      return undefined;
    });
  }

  /** Code that leads back to itself gives `otherwise` in the end. */
  #guarded<T>(otherwise: T, work: () => T): T {
    this.step();
    if (this.#depth >= MAX_DEPTH) {
      // Only a cycle gets this deep, and one that forks should not take long to use up the budget.
      this.#steps += MAX_STEPS / 1000;
      return otherwise;
    }
    this.#depth++;
    try {
      return work();
    } finally {
      this.#depth--;
    }
  }
}

function isNull(node: Expr): boolean {
  return node.type === "literal" && node.text === "null";
}
