import type { Evidence } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { type Constants, optionsOf, roundsOf, segmentOf, textsOf } from "../conventions/constants.js";
import type { RouteList } from "../conventions/route-list.js";
import { chainOf, itemsOf, keyOf, lastName, literalOf, optionOf } from "../syntax/read.js";
import { type Call, type Class, type Expr, type Fn, nameOf, OTHER } from "../syntax/syntax.js";
import { constantsOf, type LaravelApp, magicConstants } from "./app.js";
import { authRoutes, type Route, resourceRoutes } from "./resources.js";

interface Scope {
  readonly file: SourceFile;
  readonly known: Constants;
  /** A part that is not known is undefined. */
  readonly prefix: readonly (string | undefined)[];
  readonly evidence: readonly Evidence[];
}

const ROUTER = /^(?:(?:.*\\)?route|\$router|(?:this|\$app|this\.app)\.router)\.\w+$/i;
const VERBS = new Map([
  ...["get", "post", "put", "patch", "delete", "options"].map((verb) => [verb, verb] as const),
  ...["view", "inertia", "livewire"].map((name) => [name, "get"] as const),
  ...["any", "redirect", "permanentredirect"].map((name) => [name, "all"] as const),
]);
/** A helper of the project's that is handed a folder of route files. */
const LOADS_FOLDER = /^(?:include|require|load)_?(?:all_?)?(?:route|files)/i;
const RESOURCE = /^(?:api)?(?:resource|singleton)s?$/;
const NO_ROUTES =
  /^(?:bind|model|patterns?|fallback|macro|mixin|matched|has|is|current\w*|getroutes|\w*middleware\w*|resource(?:verbs|parameters)|singularresourceparameters)$/;

/** Reads service providers, `bootstrap/app.php` and the route files that they load, taking both sides of each branch. */
export class Router {
  readonly reached = new Set<SourceFile>();

  constructor(
    readonly app: LaravelApp,
    readonly list: RouteList,
  ) {}

  read(file: SourceFile, prefix: Scope["prefix"] = [], outer?: Scope): void {
    this.reached.add(file);
    const known = new Map([...(outer?.known ?? []), ...magicConstants(file)]);
    const scope = { file, known, prefix, evidence: outer?.evidence ?? [] };
    this.list.enter(file, () => this.#visit({ type: "block", parts: this.app.parse(file) }, scope));
  }

  #visit(node: Expr, scope: Scope): void {
    this.list.step();
    const { known } = scope;
    if (node.type === "call") this.#call(node, scope);
    else if (node.type === "class") this.#provider(node, scope);
    else if (node.type === "return") this.#visit(node.value, scope);
    else if (node.type === "declare" && node.value) known.set(node.bindings[0]?.name ?? "", node.value);
    else if (node.type === "assign") {
      known.set(nameOf(node.target), this.app.value(node.value, known));
      this.#visit(node.value, scope);
    } else if (node.type === "loop") {
      for (const round of roundsOf(this.app.value(node.over, known))) {
        for (const [index, { name }] of node.bindings.toReversed().entries())
          known.set(name, round.at(-1 - index) ?? OTHER);
        this.#visit(node.body, scope);
      }
    } else if ("parts" in node) for (const part of node.parts) this.#visit(part, scope);
  }

