import { posix } from "node:path";
import type { Evidence, FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Found } from "../facts.js";
import { type Code, exportsObject, isA, part } from "../follow/code.js";
import type { Follower } from "../follow/follower.js";
import { askPaths, page } from "../routes.js";
import { SCRIPT } from "../syntax/languages.js";
import { exportsOf } from "../syntax/syntax.js";
import { plainParameters } from "./sightings.js";

const MAX_DEPTH = 30;

/** The `routes.ts` of React Router 7's framework mode. A module with no default export serves data, not a page. */
export function configuredPages(follower: Follower, configs: readonly SourceFile[]): Found {
  const { repo, paths, say } = follower.survey;
  const facts: FactDraft[] = [];
  const unknown: Evidence[] = [];
  const viewLine = (file: SourceFile | undefined) =>
    file && exportsOf(follower.parse(file)).find(({ name }) => name === "default")?.line;

  function flat(folder: string, prefix: string): void {
    const modules = paths.flatMap((path) => {
      const match =
        path.startsWith(folder) &&
        SCRIPT.test(path) &&
        /^([^/]+?)(?:\/(?:route|index))?\.\w+$/.exec(path.slice(folder.length));
      return match ? { path, name: match[1] ?? "" } : [];
    });
    for (const { path, name } of modules) {
      const file = repo.read(path);
      const line = viewLine(file);
      const segments = name.split(/\.(?![^[]{0,100}\])/);
      const isFrame =
        /^_(?!index$)/.test(segments.at(-1) ?? "") || modules.some((one) => one.name === `${name}._index`);
      if (!file || !line || isFrame || name === "$") continue;
      const shown = segments.filter((one) => !one.startsWith("_"));
      const parts = shown.map((one) =>
        one
          .replace(/_$|[()[\]]/g, "")
          .replace(/^\$$/, ":splat")
          .replace(/^\$/, ":"),
      );
      facts.push(page([prefix, ...parts], cite(file, line)));
    }
  }

  function read(list: Code | undefined, folder: string, prefix: string, depth: number): void {
    for (const item of depth > MAX_DEPTH ? [] : follower.items(list)) {
      if (!isA(item, "call")) continue;
      const helper = follower.calleeName(item);
      const [first, second] = [0, 1].map((index) => follower.text(follower.argument(item, index)));
      const here = cite(item.file, item.node.line);
      if (helper === "flatRoutes") {
        const root = follower.text(follower.get(follower.argument(item, 0), "rootDirectory")) ?? "routes";
        flat(posix.join(folder, root, "/"), prefix);
        continue;
      }
      const own = helper === "route" || helper === "prefix" ? first : "";
      if (own === undefined) unknown.push(here);
      if (own === undefined || /^\/?\*\??$/.test(own)) continue;
      const before = facts.length;
      read(follower.argument(item, -1), folder, `${prefix}/${own}`, depth + 1);
      const target = helper === "route" ? second : helper === "index" ? first : undefined;
      if (target === undefined || (facts.length > before && /layout/i.test(target))) continue;
      const file = repo.read(posix.join(folder, target));
      if (file && SCRIPT.test(file.path) && !viewLine(file)) continue;
      facts.push(page([plainParameters(`${prefix}/${own}`).replace(/\*$/, ":splat")], here));
    }
  }

  follower.each(configs, (script) => {
    const table = follower.get(part(script, exportsObject(follower.parse(script.file))), "default");
    read(table, posix.dirname(script.file.path), "", 0);
  });
  return { facts, questions: askPaths(unknown, say) };
}
