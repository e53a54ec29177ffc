import { cite, type SourceFile } from "../../../repo/cite.js";
import { roundsOf, segmentOf, settle, textsOf } from "../conventions/constants.js";
import { pascalCase, singular } from "../conventions/inflect.js";
import type { RouteList } from "../conventions/route-list.js";
import { literalOf, optionOf } from "../syntax/read.js";
import { type Expr, type Fn, nameOf, OTHER } from "../syntax/syntax.js";
import { type Command, commandOf, constantOf, statementsIn } from "./calls.js";
import { deviseRoutes } from "./devise.js";
import {
  formsOf,
  nested,
  type Path,
  pathName,
  placed,
  resourceRoutes,
  type Scope,
  scoped,
  withinResource,
} from "./route-scope.js";

/** What the route files alone do not say. */
export interface RailsApp {
  readonly isApi: boolean;
  /** Rails 3 had no PATCH. */
  readonly hasPatch: boolean;
  readonly signOutVia: string[];
  deviseModules(model: string): string[];
  /** The statements of `config/routes/NAME.rb`, or the route blocks of an engine. */
  drawn(name: string): Body[];
  mounted(engine: string): Body[];
}

export interface Body {
  readonly file: SourceFile;
  readonly script: readonly Expr[];
}

const VERB = /^(?:get|post|put|patch|delete|options|match)$/;
const CANONICAL = /^(?:index|create|new|show|update|destroy)$/;
const NO_ROUTES = /^(?:direct|resolve|require|require_relative|default_url_options|puts|raise|resources_path_names)$/;

/** Reads the language of `config/routes.rb` as Rails runs it, taking both sides of each branch. */
export class Mapper {
  readonly #concerns = new Map<string, { file: SourceFile; block: Fn }>();

  constructor(
    readonly app: RailsApp,
    readonly list: RouteList,
  ) {}

  read({ file, script }: Body, outer?: Scope): void {
    const root = { path: [], shallowPath: [], pathNames: new Map(), defaults: new Map(), evidence: [] };
    const scope = { ...root, ...outer, file, known: new Map(outer?.known) };
    this.list.enter(script, () => {
      for (const node of script.flatMap(statementsIn)) this.#statement(node, scope);
    });
  }

