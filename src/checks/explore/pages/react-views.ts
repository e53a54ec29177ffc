import { type Code, isA, memberOf, part } from "../follow/code.js";
import type { Follower } from "../follow/follower.js";
import { keyOf, lastName } from "../syntax/read.js";
import { type Element, type Expr, nameOf, walk } from "../syntax/syntax.js";

const MAX_WRAPPERS = 6;

export const VIEWS = ["element", "Component", "lazy", "component", "render", "getComponent"];

export function isRouteElement(node: Expr): boolean {
  if (node.type !== "element") return false;
  if (/^(?:\w+\.)?(?:Index)?Route$/.test(node.name)) return true;
  // A wrapper of any name, such as `Private`, shows itself by taking a route's own attributes.
  const keys = node.attributes.map(keyOf);
  if (/^[A-Z]/.test(node.name) && keys.includes("path") && keys.includes("component")) return true;
  return /Route(?!r)/.test(node.name) && node.attributes.some((entry) => !entry.key || keyOf(entry) === "path");
}

/** What a route renders, and the names of the components in it that are neither outlets nor redirects. */
export function viewOf(follower: Follower, route: Code): { key?: string; view?: Code; shown: string[] } {
  const given = follower.entries(route);
  for (const key of VIEWS) {
    const view = given.get(key);
    // `element={route.element}` shows whatever the table holds, which may be nothing.
    const held = isA(view, "member") ? follower.declaration(view) : view;
    if (!view || !held || nameOf(held.node) === "undefined") continue;
    const code = isA(held, "element") ? held : view;
    const names = shownBy(code.node);
    return { key, view, shown: names.length > 0 ? names.filter((name) => isScreen(follower, code, name)) : [""] };
  }
  const children = isA(route, "element") ? route.node.children : [];
  const names = children.flatMap((node) => (node.type === "element" && !isRouteElement(node) ? shownBy(node) : []));
  return { shown: names.filter((name) => isScreen(follower, route, name)) };
}

/** A project's own `HomeRedirect` is opened to see, since an `OAuthRedirect` may well be a page. */
function isScreen(follower: Follower, near: Code, name: string): boolean {
  if (name === "Outlet" || isRedirect(name)) return false;
  const [component] = name.includes("Redirect") ? componentsOf(follower, part(near, { type: "name", name })) : [];
  const shown = isA(component, "function") ? shownBy(follower.result(component).node) : [];
  return shown.length === 0 || !shown.every(isRedirect);
}

/** The code of a component, through `lazy(() => import(…))` and wrappers such as `connect(…)(Page)`. */
export function componentsOf(follower: Follower, of: Code, depth = 0): Code[] {
  if (depth > MAX_WRAPPERS) return [];
  const again = (code: Code) => componentsOf(follower, code, depth + 1);
  // A project's own `Loadable(lazy(…))` hides what it is given, so the arguments are looked at before the call.
  const code = isA(of, "call") ? of : follower.declaration(of);
  const { node } = code;
  if (node.type === "call") return node.args.flatMap((arg) => again(part(code, arg)));
  if (node.type === "class") return [code];
  if (node.type !== "function") return [];
  const loaded = node.body.type === "return" ? walk([node.body]).find(({ type }) => type === "import") : undefined;
  if (!loaded) return [code];
  return [...follower.entries(part(code, loaded)).values()].flatMap(again);
}

export function componentOf(element: Code<Element>): Code {
  const [name = "", ...keys] = element.node.name.split(".");
  return part(element, memberOf({ type: "name", name }, ...keys));
}

/** The names of what a view shows, less what only wraps it. */
export function shownBy(view: Expr): string[] {
  if (view.type === "name" || view.type === "member") return [lastName(view)];
  if (view.type === "import") return [view.from];
  if (view.type === "element") {
    const inner = view.children.flatMap(shownBy);
    return inner.length > 0 ? inner : [view.name];
  }
  if (view.type === "function") return shownBy(view.body);
  if (view.type === "return") return shownBy(view.value);
  if (view.type === "call") return view.args.length > 0 ? view.args.flatMap(shownBy) : [nameOf(view)];
  return "parts" in view ? view.parts.flatMap(shownBy) : [];
}

export function isRedirect(name: string): boolean {
  return /^(?:Navigate|Redirect)(?:To\w*)?$/.test(name);
}
