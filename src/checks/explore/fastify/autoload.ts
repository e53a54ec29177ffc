import { posix } from "node:path";
import { folderNamed } from "../js/platform.js";
import { FALSE, property, TRUE, textsOf } from "../js/values.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { literalOf } from "../syntax/read.js";
import type { Expr } from "../syntax/syntax.js";
import { pick } from "../trace/data.js";
import type { Paths } from "../trace/routers.js";
import type { Tracer } from "../trace/tracer.js";
import { force, is, UNKNOWN, type Value } from "../trace/values.js";

const PLUGIN = /(?<!\.d)\.[cm]?[jt]s$/;
const INDEX = /(?:^|\/)index\.[cm]?[jt]s$/;

/** The plugins that `@fastify/autoload` registers with these settings, or `undefined` if its folder is not known. */
export function autoloaded(
  settings: Value,
  survey: Survey,
  tracer: Tracer,
  parse: Parse,
): { path: string; plugin: Value; prefix: Paths }[] | undefined {
  const root = folderNamed(property(settings, "dir"));
  if (root === undefined) return undefined;
  const setting = (name: string) => property(settings, name);
  const paths = survey.paths.filter((path) => path.startsWith(root) && PLUGIN.test(path));
  const indexed = new Set(paths.filter((path) => INDEX.test(path)).map((path) => posix.dirname(path)));
  return paths.flatMap((path) => {
    // A folder's index stands for all the files beside it.
    const isLoaded = INDEX.test(path) || !indexed.has(posix.dirname(path)) || setting("indexPattern") !== undefined;
    const file = isLoaded && !path.slice(root.length).match(/(?:^|\/)\./) && survey.repo.read(path);
    if (!file) return [];
    const module = force(tracer.load(file));
    const own = (name: string) =>
      (is(module, "bag") ? property(module, name) : undefined) ?? assigned(parse(file), name);
    const naming = setting("dirNameRoutePrefix");
    const folders = path.slice(root.length).split("/").slice(0, -1).join("/");
    const byFolder = naming === FALSE ? "" : is(naming, "closure") ? UNKNOWN : folders;
    const inner =
      setting("appendAutoPrefix") === TRUE ? [byFolder, own("autoPrefix") ?? ""] : (own("autoPrefix") ?? byFolder);
    const outer = property(setting("options"), "prefix") ?? property(own("autoConfig"), "prefix") ?? "";
    const prefix = textsOf(own("prefixOverride") ?? [outer, inner])?.join("/");
    const named = setting("routeParams") === TRUE ? prefix?.replace(/__|(?<=^|\/)_/g, ":") : prefix;
    return { path, plugin: force(pick(module, "default")), prefix: named === undefined ? undefined : [named] };
  });
}

/** `module.exports.autoPrefix = "/a"` sets a property of a function, which the tracer does not keep. */
function assigned(script: readonly Expr[], name: string): Value {
  for (const node of script) {
    if (node.type !== "assign" || node.target.type !== "member" || literalOf(node.target.key) !== name) continue;
    return node.value.type === "object" ? undefined : (literalOf(node.value) ?? UNKNOWN);
  }
  return undefined;
}