  #block(block: Fn | undefined, scope: Scope, args: readonly Expr[] = []): void {
    if (!block) return;
    const known = new Map(scope.known);
    for (const { name, path, fallback } of block.bindings) known.set(name, args[Number(path[0])] ?? fallback ?? OTHER);
    this.list.enter(block, () => this.read({ file: scope.file, script: [block.body] }, { ...scope, known }));
  }

  #statement(node: Expr, scope: Scope): void {
    this.list.step();
    if (node.type === "declare")
      scope.known.set(node.bindings[0]?.name ?? "", settle(node.value ?? OTHER, scope.known));
    const command = commandOf(node, scope.known, scope.inherited);
    if (!command) return;
    const { receiver, name, block, line } = command;
    const helper = scope.known.get(receiver && name === "call" ? nameOf(receiver) : name);
    if (helper?.type === "function" && name !== "draw") {
      this.#block(helper, scope, [...command.args, { type: "object", entries: [...command.entries] }]);
    } else if (receiver && /^(?:each|each_pair|each_key|each_with_index|map)$/.test(name)) {
      for (const round of roundsOf(settle(receiver, scope.known))) this.#block(block, scope, round);
    } else if (receiver && !(scope.inherited && scope.known.has(nameOf(receiver)))) {
      if (block) this.#block(block, scope);
      else if (node.type === "call" && (/routes/.test(name) || nameOf(receiver) === "map")) this.#foreign(scope, line);
    } else if (line > 0) this.#command(command, scope);
    else if (/^use_|routes/.test(name))
      this.#foreign(scope, scope.file.lines.findIndex((it) => it.trimStart().startsWith(name)) + 1);
  }

  #command(command: Command, scope: Scope): void {
    const { name, args, options, block, line } = command;
    const cited = (inner: Scope) => ({ ...inner, evidence: [cite(scope.file, line), ...scope.evidence] });
    const given = options.has("path") ? [segmentOf(options.get("path"))] : args.map(segmentOf);
    if (VERB.test(name)) this.#match(command, scope);
    else if (name === "root") {
      this.#add("get", scope.level === "resources" ? placed(scope, "collection") : scope, "", line);
    } else if (name === "resources" || name === "resource") {
      for (const arg of args) {
        const inner = withinResource(scope, literalOf(arg), name === "resource", options);
        this.#addAll(resourceRoutes(inner, options, this.app.isApi), scope, line);
        this.#block(block, cited(inner));
        this.#useConcerns(textsOf(options.get("concerns")), cited(inner), line);
      }
    } else if (name === "namespace") {
      // Unlike a scope, a namespace stays in the paths of shallow members.
      const own = new Map([["shallow_path", options.get("path") ?? args[0] ?? OTHER], ...options]);
      this.#block(block, cited(scoped(nested(scope), given, own)));
    } else if (name === "api_version") {
      // Of the versionist gem, where a version in a header adds nothing to the path.
      const path = options.has("path") ? [segmentOf(optionOf(options.get("path"), "value"))] : [];
      this.#block(block, cited(scoped(scope, path, new Map())));
    } else if (name === "scope") {
      const inner = scoped(scope, given, options);
      this.#block(block, given.length > 0 ? cited(inner) : inner);
    } else if (name === "member" || name === "collection" || name === "new") this.#block(block, placed(scope, name));
    else if (name === "nested") this.#block(block, nested(scope));
    else if (name === "shallow") this.#block(block, { ...scope, isShallow: true });
    else if (name === "with_options") this.#block(block, { ...scope, inherited: command.entries });
    else if (name === "concern") block && this.#concerns.set(literalOf(args[0]) ?? "", { file: scope.file, block });
    else if (name === "concerns") this.#useConcerns(args.flatMap(textsOf), scope, line, command);
    else if (name === "draw") this.#include(this.app.drawn(literalOf(args[0]) ?? ""), scope, line);
    else if (name === "mount") {
      const [pair] = command.entries;
      const at = segmentOf(args[0] ? options.get("at") : pair?.value);
      this.#include(this.app.mounted(constantOf(args[0] ?? pair?.key)), cited(scoped(scope, [at], new Map())), line);
    } else if (name === "devise_for") this.#devise(command, scope);
    else if (NO_ROUTES.test(name)) return;
    else if (block && !name.startsWith("use_")) this.#block(block, scope);
    else this.#foreign(scope, line);
  }

  #match({ name, args, entries, options, line }: Command, outer: Scope): void {
    const on = literalOf(options.get("on")) ?? (outer.level === "resource" ? "member" : undefined);
    const scope = on === "member" || on === "collection" || on === "new" ? placed(outer, on) : nested(outer);
    const via = options.get("via") ?? scope.defaults.get("via");
    const methods = name !== "match" ? [name] : via ? textsOf(via) : ["all"];
    // In `get "login" => "sessions#new"` the path is the one key that is no symbol.
    const rocket = entries.find(({ key }) => key?.type !== "text" || !key.isSymbol)?.key;
    for (const target of args.length > 0 ? args : [rocket ?? OTHER]) {
      let path = segmentOf(options.get("path") ?? target);
      if (target.type === "text" && target.isSymbol && !options.has("path")) {
        const isImplied = scope.level && scope.level !== "nested" && CANONICAL.test(target.text);
        path = isImplied ? "" : pathName(scope, target.text);
      }
      if (methods.length === 0) this.#add("all", scope, undefined, line);
      for (const method of methods) this.#add(method, scope, path, line);
    }
  }

  #devise({ args, options, block, line }: Command, scope: Scope): void {
    // Options that come from elsewhere, as ActiveAdmin's do, may move every path.
    const isKnown = args.every(({ type }) => type === "text");
    if (!isKnown) this.#foreign(scope, line);
    for (const name of isKnown ? args.flatMap(textsOf) : []) {
      const modules = this.app.deviseModules(literalOf(options.get("class_name")) ?? pascalCase(singular(name)));
      const { routes, isWhole } = deviseRoutes(name, modules, options, this.app.signOutVia);
      const placedRoutes = routes.map(({ method, path }) => ({ method, path: [...scope.path, ...path] }));
      this.#addAll(placedRoutes, scope, line);
      if (!isWhole) this.#foreign(scope, line);
    }
    this.#block(block, scope);
  }

  #useConcerns(names: readonly string[], scope: Scope, line: number, call?: Command): void {
    for (const name of names) {
      const concern = this.#concerns.get(name);
      const options: Expr = { type: "object", entries: [...(call?.entries ?? [])] };
      if (concern) this.#block(concern.block, { ...scope, file: concern.file }, [options]);
      else this.#foreign(scope, line);
    }
  }

  #include(bodies: readonly Body[], scope: Scope, line: number): void {
    if (bodies.length === 0) this.#foreign(scope, line);
    for (const body of bodies) this.read(body, scope);
  }

  #addAll(routes: readonly { method: string; path: Path }[], scope: Scope, line: number): void {
    for (const { method, path } of routes) {
      if (method === "patch" && !this.app.hasPatch) continue;
      this.#add(method, { ...scope, path }, path.at(-1) === undefined ? undefined : "", line);
    }
  }

  #add(method: string, scope: Scope, path: string | undefined, line: number): void {
    // An optional prefix, as in `scope "(:locale)"`, would list every route twice.
    const prefix = scope.path.map((part) => (part?.includes("(") ? formsOf(part)[0] : part));
    const evidence = [cite(scope.file, line), ...scope.evidence];
    for (const form of path?.includes("(") ? formsOf(path) : [path]) this.list.add(method, prefix, form, evidence);
  }

  #foreign({ file }: Scope, line: number): void {
    if (line > 0) this.list.foreign.push({ path: file.path, line });
  }
}
