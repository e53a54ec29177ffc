import type { Evidence, FactDraft } from "../../reduce/shapes.js";
import { groupBy } from "../../text/collections.js";
import type { Say } from "../../text/locale.js";
import { listSome } from "../../text/strings.js";
import { fact } from "./facts.js";

/** How every framework's rule words its endpoints, pages and doubts. */

/** The first evidence is the route's own line, and the rest are the places that add a prefix. */
export function endpoint(method: string, parts: readonly string[], ...evidence: Evidence[]): FactDraft {
  return fact("endpoint", `${method.toUpperCase()} ${routePath(parts)}`, "", ...evidence);
}

export function page(parts: readonly string[], ...evidence: Evidence[]): FactDraft {
  return fact("page", routePath(parts), "", ...evidence);
}

/** Joins the parts without doubled or trailing slashes, and writes each parameter as `:name`, less its pattern or type. */
export function routePath(parts: readonly string[]): string {
  const path = parts
    .join("/")
    .replace(/(:\w{1,100})(?:\([^()]{0,200}\)|\{(?:[^{}]|\{[\d,]{1,9}\}){0,200}\})/g, "$1")
    .replace(/\{\*?(\w{1,100})\??(?::(?:[^{}]|\{[\d,]{1,9}\}){0,200})?\}/g, ":$1")
    .replace(/<(?:[\w.]{1,100}(?:\([^()]{0,200}\))?:)?(\w{1,100})>/g, ":$1")
    .replace(/(?<=^|\/)\*(?=\w)/g, ":");
  return `/${path.split("/").filter(Boolean).join("/")}`;
}

export interface Place {
  readonly path: string;
  readonly line: number;
}

/** One question for each file with routes whose path is not known. */
export function askPaths(places: readonly Place[], say: Say): string[] {
  return wheres(places).map((where) =>
    say(
      `Which path is served at ${where}? It is a pattern, or is worked out at run time, so it is not on the map.`,
      `${where} のパスは何ですか。正規表現か、実行時に決まる値のため、一覧に含めていません。`,
    ),
  );
}

/** One question for each file with routes whose prefix is not known. */
export function askPrefixes(places: readonly Place[], framework: string, say: Say): string[] {
  return wheres(places).map((where) =>
    say(
      `Under which prefix are the routes at ${where} served? They could not be traced to the ${framework} app, so they are not on the map.`,
      `${where} のルートはどのプレフィックスの下で公開されますか。${framework} アプリまでたどれなかったため、一覧に含めていません。`,
    ),
  );
}

/** One question for each file with routes whose methods are not known. */
export function askMethods(places: readonly Place[], say: Say): string[] {
  return wheres(places).map((where) =>
    say(
      `Which methods are served at ${where}? The view comes from a package or could not be traced, so it is not on the map.`,
      `${where} ではどの HTTP メソッドを受け付けますか。ビューが外部パッケージのものか、たどれなかったため、一覧に含めていません。`,
    ),
  );
}

/** Each file with its lines: `routes.rb:3, 8`. */
export function wheres(places: readonly Place[]): string[] {
  return [...groupBy(places, ({ path }) => path)].map(([path, group]) => {
    const lines = [...new Set(group.map(({ line }) => line))].sort((a, b) => a - b);
    return `${path}:${listSome(lines.map(String), 5, () => ", …")}`;
  });
}
