import type { Model, Pass } from "../js/tracing.js";
import { flatten, property, settled, standIn, textsOf } from "../js/values.js";
import { keyOf } from "../syntax/read.js";
import { walk } from "../syntax/syntax.js";
import type { Paths } from "../trace/routers.js";
import type { Tracer } from "../trace/tracer.js";
import {
  type ClassValue,
  FOREIGN,
  force,
  is,
  type Native,
  native,
  type Site,
  UNKNOWN,
  type Value,
} from "../trace/values.js";
import { NestConfig } from "./config.js";
import { Decorators } from "./decorators.js";

export interface App {
  site: Site;
  root: Value;
  /** Each controller, with the modules that list it. */
  controllers: Map<ClassValue, Set<ClassValue>>;
  /** The paths that `RouterModule` gives to modules. */
  mounts: Map<Value, { paths: Paths; site: Site }>;
  /** False if a module or a controller could not be traced, so the app may have more than were seen. */
  isWhole: boolean;
  listens: boolean;
  prefix?: { value: Value; exclude: Value; site: Site };
  versioning?: { options: Value; site: Site };
}

const MAX_MODULES = 5000;

/** Stands in for the `@nestjs` packages, and records each app with its modules and settings. */
export class NestModel implements Model {
  readonly apps: App[] = [];
  /** Settings made on an app that could not be traced. */
  readonly strays: { method: string; args: Value[]; site: Site }[] = [];
  readonly tracer: Tracer;
  readonly decorators = new Decorators(() => this.tracer);
  readonly #config: NestConfig;
  readonly #tables = new Map<Value, { routes: Value; site: Site }>();

  readonly #register = native(([routes], site) => {
    const table = native(() => FOREIGN);
    this.#tables.set(table, { routes, site });
    return table;
  });
  readonly #core = standIn(
    {
      NestFactory: standIn({ create: native(([root], site) => this.#create(force(root), site)) }, FOREIGN),
      RouterModule: standIn({ register: this.#register, forRoutes: this.#register }, FOREIGN),
    },
    FOREIGN,
  );

  constructor(pass: Pass) {
    this.tracer = pass.tracer(this);
    this.#config = new NestConfig(() => this.tracer, pass.usesDefaults);
  }

  packageNamed(specifier: string): Value {
    if (/^@nestjs\/common(?:\/|$)/.test(specifier)) return this.decorators.common;
    if (/^@(?:nestjsx|dataui)\/crud$/.test(specifier)) return this.decorators.crud;
    if (specifier === "@nestjs/core" || specifier === "nest-router") return this.#core;
    return specifier === "@nestjs/config" ? this.#config.package : undefined;
  }

  untraced(method: string, args: Value[], site: Site): void {
    if (method === "setGlobalPrefix" || method === "enableVersioning") this.strays.push({ method, args, site });
  }

  #create(root: Value, site: Site): Native {
    const app: App = { site, root, controllers: new Map(), mounts: new Map(), isWhole: true, listens: false };
    this.apps.push(app);
    this.#explore(app);
    const self: Native = {
      kind: "native",
      get: (key) =>
        native((args, at) => {
          if (key === "get" || key === "resolve") return this.#provider(force(args[0]), at);
          if (key === "listen" || key === "init") app.listens = true;
          configure(app, key, args, at);
          return /^get[A-Z]/.test(key) ? FOREIGN : self;
        }),
    };
    return self;
  }

  /** A project often wraps `ConfigService` in a class of its own, with a getter for each setting. */
  #provider(token: Value, site: Site): Value {
    if (!is(token, "class")) return typeof token === "string" ? UNKNOWN : token;
    if (!/config|env|setting/i.test(token.code.name)) return UNKNOWN;
    const instance = this.tracer.call(token, [this.#config.service], site);
    const get = (key: string) => {
      const value = property(instance, key);
      const isGetter = is(value, "closure") && token.scope.file.text.includes(`get ${key}(`);
      return isGetter ? this.tracer.call(value, [], site) : value;
    };
    return { kind: "native", get };
  }

  #explore(app: App): void {
    const modules = new Set([app.root]);
    const add = (list: Value) => {
      for (const one of flatten([list ?? []])) if (modules.size < MAX_MODULES) modules.add(one);
    };
    for (const module of modules) {
      const table = this.#tables.get(module);
      if (table) this.#mount(app, table.routes, [""], table.site, new Set());
      if (is(module, "unknown")) app.isWhole = false;
      // A dynamic module is an object that names its class.
      const type = is(module, "bag") ? property(module, "module") : module;
      const mark = is(module, "class") ? this.decorators.markOf(module, "Module") : undefined;
      const settings = is(module, "bag") ? module : mark?.argument;
      if (!is(type, "class")) continue;
      add([type, property(settings, "imports") ?? []]);
      const listed = flatten([property(settings, "controllers") ?? []]);
      for (const one of [...listed, ...(mark ? this.#named(mark.site, type) : [])]) {
        if (is(one, "unknown")) app.isWhole = false;
        if (!is(one, "class")) continue;
        if (!this.decorators.markOf(one, "Controller")) add(one);
        else app.controllers.set(one, (app.controllers.get(one) ?? new Set()).add(type));
      }
    }
  }

  /** The classes that a module's lists name behind a condition or inside a call, where tracing loses them. */
  #named({ call }: Site, module: ClassValue): Value[] {
    const lists = call.args.flatMap((one) => (one.type === "object" ? one.entries : []));
    const nodes = walk(
      lists.filter((one) => /^(?:imports|controllers)$/.test(keyOf(one) ?? "")).map(({ value }) => value),
    );
    return nodes
      .filter((node) => node.type === "name" && /(?:Module|Controller)$/.test(node.name))
      .map((node) => this.decorators.evaluate(node, module))
      .filter((value) => is(value, "class"));
  }

  #mount(app: App, routes: Value, outer: Paths, site: Site, seen: Set<Value>): void {
    for (const route of flatten([routes])) {
      if (is(route, "class")) app.mounts.set(route, { paths: outer, site });
      if (!is(route, "bag") || seen.has(route)) continue;
      seen.add(route);
      const paths = textsOf([outer ?? UNKNOWN, property(route, "path") ?? ""])?.join("/");
      const inner = [property(route, "module"), property(route, "children")];
      this.#mount(app, inner, paths === undefined ? undefined : [paths], site, seen);
    }
  }
}

export function configure(app: App, method: string, [first, second]: Value[], site: Site): void {
  if (method === "enableVersioning") app.versioning = { options: settled(first), site };
  if (method !== "setGlobalPrefix") return;
  // Two calls lie on two branches, and which of them runs is not known.
  const value = app.prefix && app.prefix.value !== force(first) ? UNKNOWN : force(first);
  app.prefix = { value, exclude: property(second, "exclude"), site };
}
