import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import type { Found } from "../facts.js";
import { type Code, isA, part } from "../follow/code.js";
import { Follower } from "../follow/follower.js";
import { allIn } from "../follow/scan.js";
import { scriptsUsing } from "../js/users.js";
import { isRedirect, shownBy } from "../pages/react-views.js";
import { FRAME } from "../pages/sightings.js";
import { askPaths, page } from "../routes.js";
import type { Survey } from "../survey.js";
import { lastName } from "../syntax/read.js";
import type { Call } from "../syntax/syntax.js";

const PACKAGES = ["@tanstack/react-router", "@tanstack/solid-router", "@tanstack/vue-router", "@tanstack/router"];
const MAX_DEPTH = 20;

interface Route {
  /** As the router names it, with pathless layouts and groups. An index route's ends in a slash. */
  readonly id: string | undefined;
  readonly evidence: Evidence;
  /** The names of what it shows. */
  readonly shown: readonly string[];
}

export async function find(survey: Survey): Promise<Found> {
  const files = scriptsUsing(survey, PACKAGES, /\bcreate(?:File|LazyFile)?Route\b|\bnew (?:File)?Route\b/);
  if (files.length === 0) return { facts: [] };
  const follower = await Follower.of(survey, files);
  const routes: Route[] = [];
  follower.each(files, (script) => {
    const calls = allIn(script).filter((code) => isA(code, "call"));
    const isLazy = (call: Call) =>
      calls.some(({ node }) => node.callee.type === "member" && node.callee.object === call);
    for (const call of calls) routes.push(...fileRoute(follower, call), ...codeRoute(follower, call, isLazy));
  });
  const ids = routes.flatMap(({ id }) => id ?? []);
  const views = routes.filter(({ shown }) => !shown.every((name) => isRedirect(name) || name === "Outlet"));
  const facts = views.flatMap(({ id, evidence, shown }) => {
    if (id === undefined || /\/(?:_[^/]*|\([^/]*\))$/.test(id)) return [];
    const hasChildren = !id.endsWith("/") && ids.some((other) => other.startsWith(`${id}/`));
    const isFrame =
      ids.includes(`${id}/`) || /\/route\.\w+$/.test(evidence.path) || shown.some((name) => FRAME.test(name));
    const segments = segmentsOf(id);
    return (hasChildren && isFrame) || segments.join("") === ":splat" ? [] : page(segments, evidence);
  });
  const unknown = views.filter(({ id }) => id === undefined).map(({ evidence }) => evidence);
  return { facts, questions: askPaths(unknown, survey.say) };
}

/** The router's generator keeps the id in `createFileRoute("/id")` true to the file's place. */
function fileRoute(follower: Follower, call: Code<Call>): Route[] {
  const { callee } = call.node;
  const maker = callee.type === "member" && lastName(callee) === "createRoute" ? callee.object : callee;
  if (maker.type !== "call" || !/^(?:create(?:Lazy)?)?FileRoute$/.test(lastName(maker))) return [];
  const id = follower.text(follower.argument(part(call, maker), 0));
  return [{ id, evidence: cite(call.file, maker.line), shown: shownIn(follower, call) }];
}

function codeRoute(follower: Follower, call: Code<Call>, isLazy: (call: Call) => boolean): Route[] {
  if (!/^(?:create)?Route$/.test(lastName(call.node))) return [];
  const options = follower.argument(call, 0);
  const given = options && follower.entries(options);
  const path = given?.get("path");
  if (!path || !given?.has("getParentRoute")) return [];
  const shown = given.has("component") || !isLazy(call.node) ? shownIn(follower, call) : [""];
  return [{ id: idOf(follower, call, 0), evidence: follower.cite(path, call.node.line), shown }];
}

function idOf(follower: Follower, route: Code | undefined, depth: number): string | undefined {
  if (!isA(route, "call") || depth > MAX_DEPTH) return undefined;
  const { callee } = route.node;
  if (/RootRoute/i.test(lastName(callee.type === "call" ? callee : route.node))) return "";
  if (callee.type === "member") return idOf(follower, follower.follow(part(route, callee.object)), depth + 1);
  const options = follower.argument(route, 0);
  const getParent = follower.get(options, "getParentRoute");
  const parent = isA(getParent, "function")
    ? idOf(follower, follower.follow(follower.result(getParent)), depth + 1)
    : undefined;
  const path = follower.get(options, "path");
  const own = path ? follower.text(path) : "_";
  return parent === undefined || own === undefined ? undefined : `${parent}/${own}`.replace(/\/{2,}/g, "/");
}

function shownIn(follower: Follower, call: Code<Call>): string[] {
  const options = follower.argument(call, 0);
  const view = options && follower.entries(options).get("component");
  const shown = view ? shownBy(view.node) : [];
  return view && shown.length === 0 ? [""] : shown;
}

function segmentsOf(id: string): string[] {
  return id
    .split("/")
    .filter((segment) => !/^(?:_|\(.*\)$)/.test(segment))
    .map((segment) =>
      segment
        .replace(/_$|[[\]]/g, "")
        .replace(/\{-?(\$\w{0,100})\}/g, "$1")
        .replace(/\$(\w*)/g, (_all, name) => `:${name || "splat"}`),
    );
}
