import type { Evidence } from "../../../reduce/shapes.js";
import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import type { Found } from "../facts.js";
import { askPaths, askPrefixes, endpoint, type Place } from "../routes.js";
import type { Survey } from "../survey.js";
import { citeSite, placeOf } from "./sites.js";
import type { Site } from "./values.js";

/** A router that is reachable by more paths than this is a maze, not an API. */
const MAX_PREFIXES = 100;

/** `undefined` where the code computes a path in a way that cannot be followed. */
export type Paths = string[] | undefined;

export interface Router {
  isApp: boolean;
  site: Site;
  /** `parent` is missing if what it is mounted on could not be traced. */
  mounts: { parent?: Router; paths: Paths; site: Site }[];
}

export interface Route {
  router?: Router;
  method: string;
  paths: Paths;
  site: Site;
  /** The `.route()` call that it is chained to. */
  chain?: Site;
}

/** What tracing saw of a framework whose routers are mounted on each other. A group is a router mounted on its parent. */
export interface Traced {
  readonly framework: string;
  readonly routes: readonly Route[];
  readonly routers: Iterable<Router>;
  readonly unfinished: readonly SourceFile[];
}

interface Prefix {
  path: string;
  /** The mounts that add to it, innermost first. */
  evidence: Evidence[];
}

/** Joins each route to its prefixes. Code may be traced more than once, so a line is in doubt only if no pass settled it. */
export function placeRoutes({ framework, routes, routers, unfinished }: Traced, survey: Survey): Found {
  const { say } = survey;
  const all = [...routers];
  const mounted = new Set(all.filter(({ mounts }) => mounts.length > 0).map(({ site }) => site.call));
  const known = new Map<Router, Prefix[]>();

  function prefixesOf(router: Router | undefined): Prefix[] {
    if (!router) return [];
    if (router.isApp && !mounted.has(router.site.call)) return [{ path: "", evidence: [] }];
    const seen = known.get(router);
    if (seen) return seen;
    // Set first, so that a router mounted on itself ends here.
    known.set(router, []);
    const prefixes = router.mounts.flatMap(({ parent, paths = [], site }) =>
      prefixesOf(parent).flatMap((outer) =>
        paths.map((path) => ({
          path: `${outer.path}/${path}`,
          evidence: /^\/?$/.test(path) ? outer.evidence : [citeSite(site), ...outer.evidence],
        })),
      ),
    );
    known.set(router, prefixes.length > MAX_PREFIXES ? [] : prefixes);
    return prefixesOf(router);
  }

  const chains = new Set(routes.filter(({ method }) => method !== "all").map(({ chain }) => chain));
  const served = routes.filter(
    (route) => !isBlanket(route) && !(route.method === "all" && route.chain && chains.has(route.chain)),
  );
  const facts = served.flatMap(({ router, method, paths = [], site, chain }) =>
    prefixesOf(router).flatMap((prefix) =>
      paths.map((path) => {
        const evidence = [site, ...(chain ? [chain] : [])].map(citeSite);
        return endpoint(method, [prefix.path, path], ...evidence, ...prefix.evidence);
      }),
    ),
  );
  const unnamed = neverSettled([...served, ...all.flatMap(({ mounts }) => mounts)], ({ paths }) => paths !== undefined);
  const unplaced = neverSettled(served, ({ router }) => prefixesOf(router).length > 0);
  const cut = askUnfinished(unfinished, survey);
  return { facts, questions: [...askPaths(unnamed, say), ...askPrefixes(unplaced, framework, say), ...cut] };
}

/** Notes the files in which tracing reached its limit, with one question for them all. */
export function askUnfinished(unfinished: readonly SourceFile[], { repo, say }: Survey): string[] {
  for (const { path } of unfinished) repo.skip(path, "partly read: too involved to trace its routes");
  return unfinished
    .slice(0, 1)
    .map(({ path }) =>
      say(
        `Are routes missing? Tracing reached its limit in ${path}; the scope manifest lists each file left unfinished.`,
        `一覧にないルートはありますか。${path} で解析の上限に達しました。解析を終えていないファイルはスコープマニフェストにあります。`,
      ),
    );
}

function neverSettled<T extends { site: Site }>(items: T[], isSettled: (item: T) => boolean): Place[] {
  return [...groupBy(items, ({ site }) => site.call).values()]
    .filter((same) => !same.some(isSettled))
    .map(([{ site }]) => placeOf(site));
}

/** `all("*")` and `options("*")` are guards, preflights and 404 handlers. */
function isBlanket({ method, paths }: Route): boolean {
  const isWildcard = (path: string) => /^\{?\/?\{?(?:\*\w*|\(\.\*\))\}?$/.test(path);
  return (method === "all" || method === "options") && paths !== undefined && paths.every(isWildcard);
}
