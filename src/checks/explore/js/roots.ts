import type { SourceFile } from "../../../repo/cite.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";
import { createResolver } from "./resolve.js";

/** Cheap tests of a file's text. They only pick what to parse, so a false match costs time and nothing else. */
export interface Signs {
  /** The package that a workspace with this framework depends on. */
  readonly dependency: string;
  /** Imports the framework, or makes an app. */
  readonly imports: RegExp;
  /** Imports that do not count. */
  readonly except?: RegExp;
  /** Looks as if it adds a route or a prefix. */
  readonly routing: RegExp;
}

const SPECIFIER = /\b(?:from|import|require)\s{0,20}\(?\s{0,20}["']([^"'\n]{1,300})["']/g;
/** A file that more import is a library, and leads to most of the code instead of to an app's start. */
const MAX_IMPORTERS = 10;

/** `starts` show a sign of the framework, or are entry points that lead to such a file; `files` adds those on the way. */
export function routingFiles(survey: Survey, signs: Signs): { files: SourceFile[]; starts: SourceFile[] } {
  const { imports, except } = signs;
  const importing = survey
    .files(SCRIPT, imports)
    .filter(({ text }) => !except || imports.test(text.replace(except, "")));
  if (importing.length === 0) return { files: [], starts: [] };
  const workspaces = survey.workspacesWith(signs.dependency);
  const routing = survey
    .files(SCRIPT, signs.routing)
    .filter(({ path }) => workspaces.length === 0 || workspaces.some((folder) => path.startsWith(folder)));
  const roots = new Set([...importing, ...routing].map(({ path }) => path));
  const importers = importersIn(survey);
  const leading = new Set(roots);
  for (const path of leading) {
    const all = importers.get(path) ?? [];
    if (all.length <= MAX_IMPORTERS) for (const importer of all) leading.add(importer);
  }
  const files = survey.paths.flatMap((path) => (leading.has(path) && survey.repo.read(path)) || []);
  return { files, starts: files.filter(({ path }) => roots.has(path) || !importers.has(path)) };
}

function importersIn(survey: Survey): Map<string, string[]> {
  const resolve = createResolver(survey.repo);
  const importers = new Map<string, string[]>();
  for (const [path, specifiers] of survey.matches(SCRIPT, SPECIFIER)) {
    for (const specifier of specifiers) {
      const target = resolve(path, specifier);
      if (target) importers.get(target)?.push(path) ?? importers.set(target, [path]);
    }
  }
  return importers;
}
