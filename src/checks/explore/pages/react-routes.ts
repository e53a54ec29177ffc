import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { keyOf, lastName } from "../syntax/read.js";
import { type Entry, type Expr, nameOf } from "../syntax/syntax.js";
import { type Code, isA, PARAMETER, part } from "./code.js";
import type { Follower } from "./follower.js";
import { componentOf, componentsOf, isRedirect, shownBy } from "./react-views.js";
import { inside } from "./scan.js";
import { FRAME, plainParameters, type Sighting } from "./sightings.js";

const VIEWS = ["element", "Component", "lazy", "component", "render", "getComponent"];
const ROUTERS = /^(?:create(?:Browser|Hash|Memory)Router|useRoutes|renderRoutes)$/;
const HANDED_ON = new RegExp(`^(?:${PARAMETER}|this\\.props)\\b`);
const MAX_DEPTH = 30;
/** How many components may lie between a route and the routes that it shows. */
const MAX_HOPS = 4;

interface Above {
  readonly basename: string;
  /** What a path with a leading slash is added to, and what any other is. Not set if they are not known. */
  readonly base?: string;
  readonly parent?: string;
  readonly depth: number;
  readonly evidence: readonly Evidence[];
  /** How many more components are opened. */
  readonly hops: number;
  /** In a table that no router was seen to take. */
  readonly isLoose?: boolean;
}

const TOP: Above = { basename: "", base: "", parent: "", depth: 0, evidence: [], hops: 0 };

/** Reads React Router's routes, as JSX and as objects. */
export class ReactRoutes {
  readonly #seen: (Sighting & { entry?: Entry; isLoose?: boolean })[] = [];
  /** Paths in a table that other code turns into routes, perhaps with a prefix. */
  readonly #taken = new Set<Entry | undefined>();
  readonly #open = new Set<Expr>();

  constructor(readonly follower: Follower) {}

  get sightings(): Sighting[] {
    return this.#seen.filter(({ entry, isLoose }) => !(isLoose && entry && this.#taken.has(entry)));
  }

  /** Looks for routes anywhere in the code. */
  scan(code: Code, above = TOP): void {
    const { follower } = this;
    const { node } = code;
    follower.step();
    if (isRouteElement(node)) this.#route(code, above);
    else if (isRouteObject(node)) this.#route(code, { ...above, isLoose: true });
    else if (isA(code, "call") && ROUTERS.test(lastName(node))) {
      const under = this.#based(follower.get(follower.argument(code, 1), "basename"), above);
      this.#list(follower.argument(code, 0), { ...under, depth: under.depth + 1, hops: 0 });
    } else if (node.type === "element" && /(?:Routes|Switch)$/.test(node.name) && node.children.length > 0) {
      this.#list(part(code, { type: "array", parts: node.children }), { ...above, depth: above.depth + 1 });
    } else {
      const name = node.type === "element" ? node.name : "";
      const under = name.endsWith("Router") ? this.#based(follower.get(code, "basename"), above) : above;
      if (isA(code, "element") && /^[A-Z]/.test(name)) this.#openComponent(componentOf(code), under);
      for (const one of inside(code)) this.scan(one, under);
    }
  }

