import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { type Code, isA, PARAMETER, part } from "../follow/code.js";
import type { Follower } from "../follow/follower.js";
import { inside } from "../follow/scan.js";
import { routePath } from "../routes.js";
import { keyOf, lastName } from "../syntax/read.js";
import { type Entry, type Expr, nameOf } from "../syntax/syntax.js";
import { componentOf, componentsOf, isRouteElement, VIEWS, viewOf } from "./react-views.js";
import { FRAME, plainParameters, type Sighting } from "./sightings.js";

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
  /** The components already opened for this route, since a page may use one many times. */
  readonly opened?: Set<Expr>;
  /** In a table that no router was seen to take. */
  readonly isLoose?: boolean;
}

const TOP: Above = { basename: "", base: "", parent: "", depth: 0, evidence: [], hops: 0 };

/** Reads React Router's routes, as JSX and as objects. */
export class ReactRoutes {
  readonly #seen: (Sighting & { at?: string; loose?: Entry })[] = [];
  /** Paths in a table that other code turns into routes, perhaps with a prefix. */
  readonly #taken = new Set<Entry>();
  /** The components being read, since one may route to itself. */
  readonly #open = new Set<Expr>();

  constructor(readonly follower: Follower) {}

  get sightings(): Sighting[] {
    return this.#seen.filter(({ loose }) => !loose || !this.#taken.has(loose));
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
    return {
      ...above,
      basename,
      base: basename,
      parent: basename,
      depth: above.depth + 1,
      hops: MAX_HOPS,
      opened: new Set(),
    };
  }

  #openComponent(code: Code, above: Above): void {
    if (above.hops === 0) return;
    for (const component of componentsOf(this.follower, code)) {
      if (this.#open.has(component.node) || above.opened?.has(component.node)) continue;
      above.opened?.add(component.node);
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
    const cited = path ?? given.get("index");
    if (!path && !isIndex) {
      this.#below(route, { ...above, depth: above.depth + 1 }, false);
      return;
    }
    const here = isA(route, "element") ? cite(route.file, route.node.line) : follower.cite(cited ?? route);
    const evidence = [here, ...above.evidence] as const;
    for (const choice of path ? follower.items(path) : [undefined]) {
      const full = choice ? this.#pathOf(choice, route, above) : above.parent;
      const parent = full?.replace(/\/?\*$/, "");
      const isSplat = parent !== full;
      const isSame = parent !== undefined && routePath([parent]) === routePath([above.parent ?? ""]);
      const under = { ...above, parent, depth: above.depth + 1, evidence: isSame ? above.evidence : evidence };
      const isNotFound = isSplat && (isSame || !parent);
      const isPage = this.#below(route, under, isSplat) && !isNotFound;
      // A wrapper such as PrivateRoute only hands on the path that it is given.
      const isInDoubt = isPage && full === undefined && !(choice && HANDED_ON.test(this.#sourceOf(choice)));
      const isPathKnown = !choice || follower.text(choice) !== undefined;
      this.#seen.push({
        node: route.node,
        depth: above.depth,
        evidence,
        pages: isPage && full !== undefined ? [plainParameters(full).replace(/\/?\*$/, "/:splat")] : [],
        doubt: isInDoubt ? (isPathKnown ? "prefix" : "path") : undefined,
        loose: above.isLoose ? path?.entry : undefined,
        at: full,
      });
    }
  }

  /** Reads the routes below a route, and tells whether it shows a page of its own and is not just their frame. */
  #below(route: Code, parent: Above, isSplat: boolean): boolean {
    const { follower } = this;
    const start = this.#seen.length;
    const given = follower.entries(route);
    const { key, view, shown } = viewOf(follower, route);
    const under = { ...parent, hops: 0, opened: new Set<Expr>() };
    // Up to version 5, any route that is not exact may show more routes, whose paths are whole.
    const isOld = !view || key === "component" || key === "render";
    const old = { ...under, hops: given.has("exact") || !given.has("path") ? 0 : 1 };
    const nested = isA(route, "element") ? route.node.children.map((one) => part(route, one)) : [];
    for (const list of [...nested, given.get("children"), given.get("routes"), given.get("childRoutes")])
      this.#list(list, view ? under : old);
    if (view && (isOld || isSplat)) {
      const above = isOld ? old : { ...under, base: under.parent, hops: MAX_HOPS };
      const code = follower.declaration(view);
      if (isA(code, "element")) this.scan(code, above);
      else this.#openComponent(code, above);
    }
    const below = this.#seen.slice(start);
    if (below.length === 0 || shown.length === 0) return shown.length > 0;
    const hasIndex = below.some(({ at }) => at !== undefined && routePath([at]) === routePath([under.parent ?? ""]));
    const isUnnamed = !view || key === "render" || key === "lazy";
    return !(isSplat || hasIndex || isUnnamed || shown.some((name) => FRAME.test(name)));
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

function isRouteObject(node: Expr): boolean {
  const keys = node.type === "object" ? node.entries.map(keyOf) : [];
  const hasView = keys.some((key) => VIEWS.includes(key ?? ""));
  return keys.includes("path") ? hasView || keys.includes("children") : hasView && keys.includes("children");
}
