import type { Evidence, FactDraft } from "../../reduce/shapes.js";
import { cite } from "../../repo/cite.js";
import { fact } from "./facts.js";
import type { Survey } from "./survey.js";

/** A purpose in English and Japanese, and the packages known to serve it, apart by spaces. `*` ends a prefix. */
export type Purpose = readonly [en: string, ja: string, packages: string];

const lists = new Map<string, { names: Set<string>; prefixes: string[] }>();

/** Letter case is ignored, and so is the major version that ends a Go module's path. */
export function isAmong(name: string, packages: string): boolean {
  let list = lists.get(packages);
  if (!list) {
    const names = packages.split(/\s+/);
    list = { names: new Set(names), prefixes: names.flatMap((one) => (one.endsWith("*") ? one.slice(0, -1) : [])) };
    lists.set(packages, list);
  }
  const wanted = name.toLowerCase().replace(/\/v\d+$/, "");
  return list.names.has(wanted) || list.prefixes.some((prefix) => wanted.startsWith(prefix));
}

type Table = Readonly<Record<string, string>>;

/** The first name in a table whose packages include this one. */
export function nameIn(table: Table, name: string): string | undefined {
  for (const known in table) if (isAmong(name, table[known] ?? "")) return known;
  return undefined;
}

/** Each dependency that the table knows, by the table's name for it. */
export function namedIn(survey: Survey, table: Table): { name: string; evidence: Evidence }[] {
  return survey.manifests.flatMap(({ file, dependencies }) =>
    dependencies.flatMap((one) => {
      const name = nameIn(table, one.name);
      return name ? { name, evidence: cite(file, one.line, one.name) } : [];
    }),
  );
}

/** A fact for each dependency that the table knows. A manifest shows that a package is declared, not that it is used. */
export function declared(survey: Survey, kind: string, table: readonly Purpose[]): FactDraft[] {
  return survey.manifests.flatMap(({ file, dependencies }) =>
    dependencies.flatMap(({ name, line }) => {
      const purpose = table.find(([, , packages]) => isAmong(name, packages));
      if (!purpose) return [];
      const value = survey.say(`${purpose[0]}; declared as a dependency`, `${purpose[1]}（依存関係として宣言）`);
      return fact(kind, name, value, cite(file, line, name));
    }),
  );
}
