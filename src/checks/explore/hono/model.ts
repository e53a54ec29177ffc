import { groupBy } from "../../../text/collections.js";
import type { Model } from "../js/tracing.js";
import { flatten, METHODS, property, standIn, textsOf, written } from "../js/values.js";
import { nameOf } from "../syntax/syntax.js";
import type { Paths, Route, Router } from "../trace/routers.js";
import { FOREIGN, force, is, type Native, native, type Site, UNKNOWN, type Value } from "../trace/values.js";

const ADAPTER =
  /^(?:@hono\/node-server(?:\/vercel)?|hono\/(?:vercel|netlify|aws-lambda|lambda-edge|cloudflare-pages))$/;
const ROUTE_FILE = /(?:^|\/)(?:rout(?:es|ers)|controllers|handlers|modules|features)\/|[.-]route[rs]?\.\w+$/;

/** Stands in for `hono` and `@hono/zod-openapi`. */
export class HonoModel implements Model {
  readonly routes: Route[] = [];
  readonly #routers: Router[] = [];
  /** `basePath` gives a view of the same app, so each view leads to the router that `new Hono()` made. */
  readonly #apps = new Map<Value, Router>();
  readonly #served = new Set<Router>();

  readonly #hono = native((_args, site) => {
    // A factory makes the app and its parts on one line, so each gets a site of its own.
    const app: Router = { isApp: true, site: { ...site, call: { ...site.call } }, mounts: [] };
    return this.#view(app, app);
  });

  packageNamed(specifier: string): Value {
    const same = native(([first]) => first);
    if (/^hono(?:\/tiny|\/quick)?$/.test(specifier)) return standIn({ Hono: this.#hono }, FOREIGN);
    if (specifier === "@hono/zod-openapi")
      return standIn({ OpenAPIHono: this.#hono, createRoute: same, defineOpenAPIRoute: same, $: same }, FOREIGN);
    if (specifier === "chanfana") return standIn({ fromHono: same }, FOREIGN);
    if (specifier === "hono/factory")
      return standIn({ createFactory: native(() => standIn({ createApp: this.#hono }, FOREIGN)) }, FOREIGN);
    if (!ADAPTER.test(specifier)) return undefined;
    const serve = native(([first]) => {
      const app = this.#apps.get(force(first));
      if (app) this.#served.add(app);
      return FOREIGN;
    });
    return standIn({}, serve);
  }

  /** A call that looks like routing, on something that could not be traced, is kept to be asked about. */
  untraced(method: string, args: Value[], site: Site): void {
    const { callee } = site.call;
    if (method === "route") this.#mount(undefined, args, site);
    if (callee.type !== "member" || !/(?:\b|_)(?:app|router)$|[a-z](?:App|Router)$/.test(nameOf(callee.object))) return;
    const paths = textsOf(args[0]);
    if (METHODS.includes(method) && args.length > 1 && paths?.[0]?.startsWith("/"))
      this.routes.push({ method, paths, site });
  }

  /** Apps and their parts are made alike, so one that is not seen to be mounted has to be told by other signs. */
  routers(): Router[] {
    const apps = new Set(this.#apps.values());
    const routes = groupBy(this.routes, ({ router }) => router);
    const parents = new Set(
      this.#routers.flatMap((one) => (apps.has(one) ? one.mounts.map(({ parent }) => parent) : [])),
    );
    const mounted = new Set(this.routes.filter(({ router }) => router?.mounts.length).map(({ site }) => site.call));
    const loose = [...apps].filter(({ mounts }) => mounts.length === 0);
    for (const app of loose) {
      const [first] = routes.get(app) ?? [];
      if (this.#served.has(app) || (!first && !parents.has(app))) continue;
      const isCopy = first !== undefined && mounted.has(first.site.call);
      const isPart = ROUTE_FILE.test((first ?? app).site.file.path) && loose.length > 1;
      app.isApp = !isCopy && !isPart;
    }
    return this.#routers;
  }

  #view(router: Router, app: Router): Native {
    // `app.get("/a", h).post(h)` serves both methods at the path named last.
    let last: Paths = ["/"];
    const call = (key: string, args: Value[], site: Site): Value => {
      const add = (methods: Paths, paths: Paths) => {
        for (const method of methods ?? [""])
          this.routes.push({ router, method: method.toLowerCase(), paths: methods && paths, site });
      };
      const describe = (route: Value) => add(textsOf(written(route, "method")), textsOf(written(route, "path")));
      if (key === "basePath")
        return this.#view({ isApp: false, site, mounts: [{ parent: router, paths: textsOf(args[0]), site }] }, app);
      if (METHODS.includes(key) || key === "use") {
        if (!startsWithHandler(args, site)) last = textsOf(args[0]);
        else if (key === "use") last = ["*"];
        if (key !== "use") add([key], last);
      } else if (key === "on") add(textsOf(args[0]), textsOf(args[1]));
      else if (key === "openapi") describe(args[0]);
      else if (key === "openapiRoutes") for (const one of flatten([args[0]])) describe(property(one, "route"));
      else if (key === "doc" || key === "doc31") add(["get"], textsOf(args[0]));
      else if (key === "route") this.#mount(router, args, site);
      // An empty key is a method whose name is computed.
      else if (key === "") add(undefined, undefined);
      else if (!["onError", "notFound", "mount"].includes(key)) return UNKNOWN;
      return self;
    };
    const self: Native = {
      kind: "native",
      get: (key) => {
        if (key === "fetch" || key === "fire") this.#served.add(app);
        return native((args, site) => call(key, args, site));
      },
    };
    this.#routers.push(router);
    this.#apps.set(self, app);
    return self;
  }

  #mount(parent: Router | undefined, [path, child]: Value[], site: Site): void {
    const app = this.#apps.get(force(child));
    app?.mounts.push({ parent, paths: textsOf(path), site });
  }
}

/** Where the first argument's value is not known, the way that it is written tells a middleware from a path. */
function startsWithHandler(args: Value[], { call }: Site): boolean {
  const first = force(args[0]);
  if (typeof first === "string") return false;
  const [code] = call.args;
  if (args.length === 1 || is(first, "closure") || code?.type === "spread") return true;
  const name = code ? nameOf(code) : "";
  return (is(first, "foreign") && name.endsWith("()")) || /middleware|guard|validator/i.test(name);
}
