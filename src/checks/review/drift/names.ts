/** Comparing the names that requirements use with those in the code. */
import type { Fact } from "../../../reduce/shapes.js";

/** The singular words of a name or a text: `orderItems` gives "order" and "item". */
export function wordsOf(name: string): string[] {
  const words = name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, " ")
    .toLowerCase()
    .match(/[a-z][a-z\d]*/g);
  return (words ?? []).map((word) =>
    word.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|sh|ch|x|us)es$|(?<=..[^su])s$/, ""),
  );
}

const PARAMETER = /^(?::.+|\{.*\}|<.*>|\[.*\]|\*.*|\$.+|\.{3}|…)$/;

/** A path's segments, with `*` for each parameter, however it is written. */
export function segmentsOf(path: string): string[] {
  return (path.split(/[?#]/, 1)[0] ?? "")
    .split("/")
    .filter(Boolean)
    .map((segment) => (PARAMETER.test(segment) ? "*" : segment.toLowerCase()));
}

/** The segments of an endpoint or a page, whose key may start with a method. */
export function routeOf({ key }: Fact): string[] {
  return segmentsOf(key.replace(/^[A-Z]+ /, ""));
}

/** Whether a path as a requirement writes it, with sample values or without its prefix, is this route. */
export function isRoute(written: readonly string[], route: readonly string[]): boolean {
  const [a, b] = [written, route].map((path) => path.filter((segment) => !isPrefix(segment)));
  if (!a || !b || a.length > b.length) return false;
  const tail = b.slice(b.length - a.length);
  // In `/admin/{name}/:id` the first parameter stands for any of several routes.
  const isPattern = a.length === b.length && a.every((it, i) => it === b[i] || (it === "*" && i < a.length - 1));
  const fits = isPattern || a.every((segment, i) => segment === tail[i] || tail[i] === "*");
  // A route of parameters alone, or the end of a longer one, fits only where a real name is shared.
  return fits && (a.some((segment, i) => segment !== "*" && segment === tail[i]) || a.join() === b.join());
}

/** Whether the route takes all that is below it, as `[...slug]` and `/files/*` do, and the path is there. */
export function isCaughtBy(written: readonly string[], fact: Fact): boolean {
  const { key, evidence } = fact;
  const base = routeOf(fact).slice(0, -1);
  // A server's bare `*` is its fallback page, and serves no name in particular.
  const takesAll = evidence.some(({ path }) => path.includes("[...")) || (base.length > 0 && /\/\*\w*$/.test(key));
  return takesAll && base.every((segment, i) => segment === written[i] || (segment === "*" && i < written.length));
}

export function isPrefix(segment: string): boolean {
  return /^(?:api|rest|v\d{1,2})$/.test(segment);
}
