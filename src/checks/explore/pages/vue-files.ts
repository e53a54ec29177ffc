import type { FactDraft } from "../../../reduce/shapes.js";
import { citeFirst } from "../lines.js";
import { page } from "../routes.js";
import type { Survey } from "../survey.js";

/** The packages that make Vue Router's table from a folder, and where each looks. */
const FOLDERS = [
  ["nuxt", "app/pages/", "pages/", "src/pages/"],
  ["unplugin-vue-router", "src/pages/"],
  ["vite-plugin-pages", "src/pages/"],
] as const;

export function filePages(survey: Survey): FactDraft[] {
  const roots = FOLDERS.flatMap(([name, ...folders]) =>
    survey.workspacesWith(name).flatMap((workspace) => folders.map((folder) => workspace + folder)),
  );
  return survey.paths.flatMap((path) => {
    const root = path.endsWith(".vue") ? roots.find((folder) => path.startsWith(folder)) : undefined;
    const file = root === undefined ? undefined : survey.repo.read(path);
    const evidence = file && citeFirst(file, /<h1\b/, /<template\b/);
    const name = path.slice(root?.length, -".vue".length);
    if (!evidence || /^(?:\[\.{3}\w+\]|_)$/.test(name)) return [];
    const segments = name
      .replace(/(?:^|\/)index$/, "")
      .split("/")
      .filter((segment) => !/^\(.*\)$/.test(segment))
      .map((segment) => segment.replace(/\[{1,2}(?:\.{3})?(\w{1,100})\]{1,2}/g, ":$1").replace(/^_(?=\w)/, ":"));
    return page(segments, evidence);
  });
}
