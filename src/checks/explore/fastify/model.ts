import type { Model, Pass } from "../js/tracing.js";
import { METHODS, property, standIn, TRUE, textsOf, written } from "../js/values.js";
import type { Survey } from "../survey.js";
import { nameOf } from "../syntax/syntax.js";
import { pick } from "../trace/data.js";
import type { Paths, Route, Router } from "../trace/routers.js";
import type { Tracer } from "../trace/tracer.js";
import { bag, FOREIGN, force, is, type Native, native, type Site, UNKNOWN, type Value } from "../trace/values.js";
import { autoloaded } from "./autoload.js";

const RECEIVER = /(?:\b|_)(?:fastify|app|server|instance|router)(?:\.withTypeProvider\(\))?$/i;
const CHAINED = /^(?:with|add|set|decorate)[A-Z]|^(?:decorate|after|ready)$/;

/** Stands in for `fastify`, `fastify-plugin` and `@fastify/autoload`. Each registered plugin gets a router of its own. */
export class FastifyModel implements Model {
  readonly routes: Route[] = [];
  readonly routers: Router[] = [];
  readonly tracer: Tracer;
  /** What `fastify-plugin` wrapped. It runs on its parent's instance, where its own prefix has no effect. */
  readonly #unscoped = new Set<Value>();
  readonly #decorations = new Map<string, Value>();
  readonly #loading = new Set<string>();
  readonly #autoload: Native = { kind: "native", get: () => this.#autoload };

  readonly #fastify = native((_args, site) => this.#instance({ isApp: true, site, mounts: [] }));
  readonly #wrap = native(([plugin, options]) => {
    if (property(options, "encapsulate") !== TRUE) this.#unscoped.add(force(pick(plugin, "default")));
    return plugin;
  });

  constructor(
    readonly survey: Survey,
    readonly pass: Pass,
  ) {
    this.tracer = pass.tracer(this);
  }

  packageNamed(specifier: string): Value {
    const callable = (main: Native, ...names: string[]) =>
      standIn(Object.fromEntries(names.map((name) => [name, main])), FOREIGN, main.call);
    if (specifier === "fastify") return callable(this.#fastify, "fastify");
    if (specifier === "fastify-plugin") return callable(this.#wrap, "fastifyPlugin");
    return /^(?:@fastify\/|fastify-)autoload$/.test(specifier) ? this.#autoload : undefined;
  }

  /** As `fastify start` does, makes an app and registers the plugin on it. */
  start(plugin: Value, site: Site): void {
    // Routers are told apart by their site, and the plugin's takes this one.
    this.#register({ isApp: true, site: { ...site, call: { ...site.call } }, mounts: [] }, plugin, bag(), site);
  }

  /** A call that looks like routing, on something that could not be traced, is kept to be asked about. */
  untraced(method: string, args: Value[], site: Site): void {
    const { callee } = site.call;
    if (callee.type !== "member" || !RECEIVER.test(nameOf(callee.object))) return;
    const paths = textsOf(method === "route" ? property(args[0], "url") : args[0]);
    const isRoute = method === "route" || (METHODS.includes(method) && args.length > 1);
    if (isRoute && paths?.[0]?.startsWith("/")) this.routes.push({ method, paths, site });
  }

  #instance(router: Router): Native {
    const call = (key: string, args: Value[], site: Site): Value => {
      const [first, second] = args;
      if (key === "register") this.#register(router, first, this.#options(second, self, site), site);
      else if (key === "route") this.#route(router, first, site);
      // An empty key is a method whose name is computed.
      else if (key === "" || METHODS.includes(key))
        this.routes.push({ router, method: key, paths: key ? textsOf(first) : undefined, site });
      else if (key === "decorate" && typeof first === "string") this.#decorations.set(first, second);
      else if (key === "after") this.tracer.call(first, [], site);
      return self;
    };
    const self: Native = {
      kind: "native",
      get: (key) =>
        ["register", "route", "", ...METHODS].includes(key) || CHAINED.test(key)
          ? native((args, site) => call(key, args, site))
          : this.#decorations.get(key),
    };
    this.routers.push(router);
    return self;
  }

  /** Options may be a function of the parent instance. */
  #options(given: Value, parent: Native, site: Site): Value {
    const options = force(given);
    return is(options, "closure") ? this.tracer.call(options, [parent], site) : (options ?? bag());
  }

  #route(router: Router, options: Value, site: Site): void {
    const methods = textsOf(written(options, "method"));
    const paths = methods && (textsOf(written(options, "url")) ?? textsOf(written(options, "path")));
    for (const method of methods ?? [""]) this.routes.push({ router, method: method.toLowerCase(), paths, site });
  }

  #register(parent: Router, module: Value, options: Value, site: Site, given?: { prefix: Paths }): void {
    const plugin = force(pick(module, "default"));
    if (plugin === this.#autoload) this.#load(parent, options, site);
    if (!is(plugin, "closure")) return;
    const own = given ? given.prefix : textsOf(property(options, "prefix") ?? "");
    const prefix = this.#unscoped.has(plugin) ? [""] : own;
    const router: Router = { isApp: false, site, mounts: [{ parent, paths: prefix, site }] };
    const routes = this.routes.length;
    this.tracer.call(plugin, [this.#instance(router), options, UNKNOWN], site);
    // The prefix of a plugin without routes is not worth a question.
    if (this.routes.length === routes) router.mounts = [{ parent, paths: prefix ?? [], site }];
  }

  #load(parent: Router, settings: Value, site: Site): void {
    const found = autoloaded(settings, this.survey, this.tracer, this.pass.parse);
    if (!found) this.routes.push({ router: parent, method: "", paths: undefined, site });
    for (const { path, plugin, prefix } of found ?? []) {
      if (this.#loading.has(path)) continue;
      this.#loading.add(path);
      const described =
        is(plugin, "bag") && plugin.props.has("method") ? [plugin] : Array.isArray(plugin) ? plugin : [];
      const router: Router = { isApp: false, site, mounts: [{ parent, paths: prefix, site }] };
      for (const route of described) if (property(route, "method")) this.#route(router, route, site);
      this.#register(parent, plugin, property(settings, "options") ?? bag(), site, { prefix });
      this.#loading.delete(path);
    }
  }
}
