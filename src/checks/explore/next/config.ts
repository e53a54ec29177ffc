import type { Evidence } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Place } from "../routes.js";
import { itemsOf, keyOf, literalOf } from "../syntax/read.js";
import { type Expr, nameOf, walk } from "../syntax/syntax.js";

export interface NextConfig {
  /** `isDefault` if the environment may change it. */
  base?: { path: string; isDefault: boolean; evidence: Evidence };
  /** Where a base path is set that is not known. */
  doubt?: Place;
  extensions?: string[];
}

/** The settings are looked for in every object of the file, since plugins wrap the config in many ways. */
export function readConfig(file: SourceFile, script: readonly Expr[]): NextConfig {
  const nodes = walk(script);
  const declared = (node: Expr | undefined): Expr | undefined => {
    if (node?.type !== "name") return node;
    if (nodes.some((one) => one.type === "assign" && nameOf(one.target) === node.name)) return node;
    const declares = nodes.filter((one) => one.type === "declare");
    return declares.find(({ bindings: [first] }) => first?.name === node.name && !first.path.length)?.value ?? node;
  };
  const setting = (name: string) =>
    nodes
      .flatMap((node) => (node.type === "object" ? node.entries : []))
      // `basePath: false` belongs to a redirect or a rewrite.
      .filter((entry) => keyOf(entry) === name && entry.value.type !== "literal")
      .map(({ value }) => declared(value))[0];

  const listed = itemsOf(setting("pageExtensions")).map(literalOf);
  const extensions = listed.length > 0 && listed.every((one) => one !== undefined) ? listed : undefined;
  const given = setting("basePath");
  if (!given) return { extensions };
  const isDefault = given.type === "either" && given.parts.some((part) => nameOf(part).startsWith("process.env."));
  const value = isDefault ? declared(given.parts.findLast((part) => !nameOf(part).startsWith("process.env."))) : given;
  const path = value && nameOf(value) === "undefined" ? "" : literalOf(value);
  const line = file.lines.findIndex((text) => /^(?![ \t]{0,80}(?:\/\/|\/?\*)).{0,300}\bbasePath\b/.test(text)) + 1 || 1;
  if (path === undefined) return { extensions, doubt: { path: file.path, line } };
  return { extensions, base: path ? { path, isDefault, evidence: cite(file, line) } : undefined };
}