  /** A basename from the environment is where the app is deployed, and no part of its paths. */
  #based(code: Code | undefined, above: Above): Above {
    const basename = this.follower.text(code);
    if (!code || !basename || basename === "/") return above;
    return { ...above, basename, base: basename, parent: basename, depth: above.depth + 1, hops: MAX_HOPS };
  }

  #openComponent(code: Code, above: Above): void {
    if (above.hops === 0) return;
    for (const component of componentsOf(this.follower, code)) {
      if (this.#open.has(component.node)) continue;
      this.#open.add(component.node);
      try {
        this.scan(component, { ...above, hops: above.hops - 1 });
      } finally {
        this.#open.delete(component.node);
      }
    }
  }

  /** Reads code that stands where routes are expected. */
  #list(list: Code | undefined, above: Above): void {
    if (above.depth > MAX_DEPTH) return;
    const deeper = { ...above, depth: above.depth + 1 };
    for (const item of this.follower.items(list)) {
      const { node } = item;
      const within = (parts: Expr[]) => this.#list(part(item, { type: "array", parts }), deeper);
      if (node.type === "object" || isRouteElement(node)) this.#route(item, above);
      else if (node.type === "call") within(node.args);
      else if (node.type === "element" && /^(?:(?:React\.)?Fragment)?$/.test(node.name)) within(node.children);
      else if (node.type === "element") this.scan(item, above);
    }
  }

  #route(route: Code, above: Above): void {
    if (above.depth > MAX_DEPTH) return;
    const { follower } = this;
    const given = follower.entries(route);
    const path = follower.get(route, "path") && given.get("path");
    const isIndex =
      follower.text(given.get("index")) === "true" || (isA(route, "element") && route.node.name === "IndexRoute");
    const cited = given.get("path") ?? given.get("index");
    const here = isA(route, "element") ? cite(route.file, route.node.line) : cited && follower.cite(cited);
    const choices = follower.items(path);
    const paths = path ? choices.map((one) => this.#pathOf(one, route, above)) : [above.parent];
    for (const full of paths) {
      const before = this.#seen.length;
      const isSplat = path !== undefined && full !== undefined && /\*$/.test(full);
      const parent = full?.replace(/\/?\*$/, "");
      const evidence = path && here && parent !== above.parent ? [here, ...above.evidence] : above.evidence;
      const under: Above = { ...above, parent, depth: above.depth + 1, evidence, hops: 0 };
      const mark = here && { node: route.node, depth: above.depth, entry: path?.entry, isLoose: above.isLoose };
      if (mark) this.#seen.push({ ...mark, evidence: [here], pages: [] });
      const shown = this.#below(route, under, isSplat, before + (mark ? 1 : 0));
      if (!mark || !(path || isIndex) || shown.length === 0 || shown.every(isRedirect)) continue;
      const sighting = { ...mark, evidence: [here, ...above.evidence] as const, pages: [] };
      if (full === undefined) {
        // A wrapper such as PrivateRoute only hands on the path that it is given.
        const isHandedOn = choices.some((one) => HANDED_ON.test(this.#sourceOf(one)));
        const doubt = above.parent === undefined || above.isLoose ? "prefix" : "path";
        if (!isHandedOn) this.#seen[before] = { ...sighting, doubt };
      } else if (!isSplat || parent?.replace(/\/+$/, "") !== above.parent?.replace(/\/+$/, "")) {
        if (isSplat && /^\/*$/.test(parent ?? "")) continue;
        this.#seen[before] = { ...sighting, pages: [plainParameters(full).replace(/\/?\*$/, "/:splat")] };
      }
    }
  }

  /** Reads the routes below a route, and gives the names of what the route shows as a page of its own. */
  #below(route: Code, under: Above, isSplat: boolean, start: number): string[] {
    const { follower } = this;
    const given = follower.entries(route);
    const nested = isA(route, "element") ? route.node.children.map((one) => part(route, one)) : [];
    const key = VIEWS.find((name) => given.has(name) && !isUnset(follower, given.get(name)));
    const view = key && given.get(key);
    const isOld = key === undefined || /^(?:component|render)$/.test(key);
    for (const list of [...nested, given.get("children"), given.get("routes"), given.get("childRoutes")])
      this.#list(list, !view && !given.has("exact") && given.has("path") ? { ...under, hops: 1 } : under);
    // From version 6 on, the routes in a component continue the path of the route that shows it.
    const opened = isOld
      ? { ...under, hops: given.has("exact") ? 0 : 1 }
      : { ...under, base: under.parent, hops: isSplat || !given.has("path") ? MAX_HOPS : 0 };
    if (view && opened.hops > 0) {
      const code = follower.declaration(view);
      if (!isA(code, "element")) this.#openComponent(code, opened);
      else this.scan(code, opened);
    }
    const named = view && isA(view, "member") ? follower.declaration(view).node : undefined;
    const own = view
      ? shownBy(named?.type === "element" ? named : view.node)
      : nested.flatMap(({ node }) => (node.type === "element" && !isRouteElement(node) ? shownBy(node) : []));
    const shown = view && own.length === 0 ? [""] : own;
    const below = this.#seen.slice(start);
    if (below.length === 0) return shown.filter((name) => name !== "Outlet");
    const hasIndex = below.some(({ entry, node }) => !entry && isIndexRoute(node));
    return isSplat || hasIndex || !view || key === "render" || key === "lazy" || shown.some((name) => FRAME.test(name))
      ? []
      : shown;
  }

  #pathOf(code: Code, route: Code, above: Above): string | undefined {
    let path = "";
    for (const piece of this.follower.pieces(code)) {
      if (piece.entry && !(isA(route, "object") && route.node.entries.includes(piece.entry)))
        this.#taken.add(piece.entry);
      const source = this.#sourceOf(piece);
      const isMatch = /(?:\bmatch|useRouteMatch\(\))\.(?:path|url)$/.test(source) && above.evidence.length > 0;
      const text = isMatch
        ? above.parent?.slice(above.basename.length)
        : /\.(?:PUBLIC|BASE)_URL$/.test(source)
          ? "/"
          : this.follower.text(piece);
      if (text === undefined) return undefined;
      path += text;
    }
    const isAstray = above.isLoose && above.depth === 0 && !/^[/*]/.test(path);
    const prefix = path.startsWith("/") ? above.base : isAstray ? undefined : above.parent;
    return prefix === undefined ? undefined : `${prefix}/${path}`.replace(/\/{2,}/g, "/");
  }

  /** How unknown code is named once its object is followed: `arguments.0.match.url`. */
  #sourceOf(code: Code): string {
    if (!isA(code, "member")) return nameOf(code.node);
    return nameOf({ ...code.node, object: this.follower.follow(part(code, code.node.object)).node });
  }
}

function isUnset(follower: Follower, code: Code | undefined): boolean {
  return !code || (isA(code, "member") && nameOf(follower.declaration(code).node) === "undefined");
}

function isRouteElement(node: Expr): boolean {
  if (node.type !== "element") return false;
  if (/^(?:\w+\.)?(?:Index)?Route$/.test(node.name)) return true;
  return /Route(?!r)/.test(node.name) && node.attributes.some((entry) => !entry.key || keyOf(entry) === "path");
}

function isRouteObject(node: Expr): boolean {
  const keys = node.type === "object" ? node.entries.map(keyOf) : [];
  const hasView = keys.some((key) => VIEWS.includes(key ?? ""));
  return keys.includes("path") ? hasView || keys.includes("children") : hasView && keys.includes("children");
}

function isIndexRoute(node: Expr): boolean {
  const entries = node.type === "object" ? node.entries : node.type === "element" ? node.attributes : [];
  return entries.some((entry) => keyOf(entry) === "index");
}
