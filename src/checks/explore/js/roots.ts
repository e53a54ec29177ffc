import type { SourceFile } from "../../../repo/cite.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";
import { createResolver } from "./resolve.js";

/** Cheap tests of a file's text. They only pick what to parse, so a false match costs time and nothing else. */
export interface Signs {
  /** The package that a workspace with this framework depends on. */
  readonly dependency: string;
  imports(text: string): boolean;
  /** Looks as if it adds a route or a prefix. */
  readonly routing: RegExp;
}

const SPECIFIER = /\b(?:from|import|require)\s{0,20}\(?\s{0,20}["']([^"'\n]{1,300})["']/g;

/** `starts` show a sign of the framework, or are entry points that lead to such a file; `files` adds those on the way. */
export function routingFiles(survey: Survey, signs: Signs): { files: SourceFile[]; starts: SourceFile[] } {
  const scripts = survey.files(SCRIPT);
  const roots = new Set(scripts.filter(({ text }) => signs.imports(text)));
  if (roots.size === 0) return { files: [], starts: [] };
  const workspaces = survey.workspacesWith(signs.dependency);
  for (const file of scripts) {
    const mayRoute = workspaces.length === 0 || workspaces.some((folder) => file.path.startsWith(folder));
    if (mayRoute && signs.routing.test(file.text)) roots.add(file);
  }
  const importers = importersIn(survey, scripts);
  const leading = new Set(roots);
  for (const { path } of leading) for (const importer of importers.get(path) ?? []) leading.add(importer);
  const files = scripts.filter((file) => leading.has(file));
  return { files, starts: files.filter((file) => roots.has(file) || !importers.has(file.path)) };
}

const graphs = new WeakMap<Survey, Map<string, SourceFile[]>>();

function importersIn(survey: Survey, scripts: readonly SourceFile[]): Map<string, SourceFile[]> {
  const known = graphs.get(survey);
  if (known) return known;
  const resolve = createResolver(survey.repo);
  const importers = new Map<string, SourceFile[]>();
  for (const file of scripts) {
    for (const [, specifier = ""] of file.text.matchAll(SPECIFIER)) {
      const target = resolve(file.path, specifier);
      if (target) importers.get(target)?.push(file) ?? importers.set(target, [file]);
    }
  }
  graphs.set(survey, importers);
  return importers;
}
