import { posix } from "node:path";
import * as jsonc from "jsonc-parser";
import type { Repo } from "../../../repo/repo.js";
import { isRecord } from "../../../text/values.js";
import { SCRIPT } from "../syntax/languages.js";

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];
const MAX_EXTENDS = 8;

type Alias = [pattern: string, target: string];

type Resolve = (importer: string, specifier: string) => string | undefined;

/**
 * Finds the project's file that an import names: by relative path, by the aliases in tsconfig and package.json, or by
 * the package name of a workspace.
 */
export function createResolver(repo: Repo): Resolve {
  const known = new Map<string, Alias[]>();
  let workspaces: Map<string, Alias[]> | undefined;

  function aliasesFor(folder: string): Alias[] {
    const aliases = known.get(folder) ?? [
      ...["tsconfig.json", "jsconfig.json"].flatMap((name) => compilerAliases(repo, posix.join(folder, name))),
      ...packageAliases(repo, folder),
      ...(folder === "." ? [] : aliasesFor(posix.dirname(folder))),
    ];
    known.set(folder, aliases);
    return aliases;
  }

  function fileAt(path: string): string | undefined {
    // TypeScript imports `./a.js` to mean `./a.ts`.
    const stems = [path, path.replace(/\.[cm]?jsx?$/, ""), posix.join(path, "index")];
    const candidates = [path, ...stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending))];
    return candidates.find((candidate) => SCRIPT.test(candidate) && repo.has(candidate));
  }

  return (importer, specifier) => {
    const folder = posix.dirname(importer);
    if (/^\.\.?(?:\/|$)/.test(specifier)) return fileAt(posix.join(folder, specifier));
    workspaces ??= workspaceAliases(repo);
    const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
    for (const [pattern, target] of [...aliasesFor(folder), ...(workspaces.get(name) ?? [])]) {
      const [head = "", tail] = pattern.split("*");
      if (tail === undefined ? specifier !== head : !specifier.startsWith(head) || !specifier.endsWith(tail)) continue;
      const middle = specifier.slice(head.length, specifier.length - (tail?.length ?? 0));
      const path = fileAt(posix.normalize(target.replace("*", () => middle)));
      if (path) return path;
    }
    return undefined;
  };
}

/** By package name. What a workspace publishes is often built, so the source that it is built from is tried first. */
function workspaceAliases(repo: Repo): Map<string, Alias[]> {
  // Of two with one name the shallower is listed last and wins, since the deeper is a fixture or a template.
  const manifests = repo.files.filter((path) => path.endsWith("/package.json")).sort((a, b) => b.length - a.length);
  return new Map(
    manifests.flatMap((path): [string, Alias[]][] => {
      const { name, exports, module, main } = readJson(repo, path);
      if (typeof name !== "string") return [];
      const hasSubpaths = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
      const entries: [string, unknown][] = [
        ...(hasSubpaths ? Object.entries(exports) : []),
        [".", [hasSubpaths ? [] : exports, module, main, "src", "index"]],
        ["./*", ["*", "src/*"]],
      ];
      const aliases = entries.flatMap(([subpath, targets]) =>
        targetsIn(targets)
          .flatMap((target) => [target.replace(BUILT, "src/"), target])
          .map((target): Alias => [name + subpath.slice(1), posix.join(posix.dirname(path), target)]),
      );
      return [[name, aliases]];
    }),
  );
}

const BUILT = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:src|esm|cjs)\/)?/;

/** The files under every condition, such as `import` and `require`. */
function targetsIn(entry: unknown): string[] {
  if (typeof entry === "string") return [entry];
  return Array.isArray(entry) || isRecord(entry) ? Object.values(entry).flatMap(targetsIn) : [];
}

function compilerAliases(repo: Repo, path: string, depth = 0): Alias[] {
  const config = readJson(repo, path);
  const folder = posix.dirname(path);
  const { baseUrl, paths } = isRecord(config.compilerOptions) ? config.compilerOptions : {};
  const base = typeof baseUrl === "string" ? posix.join(folder, baseUrl) : undefined;
  const aliases = aliasesIn(paths, base ?? folder);
  if (base) aliases.push(["*", posix.join(base, "*")]);
  if (typeof config.extends !== "string" || depth >= MAX_EXTENDS) return aliases;
  const parent = posix.join(folder, config.extends.replace(/(?:\.json)?$/, ".json"));
  return [...aliases, ...compilerAliases(repo, parent, depth + 1)];
}

function packageAliases(repo: Repo, folder: string): Alias[] {
  const { imports, _moduleAliases } = readJson(repo, posix.join(folder, "package.json"));
  const folders = aliasesIn(_moduleAliases, folder);
  return [
    ...aliasesIn(imports, folder),
    ...folders,
    ...folders.map(([name, path]): Alias => [`${name}/*`, `${path}/*`]),
    // Works through `NODE_PATH` or a bundler, where no tsconfig says so.
    ["src/*", posix.join(folder, "src/*")],
  ];
}

/** The longest pattern first, as the compiler picks. */
function aliasesIn(table: unknown, base: string): Alias[] {
  return Object.entries(isRecord(table) ? table : {})
    .sort(([a], [b]) => b.length - a.length)
    .flatMap(([pattern, targets]) => targetsIn(targets).map((target): Alias => [pattern, posix.join(base, target)]));
}

function readJson(repo: Repo, path: string): Record<string, unknown> {
  try {
    const settings: unknown = jsonc.parse(repo.read(path)?.text ?? "");
    return isRecord(settings) ? settings : {};
  } catch {
    return repo.skip(path, "nested too deeply") ?? {};
  }
}
