import { posix } from "node:path";
import * as jsonc from "jsonc-parser";
import type { Repo } from "../../../repo/repo.js";
import { isRecord } from "../../../text/strings.js";
import { SCRIPT } from "../syntax/languages.js";

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];
const MAX_EXTENDS = 8;

type Alias = [pattern: string, target: string];

/** Finds the project's file that an import names, by relative path or by the aliases in tsconfig and package.json. */
export function createResolver(repo: Repo): (importer: string, specifier: string) => string | undefined {
  const known = new Map<string, Alias[]>();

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
    for (const [pattern, target] of aliasesFor(folder)) {
      const [head = "", tail] = pattern.split("*");
      if (tail === undefined ? specifier !== head : !specifier.startsWith(head) || !specifier.endsWith(tail)) continue;
      const middle = specifier.slice(head.length, specifier.length - (tail?.length ?? 0));
      const path = fileAt(posix.normalize(target.replace("*", () => middle)));
      if (path) return path;
    }
    return undefined;
  };
}

function compilerAliases(repo: Repo, path: string, depth = 0): Alias[] {
  const config = readSettings(repo, path);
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
  const { imports, _moduleAliases } = readSettings(repo, posix.join(folder, "package.json"));
  const folders = aliasesIn(_moduleAliases, folder);
  return [
    ...aliasesIn(imports, folder),
    ...folders,
    ...folders.map(([name, path]): Alias => [`${name}/*`, `${path}/*`]),
  ];
}

/** The longest pattern first, as the compiler picks. */
function aliasesIn(table: unknown, base: string): Alias[] {
  return Object.entries(isRecord(table) ? table : {})
    .sort(([a], [b]) => b.length - a.length)
    .flatMap(([pattern, targets]) =>
      [targets]
        .flat()
        .flatMap((target): Alias[] => (typeof target === "string" ? [[pattern, posix.join(base, target)]] : [])),
    );
}

function readSettings(repo: Repo, path: string): Record<string, unknown> {
  try {
    const settings: unknown = jsonc.parse(repo.read(path)?.text ?? "");
    return isRecord(settings) ? settings : {};
  } catch {
    return repo.skip(path, "nested too deeply") ?? {};
  }
}
