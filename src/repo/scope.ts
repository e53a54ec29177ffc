import { posix } from "node:path";
import { byText, uniqueBy } from "../text/strings.js";
import type { SourceFile } from "./cite.js";
import type { Repo, Skipped } from "./repo.js";

export interface Scope {
  mode: "greenfield" | "brownfield";
  total_files: number;
  total_loc: number;
  shards: { id: string; paths: string[]; files: number; loc: number }[];
  skipped: Skipped[];
}

const EXTENSIONS = {
  TypeScript: "ts tsx mts cts",
  JavaScript: "js jsx mjs cjs",
  Vue: "vue",
  Svelte: "svelte",
  Astro: "astro",
  Python: "py",
  Go: "go",
  Rust: "rs",
  Java: "java",
  Kotlin: "kt",
  Scala: "scala",
  Ruby: "rb",
  PHP: "php",
  "C#": "cs",
  C: "c",
  "C++": "cc cpp cxx hpp",
  Swift: "swift",
  Dart: "dart",
  Elixir: "ex exs",
  Haskell: "hs",
  Clojure: "clj cljs",
  Lua: "lua",
  Shell: "sh bash",
  SQL: "sql",
  Prisma: "prisma",
  HTML: "html htm",
  CSS: "css scss sass less",
};
const LANGUAGES = new Map<string, string>(
  Object.entries(EXTENSIONS).flatMap(([name, list]) => list.split(" ").map((end) => [`.${end}`, name] as const)),
);

export function languageOf(path: string): string | undefined {
  return LANGUAGES.get(posix.extname(path).toLowerCase());
}

/** Counts the product's source files and their non-blank lines. `skipped` holds what is known at the time of the call. */
export function scopeOf(repo: Repo): Scope {
  const { kept, left } = sortOut(repo);
  const sources = kept.flatMap((path) => (languageOf(path) && repo.read(path)) || []);
  const files = sources.length;
  const loc = sources.reduce((sum, file) => sum + file.text.split("\n").filter((line) => line.trim()).length, 0);
  const paths = [...new Set(sources.map(({ path }) => path.slice(0, path.indexOf("/") + 1) || path))];
  return {
    mode: modeOf(repo),
    total_files: files,
    total_loc: loc,
    shards: [{ id: "all", paths, files, loc }],
    skipped: uniqueBy([...repo.skipped, ...left], ({ path }) => path).sort((a, b) => byText(a.path, b.path)),
  };
}

/** Stops at the first source file of the product, so a job that needs no map does not read the whole repository. */
export function modeOf(repo: Repo): Scope["mode"] {
  const hasCode = repo.files.some((path) => languageOf(path) && !leftOut(repo, path) && repo.read(path));
  return hasCode ? "brownfield" : "greenfield";
}

/** The files that make up the product: no tests, fixtures or examples, and nothing vendored, generated or minified. */
export function productFiles(repo: Repo): readonly string[] {
  return sortOut(repo).kept;
}

const sorted = new WeakMap<Repo, { kept: string[]; left: Skipped[] }>();

function sortOut(repo: Repo): { kept: string[]; left: Skipped[] } {
  const known = sorted.get(repo);
  if (known) return known;
  const kept: string[] = [];
  const left: Skipped[] = [];
  for (const path of repo.files) {
    const out = leftOut(repo, path);
    if (out) left.push(out);
    else kept.push(path);
  }
  sorted.set(repo, { kept, left });
  return { kept, left };
}

function leftOut(repo: Repo, path: string): Skipped | undefined {
  return byFolder(path) ?? byName(path) ?? byContent(languageOf(path) ? repo.read(path) : undefined);
}

// A shop has vendors and a CI tool has builds: below these folders, an ordinary word is the product's own.
const FEATURES = /(?:^|\/)(?:app|pages|routes|api|modules|features|controllers|components|java|kotlin)\//;
const SOURCES = new RegExp(`${FEATURES.source}|(?:^|/)(?:src|lib|internal|pkg)/`);
const FILE_ROUTE = /(?:^|\/)pages\/|(?:^|\/)app\/.{0,500}\/(?:page|route)\.[jt]sx?$/;

const FOLDERS: { reason: string; name: RegExp; unless?: (above: string, path: string) => boolean }[] = [
  { reason: "tests", name: /^(?:__(?:tests?|mocks|fixtures|snapshots)__|testdata|\.storybook|.+\.(?:unit)?tests)$/ },
  {
    reason: "tests",
    name: /^(?:tests?|e2e|cypress|(?:e2e|unit|integration)[-_]tests?)$/,
    unless: (above, path) => FEATURES.test(above) && FILE_ROUTE.test(path),
  },
  { reason: "tests", name: /^(?:spec|fixtures?|mocks)$/, unless: (above) => FEATURES.test(above) },
  {
    reason: "tooling",
    name: /^\.(?:claude|cursor|codex|gemini|agents?|kiro|specify|windsurf|roo|opencode|bmad.*)$|^_bmad$/,
  },
  { reason: "examples", name: /^_?(?:examples?|samples?|demos?)$/, unless: (above) => SOURCES.test(above) },
  { reason: "vendored", name: /^(?:third[-_]?party|bower_components|site-packages|venv|\.yarn)$/ },
  { reason: "vendored", name: /^(?:vendors?|vendored)$/, unless: (above) => FEATURES.test(above) },
  { reason: "generated", name: /^(?:generated|__generated__|\.(?:next|nuxt|output|svelte-kit|turbo|contentlayer))$/ },
  { reason: "generated", name: /^(?:dist|build|out|target|coverage)$/, unless: (above) => SOURCES.test(above) },
];

function byFolder(path: string): Skipped | undefined {
  let above = "";
  for (const folder of path.split("/").slice(0, -1)) {
    const match = FOLDERS.find(({ name, unless }) => name.test(folder.toLowerCase()) && !unless?.(above, path));
    if (match) return { path: above + folder, reason: match.reason };
    above += `${folder}/`;
  }
  return undefined;
}

const NAMES: [reason: string, name: RegExp][] = [
  [
    "tests",
    /\.(?:test|(?:e2e-)?spec|cy|stories)\.[cm]?[jt]sx?$|_(?:test|spec)\.(?:go|py|rb|exs)$|^(?:test_.*|conftest)\.py$/,
  ],
  ["minified", /[.-]min\.(?:[cm]?js|css)$|\.bundle\.js$/],
  ["generated", /\.(?:gen|generated|pb|g)\.\w+$|_pb2(?:_grpc)?\.py$|\.(?:js|css)\.map$|^\.pnp\./],
];

function byName(path: string): Skipped | undefined {
  const match = NAMES.find(([, name]) => name.test(posix.basename(path)));
  return match && { path, reason: match[0] };
}

const GENERATED = /^[ \t]{0,8}(?:\/\/|\/?\*|#|--).{0,120}?(?:@generated|generated.{0,120}do not (?:edit|modify))/im;

function byContent(file: SourceFile | undefined): Skipped | undefined {
  if (!file) return undefined;
  const { path, text } = file;
  if (GENERATED.test(text.slice(0, 600))) return { path, reason: "generated" };
  const isMinified = /\.(?:[cm]?js|css)$/.test(path) && text.length > 5000 && text.length / file.lines.length > 500;
  return isMinified ? { path, reason: "minified" } : undefined;
}