  #provider(type: Class, outer: Scope): void {
    const scope = { ...outer, known: new Map([...outer.known, ...constantsOf(type)]) };
    for (const entry of type.members) {
      if (entry.value.type === "function" && /^(?:register|boot|map)$/.test(keyOf(entry) ?? ""))
        this.#run(entry.value, scope);
    }
  }

  #run(code: Fn, scope: Scope, args: readonly Expr[] = []): void {
    const known = new Map(scope.known);
    for (const [index, { name }] of code.bindings.entries()) known.set(name, args[index] ?? OTHER);
    this.list.enter(code, () => this.#visit(code.body, { ...scope, known }));
  }

  #call(node: Call, scope: Scope): void {
    const chain = chainOf(node);
    const start = nameOf(chain[0]?.callee ?? OTHER);
    if (ROUTER.test(start)) {
      this.#chain(chain, scope);
      return;
    }
    for (const call of chain) {
      const [name, args] = [lastName(call), this.#args(call, scope)];
      const own = scope.known.get(nameOf(call.callee));
      const method = own ? undefined : this.app.staticOf(call.callee);
      if (own?.type === "function") this.#run(own, scope, args);
      else if (method?.value.type === "function") this.#run(method.value, { ...scope, ...method.place }, args);
      else if (name === "withRouting") this.#withRouting(call, scope);
      else if (name === "require" || name === "loadRoutesFrom") this.#load(args[0], scope, call);
      else if (LOADS_FOLDER.test(name)) this.#load(this.app.folder(literalOf(args[0])) ?? OTHER, scope, call);
      else if (/(?:^|\\)Volt\.route$/.test(nameOf(call.callee)))
        this.#add([{ method: "get", path: literalOf(args[0]) }], scope, call);
      else if (/(?:^|\\)Auth\.routes$/.test(nameOf(call.callee))) this.#auth(args[0], scope, call);
      else if (/^(?:\$api\.version|[A-Z][\w\\]*\.routes)$/.test(nameOf(call.callee))) this.#foreign(scope, call);
      else if (name === "each" && call.callee.type === "member" && args[0]?.type === "function") {
        const over = lastName(call.callee.object) === "collect" ? chain[0]?.args[0] : undefined;
        for (const round of roundsOf(this.app.value(over, scope.known))) this.#run(args[0], scope, round.toReversed());
      } else if (/^(?:routes|booted|group|tap)$/.test(name)) {
        for (const arg of args) if (arg.type === "function") this.#run(arg, scope);
      }
    }
  }

  #args({ args, named = [] }: Call, { known }: Scope): Expr[] {
    return [...args, ...named.map(({ value }) => value)].map((arg) => this.app.value(arg, known));
  }

  #withRouting(call: Call, scope: Scope): void {
    const option = (name: string) => optionOf(call, name) && this.app.value(optionOf(call, name), scope.known);
    const using = option("using") ?? call.args[0];
    const apiPrefix = option("apiPrefix") ? segmentOf(option("apiPrefix")) : "api";
    const lineOf = (name: string) => call.named?.find((entry) => keyOf(entry) === name)?.line ?? call.line;
    // With `using`, Laravel registers nothing by itself.
    if (using?.type === "function") {
      this.#run(using, scope);
      return;
    }
    this.#load(option("api"), this.#below(scope, apiPrefix, lineOf(option("apiPrefix") ? "apiPrefix" : "api")), call);
    for (const name of ["web", "then"]) this.#load(option(name), scope, call);
    const health = option("health");
    if (health?.type === "text") this.#add([{ method: "get", path: health.text }], scope, { line: lineOf("health") });
  }

  /** `Route::prefix(…)->middleware(…)->get(…)->name(…)`: attributes, one call that registers, and its options. */
  #chain(chain: readonly Call[], outer: Scope): void {
    let scope = outer;
    for (const [index, call] of chain.entries()) {
      const [name, args] = [lastName(call).toLowerCase(), this.#args(call, outer)];
      const [first, second] = args;
      const verb = VERBS.get(name);
      if (name === "prefix") {
        scope = this.#below(outer, segmentOf(first), call.line);
        continue;
      }
      if (name === "group") {
        const prefix =
          second && (first?.type === "object" || first?.type === "array" ? optionOf(first, "prefix") : OTHER);
        this.#load(second ?? first, prefix ? this.#below(scope, segmentOf(prefix), call.line) : scope, call);
      } else if (verb || name === "match" || name === "addroute") {
        // Laravel puts a single route's own prefix before that of its groups.
        const own = chain.findLast((one) => lastName(one) === "prefix");
        const stated = own ? this.#args(own, outer)[0] : args.flatMap((arg) => optionsOf(arg).get("prefix") ?? [])[0];
        const prefix =
          stated && (own || !/view|inertia/.test(name)) ? [segmentOf(stated), ...outer.prefix] : outer.prefix;
        const methods = verb ? [verb] : textsOf(first).filter((method) => method.toLowerCase() !== "head");
        const path = methods.length > 0 ? segmentOf(verb ? first : second) : undefined;
        this.#add(
          (methods.length > 0 ? methods : ["all"]).map((method) => ({ method, path })),
          { ...scope, prefix },
          call,
        );
      } else if (RESOURCE.test(name)) this.#resources(name, args, chain.slice(index + 1), outer, call);
      else if (name === "auth") this.#auth(first, scope, call);
      else if (index < chain.length - 1 && name !== "fallback") continue;
      else if (!NO_ROUTES.test(name)) this.#foreign(scope, call);
      return;
    }
  }

  /** Laravel ignores a fluent prefix directly before a resource, so `scope` is the group's. */
  #resources(kind: string, args: Expr[], after: readonly Call[], scope: Scope, call: Call): void {
    const isMany = kind.endsWith("s");
    const options = new Map(optionsOf(args[isMany ? 1 : 2]));
    for (const one of after) {
      const [name, given] = [lastName(one), this.#args(one, scope)];
      const [key, value = OTHER] = given;
      if (name === "parameter") options.set("parameters", { type: "object", entries: [{ key, value }] });
      else options.set(name, given.length === 1 && key ? key : { type: "array", parts: given });
    }
    const names = isMany && args[0]?.type === "object" ? args[0].entries : [{ key: args[0], line: call.line }];
    for (const { key, line = call.line } of names)
      this.#add(resourceRoutes(kind, literalOf(key), options), scope, { line });
  }

  #auth(options: Expr | undefined, scope: Scope, call: Call): void {
    const hasConfirm = this.app.survey.paths.some((path) => path.endsWith("/ConfirmPasswordController.php"));
    this.#add(authRoutes(optionsOf(options), hasConfirm), scope, call);
  }

  /** A group's body: a closure, a file, or a list of them. */
  #load(target: Expr | undefined, scope: Scope, call: Call): void {
    for (const item of itemsOf(target)) {
      const file = this.app.file(literalOf(item));
      if (item.type === "function") this.#run(item, scope);
      else if (file) this.read(file, scope.prefix, scope);
      else if (
        item.type !== "text" &&
        item.type !== "literal" &&
        (lastName(call) !== "require" || /routes/i.test(scope.file.path))
      ) {
        this.#foreign(scope, call);
      }
    }
  }

  #below(scope: Scope, prefix: string | undefined, line: number): Scope {
    return { ...scope, prefix: [...scope.prefix, prefix], evidence: [cite(scope.file, line), ...scope.evidence] };
  }

  #add(routes: readonly Route[], { file, prefix, evidence }: Scope, { line }: { line: number }): void {
    for (const { method, path } of routes) this.list.add(method, prefix, path, [cite(file, line), ...evidence]);
  }

  #foreign({ file }: Scope, { line }: Call): void {
    this.list.foreign.push({ path: file.path, line });
  }
}
