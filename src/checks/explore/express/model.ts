import type { Model } from "../js/tracing.js";
import { flatten, METHODS, textsOf } from "../js/values.js";
import { type Expr, nameOf } from "../syntax/syntax.js";
import type { Paths, Route, Router } from "../trace/routers.js";
import { FOREIGN, is, type Native, native, type Site, UNKNOWN, type Value } from "../trace/values.js";

/** Stands in for the `express` package, and records what traced code does with it. */
export class ExpressModel implements Model {
  readonly routes: Route[] = [];
  readonly routers = new Map<Value, Router>();
  readonly createRouter = native((_args, site) => this.#create(false, site));
  readonly express: Native = {
    ...native((_args, site) => this.#create(true, site)),
    get: (key) => (key === "Router" ? this.createRouter : FOREIGN),
  };

  packageNamed(specifier: string): Value {
    if (specifier === "express") return this.express;
    return specifier === "express-promise-router" ? this.createRouter : undefined;
  }

  /** A call that looks like routing, on something that could not be traced, is kept to be asked about. */
  untraced(method: string, args: Value[], site: Site): void {
    const { callee } = site.call;
    if (method === "use") this.#mount(undefined, args, site);
    if (callee.type !== "member" || !/(?:\b|_)(?:app|router)$|[a-z](?:App|Router)$/.test(nameOf(callee.object))) return;
    const paths = pathsOf(args[0]);
    if (paths?.length && (method === "route" || (METHODS.includes(method) && args.length > 1))) {
      this.routes.push({ method, paths, site });
    }
  }

  #create(isApp: boolean, site: Site): Native {
    const router: Router = { isApp, site, mounts: [] };
    const self: Native = {
      kind: "native",
      get: (key) =>
        native((args, at) => {
          if (key === "route") return this.#chain(router, pathsOf(args[0]), at);
          if (key === "use") this.#mount(router, args, at);
          // With one argument, `app.get` reads a setting. An empty key is a method whose name is computed.
          else if ((METHODS.includes(key) || key === "") && args.length > 1) {
            this.routes.push({ router, method: key, paths: key ? pathsOf(args[0]) : undefined, site: at });
          } else if (!["set", "enable", "disable", "engine", "param"].includes(key)) return UNKNOWN;
          return self;
        }),
    };
    this.routers.set(self, router);
    return self;
  }

  #chain(router: Router, paths: Paths, chain: Site): Native {
    const self: Native = {
      kind: "native",
      get: (method) =>
        native((_args, site) => {
          if (METHODS.includes(method)) this.routes.push({ router, method, paths, site, chain });
          return self;
        }),
    };
    return self;
  }

  #mount(parent: Router | undefined, args: Value[], site: Site): void {
    const children = flatten(args).flatMap((value) => this.routers.get(value) ?? []);
    if (children.length === 0) return;
    const paths =
      args.length === 1 || this.#isMiddleware(flatten(args)[0], site.call.args[0]) ? [""] : pathsOf(args[0]);
    for (const child of children) child.mounts.push({ parent, paths, site });
  }

  /** The first argument of `use` is a path or a middleware. Where its value is not known, only its name can tell. */
  #isMiddleware(value: Value, code: Expr | undefined): boolean {
    if (typeof value === "string") return false;
    if (is(value, "closure") || this.routers.has(value)) return true;
    const name = code ? nameOf(code) : "";
    if (/prefix|path|ur[li]|base|root|mount|version|config|env\b|setting|join|\.get/i.test(name)) return false;
    return (is(value, "foreign") && name.endsWith("()")) || /auth|middleware|guard|limit|valid|verify|cors/i.test(name);
  }
}

/** A string that starts with a letter is no path: Express would never match it. */
function pathsOf(value: Value): Paths {
  return textsOf(value)?.filter((path) => /^(?:[/*{(]|$)/.test(path));
}
