import { MAX_TEXT } from "../budget.js";
import { MAX_ITEMS } from "../trace/builtins.js";
import { bag, force, is, member, native, type Site, UNKNOWN, type Value } from "../trace/values.js";
import { anyOf } from "./choices.js";
import { argOf, outsideOf, stringsOf } from "./outside.js";

/** An environment variable without a default, which lets the right side of `or` apply. */
export const UNSET: Value = { kind: "unknown" };

/** A sum of lists. A part that is not a plain list, such as `router.urls`, stands as one item for all that it holds. */
export function addLists(parts: Value[]): Value {
  const isList = (part: Value) => Array.isArray(part) || /(?:\.urls|patterns\(\))$/.test(outsideOf(part)?.path ?? "");
  const items = parts.some(isList) ? parts.flat() : undefined;
  return items && items.length <= MAX_ITEMS ? items : UNKNOWN;
}

/** The methods of strings, lists and dictionaries that code wires an app with. */
export function builtinMethod(self: Value, key: string): Value {
  if (typeof self === "string") return native((args, site) => ofString(self, key, args.map(force), site));
  if (Array.isArray(self) && ["append", "insert", "extend"].includes(key)) {
    return native((args) => {
      const last = force(args.at(-1));
      const items = key === "extend" && Array.isArray(last) ? last : [last];
      if (self.length + items.length <= MAX_ITEMS) self.push(...items);
      return UNKNOWN;
    });
  }
  if (!is(self, "bag") || self.behind.length > 0 || self.props.has(key)) return undefined;
  if (key === "get") {
    return native(([given, fallback]) => {
      const name = force(given);
      if (typeof name === "string") return self.props.get(name) ?? fallback ?? UNKNOWN;
      return anyOf([...self.props.values(), ...(fallback ? [fallback] : [])]);
    });
  }
  if (key === "items") return native(() => [...self.props]);
  return key === "values" ? native(() => [...self.props.values()]) : undefined;
}

function ofString(self: string, key: string, args: Value[], site: Site): Value {
  if (key === "lower") return self.toLowerCase();
  if (/^[lr]?strip$/.test(key) && (args.length === 0 || args[0] === "/")) {
    let [start, end] = [0, self.length];
    const strip = args[0] ?? " ";
    while (key !== "rstrip" && self[start] === strip) start++;
    while (key !== "lstrip" && end > start && self[end - 1] === strip) end--;
    return self.slice(start, end);
  }
  if (key === "join") return joined(stringsOf(args[0]) ?? [UNKNOWN], self);
  if (key !== "format") return UNKNOWN;
  let next = 0;
  const parts = self.split(/(\{\{|\}\}|\{\w{0,50}\})/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part === "{{" || part === "}}") return part[0];
    const name = part.slice(1, -1);
    return /^\d*$/.test(name) ? args[name ? Number(name) : next++] : force(member(site.named, name));
  });
  return joined(parts, "");
}

function joined(parts: Value[], separator: string): Value {
  const text = parts.every((part) => typeof part === "string") ? parts.join(separator) : undefined;
  return text !== undefined && text.length <= MAX_TEXT ? text : UNKNOWN;
}

/** Where each reader of settings takes the default that applies unless a deployment says otherwise. */
const DEFAULTS: [path: RegExp, index: number][] = [
  [/^os\.(?:getenv|environ\.get)$|^decouple\.config$|^environs?\.Env\(\)(?:\.str)?$/, 1],
  [/^starlette\.config\.Config\(\)$/, 2],
  [/^(?:pydantic|dataclasses)\b.{0,20}\.[Ff]ield$/, 0],
];

/** The result of one of the few functions from outside that is known; `undefined` for any other. */
export function knownResult(path: string, args: Value[], site: Site): Value {
  const setting = DEFAULTS.find(([pattern]) => pattern.test(path));
  if (setting) return argOf({ args, site }, "default", setting[1]) ?? (path.startsWith("os.") ? UNSET : UNKNOWN);
  const [first, second] = args;
  if (/^builtins\.(?:list|tuple|sorted|str)$/.test(path)) return args.length === 0 ? [] : (first ?? UNKNOWN);
  if (path === "builtins.dict" && args.length === 0) return site.named ?? bag();
  if (/^django\.utils\.translation\.u?gettext/.test(path)) return first ?? UNKNOWN;
  if (path.endsWith(".format_suffix_patterns")) return argOf({ args, site }, "urlpatterns", 0);
  if (path === "typing.cast") return second ?? UNKNOWN;
  if (path !== "builtins.getattr") return undefined;
  const key = force(second);
  const found = typeof key === "string" ? force(member(first, key)) : UNKNOWN;
  return found === undefined || is(found, "unknown") ? (typeof key === "string" && args[2]) || UNKNOWN : found;
}
