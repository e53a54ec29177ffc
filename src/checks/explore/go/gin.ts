import type { SourceFile } from "../../../repo/cite.js";
import { callsIn, lastName } from "../syntax/read.js";
import type { Expr, Fn } from "../syntax/syntax.js";
import type { Paths, Route, Router } from "../trace/routers.js";
import { force, type Native, native, type Site, UNKNOWN, type Value } from "../trace/values.js";

export const GIN = "github.com/gin-gonic/gin";
const VERB = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any)$/;

/** Stands in for the `gin` package, and records what traced code does with it. */
export class GinModel {
  readonly routes: Route[] = [];
  readonly routers = new Map<Value, Router>();
  /** Calls that hand a router to a method of something that could not be traced, such as an interface. */
  readonly handed: { method: string; args: Value[]; site: Site }[] = [];
  readonly gin: Native = {
    kind: "native",
    get: (name) => (name === "New" || name === "Default" ? native((_args, site) => this.#create(true, site)) : UNKNOWN),
  };

  /** An engine is the root wherever it came from, while a group that was not traced has no known prefix. */
  ofType(name: string, site: Site): Value {
    return /^(?:Engine|RouterGroup|IRouter|IRoutes)$/.test(name) ? this.#create(name === "Engine", site) : undefined;
  }

  untraced(method: string, args: Value[], site: Site): void {
    if (args.some((arg) => this.routers.has(force(arg)))) this.handed.push({ method, args, site });
  }

  /** Keeps each call that looks like routing and that tracing never got to, so that it is asked about. */
  addMissed(file: SourceFile, script: readonly Expr[]): void {
    const seen = new Set(this.routes.flatMap(({ site }) => (site.file.path === file.path ? site.call.line : [])));
    for (const call of callsIn(script)) {
      const method = lastName(call);
      // Loggers have an `Any` too.
      if (!VERB.test(method) || method === "Any" || call.args.length < 2 || seen.has(call.line)) continue;
      this.#add(undefined, [method], "", { file, call });
    }
  }

  #create(isApp: boolean, site: Site, mounts: Router["mounts"] = []): Native {
    const self: Native = {
      kind: "native",
      get: (key) => (key === "RouterGroup" ? self : native((args, at) => this.#call(self, key, args, at))),
    };
    this.routers.set(self, { isApp, site, mounts });
    return self;
  }

  #call(self: Native, key: string, [first, second, third]: Value[], site: Site): Value {
    const router = this.routers.get(self);
    if (key === "Group") return this.#create(false, site, [{ parent: router, paths: textsOf(first), site }]);
    if (VERB.test(key)) this.#add(router, [key], first, site);
    else if ((key === "Handle" || key === "Match") && third !== undefined)
      this.#add(router, textsOf(first), second, site);
    else if (!/^(?:Use|With|Static\w*)$/.test(key)) return UNKNOWN;
    return self;
  }

  #add(router: Router | undefined, methods: Paths, path: Value, site: Site): void {
    for (const method of methods ?? [""]) {
      const paths = methods && textsOf(path);
      this.routes.push({ router, method: method === "Any" ? "all" : method.toLowerCase(), paths, site });
    }
  }
}

/** A handler runs long after the wiring, and leads into all the rest of the code. */
export function isHandler({ bindings }: Fn): boolean {
  return bindings.some(({ annotation }) => annotation === "*gin.Context");
}

function textsOf(value: Value): Paths {
  const texts = [force(value)].flat().map(force);
  return texts.every((text) => typeof text === "string") ? texts : undefined;
}
