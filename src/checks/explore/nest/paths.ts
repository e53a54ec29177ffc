import type { FactDraft } from "../../../reduce/shapes.js";
import { FALSE, flatten, property, textsOf } from "../js/values.js";
import { endpoint, routePath } from "../routes.js";
import type { Paths } from "../trace/routers.js";
import { citeSite } from "../trace/sites.js";
import { is, type Site, type Value } from "../trace/values.js";
import { type Handler, type Mark, pathsOf } from "./decorators.js";
import type { App } from "./model.js";

/** More paths than this for one handler are a maze, not an API. */
const MAX_PATHS = 100;

/** A handler's endpoints, under the global prefix, the version, the module and the controller; or what is not known. */
export function place(
  app: App,
  module: Value,
  controller: Mark,
  handler: Handler,
): { facts: FactDraft[] } | { unknown: Site; isGlobal: boolean } {
  const mount = app.mounts.get(module);
  const parts = [
    ...(mount ? [mount] : []),
    { paths: pathsOf(controller.argument), site: controller.site },
    { paths: handler.paths, site: handler.site },
  ];
  let paths = [""];
  for (const part of parts) {
    const inner = part.paths;
    if (!inner || paths.length * inner.length > MAX_PATHS) return { unknown: part.site, isGlobal: false };
    paths = paths.flatMap((outer) => inner.map((path) => `${outer}/${path}`));
  }
  const own =
    handler.version ?? (is(controller.argument, "bag") ? property(controller.argument, "version") : undefined);
  const versions = versionsOf(app.versioning?.options, own, app.versioning !== undefined);
  if (!versions || versions.length > MAX_PATHS) {
    const isOwn = own !== undefined && !textsOf(own);
    return { unknown: (isOwn ? undefined : app.versioning?.site) ?? controller.site, isGlobal: !isOwn };
  }
  const facts: FactDraft[] = [];
  for (const path of paths) {
    const prefix = app.prefix && !isExcluded(app.prefix.exclude, handler.method, path) ? app.prefix : undefined;
    const start = prefix ? prefix.value : "";
    if (typeof start !== "string") return { unknown: prefix?.site ?? app.site, isGlobal: true };
    for (const version of versions) {
      const sites = [
        ...parts.map(({ site }) => site).reverse(),
        version ? app.versioning?.site : undefined,
        prefix?.site,
      ];
      const evidence = sites.flatMap((site) => (site ? citeSite(site) : []));
      facts.push(endpoint(handler.method, [start, version, path], ...evidence));
    }
  }
  return { facts };
}

/** Only URI versioning, which is the default, shows in the path. */
function versionsOf(options: Value, own: Value, isEnabled: boolean): Paths {
  const type = property(options, "type") ?? "URI";
  if (!isEnabled || (typeof type === "string" && type !== "URI")) return [""];
  const versions = textsOf(own ?? property(options, "defaultVersion") ?? "");
  if (versions?.every((version) => version === "")) return [""];
  const given = property(options, "prefix") ?? "v";
  const prefix = given === FALSE ? "" : given;
  if (typeof prefix !== "string" || type !== "URI") return undefined;
  return versions?.map((version) => version && prefix + version);
}

function isExcluded(exclude: Value, method: string, path: string): boolean {
  return flatten([exclude]).some((rule) => {
    const pattern = is(rule, "bag") ? property(rule, "path") : rule;
    const only = is(rule, "bag") ? property(rule, "method") : "ALL";
    return typeof pattern === "string" && (only === "ALL" || only === method) && matches(pattern, routePath([path]));
  });
}

/** By segments, so that no pattern of the project is ever run as a regular expression. */
function matches(pattern: string, path: string): boolean {
  const wildcard = pattern.search(/\(\.\*\)|\{\/?\*|(?::\w{1,100})?\*/);
  const wanted = `/${wildcard < 0 ? pattern : pattern.slice(0, wildcard)}`.split("/").filter(Boolean);
  const segments = path.split("/").filter(Boolean);
  const fits = wanted.every((part, at) => segments[at] === part || (part.startsWith(":") && at < segments.length));
  if (wildcard < 0) return fits && segments.length === wanted.length;
  // `docs/*` needs something after the slash, and `docs{/*rest}` does not.
  return fits && (segments.length > wanted.length || pattern[wildcard - 1] !== "/");
}
