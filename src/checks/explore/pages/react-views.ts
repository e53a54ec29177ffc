import { lastName } from "../syntax/read.js";
import { type Element, type Expr, nameOf, walk } from "../syntax/syntax.js";
import { type Code, isA, memberOf, part } from "./code.js";
import type { Follower } from "./follower.js";

const MAX_WRAPPERS = 6;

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
