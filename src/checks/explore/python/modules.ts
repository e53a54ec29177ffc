import { posix } from "node:path";
import { groupBy } from "../../../text/collections.js";
import { sharedLength } from "../../../text/strings.js";
import type { Expr } from "../syntax/syntax.js";

/** A project may well have a `django.py` or a `flask/` folder of its own, which is not what it imports by that name. */
const NEVER_LOCAL = /^(?:django|rest_framework|fastapi|starlette|flask|sqlalchemy|sqlmodel|pydantic|os|typing|enum)$/;

export interface Modules {
  /** The module that an import names, as a path without `.py` or `/__init__.py`. */
  find(importer: string, specifier: string): string | undefined;
  has(module: string): boolean;
  /** A package need not have a file. */
  fileOf(module: string): string | undefined;
}

export function createModules(paths: readonly string[]): Modules {
  const files = new Set(paths.filter((path) => path.endsWith(".py")));
  const all = new Set<string>();
  for (const path of files) {
    for (let at = path.slice(0, -3); !all.has(at); at = posix.dirname(at)) all.add(at);
  }
  const byName = groupBy(all, (module) => posix.basename(module));
  const isPackage = (folder: string) => files.has(posix.join(folder, "__init__.py"));
  const fileOf = (module: string) => [posix.join(module, "__init__.py"), `${module}.py`].find((one) => files.has(one));

  /** Python's search path is set outside the code, so the nearest folder that can be on it is taken. */
  function absolute(importer: string, path: string): string | undefined {
    const rank = (module: string) => {
      const root = module.slice(0, -path.length);
      const isAbove = importer.startsWith(root);
      const isRoot = !isPackage(root || ".");
      // A lone name that matches a file somewhere else is more likely a package's.
      if (!isAbove && !path.includes("/") && !(isRoot && isPackage(module))) return 0;
      return (isAbove ? 4000 : 1) + (isRoot ? 2000 : 0) + (fileOf(module) ? 1000 : 0) + sharedLength(root, importer);
    };
    const ranked = (byName.get(posix.basename(path)) ?? [])
      .filter((module) => `/${module}`.endsWith(`/${path}`) && `${module}.py` !== importer)
      .map((module) => ({ module, rank: rank(module) }));
    return ranked.filter((one) => one.rank > 0).sort((a, b) => b.rank - a.rank)[0]?.module;
  }

  return {
    fileOf,
    has: (module) => all.has(module),
    find(importer, specifier) {
      const name = specifier.replace(/^\.+/, "");
      const [path, dots] = [name.replaceAll(".", "/"), specifier.length - name.length];
      if (dots === 0) return NEVER_LOCAL.test(name.split(".", 1)[0] ?? "") ? undefined : absolute(importer, path);
      const module = posix.join(importer, ...Array<string>(dots).fill(".."), path);
      return all.has(module) ? module : undefined;
    },
  };
}

/** The statements of a module, with those under an `if` or a `try`. */
export function topLevel(script: readonly Expr[]): Expr[] {
  return script.flatMap((node) => (node.type === "other" ? topLevel(node.parts) : node));
}
