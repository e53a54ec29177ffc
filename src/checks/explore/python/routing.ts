import type { Found } from "../facts.js";
import { nameOf } from "../syntax/syntax.js";
import { type Paths, placeRoutes, type Route, type Router } from "../trace/routers.js";
import type { Site, Value } from "../trace/values.js";
import type { Made } from "./outside.js";
import type { Program } from "./program.js";

/** What FastAPI's and Flask's rules share: routers that are objects, and calls on them. */

export const VERBS = ["get", "post", "put", "patch", "delete", "head", "options"];

export function pathsOf(...parts: Value[]): Paths {
  const given = parts.filter((part) => part !== undefined);
  return given.every((part) => typeof part === "string") ? [given.join("/")] : undefined;
}

/** HEAD and OPTIONS count only where a route serves nothing else. */
export function listedMethods(methods: readonly string[]): string[] {
  const all = [...new Set(methods.map((method) => method.toLowerCase()))].filter((one) => VERBS.includes(one));
  const main = all.filter((method) => method !== "head" && method !== "options");
  return main.length > 0 ? main : all;
}

/** An app that is handed in from somewhere that was not traced. */
export function appAt({ site }: Made): Router {
  return { isApp: true, site, mounts: [] };
}

export class Routing {
  readonly routes: Route[] = [];
  readonly #routers = new Map<Made | undefined, Router>();

  constructor(
    readonly program: Program,
    /** Whether a call makes an app, or a router; `undefined` if it makes neither. */
    readonly isApp: (made: Made) => boolean | undefined,
  ) {}

  routerOf(made: Made | undefined): Router | undefined {
    const isApp = made && this.isApp(made);
    if (!made || isApp === undefined) return undefined;
    const router = this.#routers.get(made) ?? { isApp, site: made.site, mounts: [] };
    this.#routers.set(made, router);
    return router;
  }

  /**
   * Visits each call of one of `methods` on a router, with the call that made the router. A function that nothing was
   * seen to call is taken at its word if it names its argument `app`; any other receiver is left to be asked about.
   */
  each(methods: RegExp, visit: (call: Made, router: Router | undefined, owner: Made | undefined) => void): void {
    const { program } = this;
    const traced = new Set<Site["call"]>();
    for (const call of program.made) {
      const owner =
        methods.test(call.word) && /^(?:router\.)?\w+$/.test(call.keys) ? program.madeOf(call.of) : undefined;
      const router = this.routerOf(owner);
      const isCurrent = call.path === `flask.current_app.${call.word}` && methods.test(call.word);
      if (!router && !isCurrent) continue;
      traced.add(call.site.call);
      program.attempt(call.site.file, () => visit(call, router ?? appAt(call), owner));
    }
    for (const call of program.untraced.filter(({ word, site }) => methods.test(word) && !traced.has(site.call))) {
      const { callee, line } = call.site.call;
      const receiver = callee.type === "member" ? nameOf(callee.object) : "";
      const isDecorator = call.site.file.lines[line - 1]?.trimStart().startsWith("@");
      if (!isDecorator && !call.word.includes("_")) continue;

      const router = /^(?:this\.)?(?:app|application)$/.test(receiver) ? appAt(call) : undefined;
      program.attempt(call.site.file, () => visit(call, router, undefined));
    }
  }

  place(framework: string): Found {
    const { survey, unfinished } = this.program;
    return placeRoutes(
      { framework, routes: this.routes, routers: this.#routers.values(), unfinished: [...unfinished] },
      survey,
    );
  }
}
