import type { SourceFile } from "../../../repo/cite.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";

export const ROUTER_PACKAGE = "express-promise-router";

const SPECIFIER = /\b(?:from|import|require)\s{0,20}\(?\s{0,20}["']([^"'\n]{1,300})["']/g;
const EXPRESS = /["']express(?:-promise-router)?["']/;
const TYPES_ONLY =
  /\bimport (?:type [^"';]{1,300}|\{(?![^}]{0,300}\b(?:Router|default)\b)[^}]{0,300}\} from )["']express["']/g;
const ROUTING = /(?:app|router)\s{0,40}\.(?:get|post|put|patch|delete|all|route|use)\(/i;

/**
 * `starts` import Express or look as if they add a route, or are entry points that lead to such a file; `files` adds
 * those on the way. This only picks what to parse, so a false match costs time and nothing else.
 */
export function routingFiles(
  survey: Survey,
  resolve: (from: string, name: string) => string | undefined,
): { files: SourceFile[]; starts: SourceFile[] } {
  const scripts = survey.files(SCRIPT);
  const roots = new Set(scripts.filter(({ text }) => EXPRESS.test(text) && EXPRESS.test(text.replace(TYPES_ONLY, ""))));
  if (roots.size === 0) return { files: [], starts: [] };
  const workspaces = survey.workspacesWith("express");
  const importers = new Map<string, SourceFile[]>();
  for (const file of scripts) {
    const mayRoute = workspaces.length === 0 || workspaces.some((folder) => file.path.startsWith(folder));
    if (mayRoute && ROUTING.test(file.text)) roots.add(file);
    for (const [, specifier = ""] of file.text.matchAll(SPECIFIER)) {
      const target = resolve(file.path, specifier);
      if (target) importers.get(target)?.push(file) ?? importers.set(target, [file]);
    }
  }
  const leading = new Set(roots);
  for (const { path } of leading) for (const importer of importers.get(path) ?? []) leading.add(importer);
  const files = scripts.filter((file) => leading.has(file));
  return { files, starts: files.filter((file) => roots.has(file) || !importers.has(file.path)) };
}
