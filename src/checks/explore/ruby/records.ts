import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import type { Parse } from "../syntax/parser.js";
import { literalOf } from "../syntax/read.js";
import { type Class, type Expr, nameOf } from "../syntax/syntax.js";
import { constantOf, statementsIn } from "./calls.js";

export interface Declared {
  /** With its modules: `Billing::Invoice`. */
  readonly name: string;
  readonly file: SourceFile;
  readonly code: Class;
}

export interface Model extends Declared {
  readonly parent?: Model;
  readonly isAbstract: boolean;
}

const HEADING = /\bclass[ \t]{1,9}[\w:]{1,200}[ \t]{0,9}<[ \t]{0,9}(?:\w{0,100}::){0,9}(\w{1,100})/g;
const ROOT = /^(?:ActiveRecord::Base|ApplicationRecord)$/;

export function declaredIn(file: SourceFile, script: readonly Expr[], outer = ""): Declared[] {
  return script.flatMap(statementsIn).flatMap((code) => {
    if (code.type !== "class") return [];
    const name = outer + code.name;
    return [{ name, file, code }, ...declaredIn(file, code.body ?? [], `${name}::`)];
  });
}

/** What a constant may mean inside a class, innermost first. */
export function meaningsOf(constant: string, within: string): string[] {
  if (constant.startsWith("::")) return [constant.slice(2)];
  const modules = within.split("::");
  return [...modules.map((_, index) => [...modules.slice(0, modules.length - index), constant].join("::")), constant];
}

/** What `self.NAME = …` sets in a class's body. */
export function settingOf({ body = [] }: Class, name: string): Expr | undefined {
  return body.flatMap((node) =>
    node.type === "assign" && nameOf(node.target) === `this.${name}` ? node.value : [],
  )[0];
}

/** Every class that descends from ActiveRecord. Only a file that names a known model as a parent is parsed. */
export function modelsIn(
  files: readonly SourceFile[],
  starts: readonly SourceFile[],
  parse: Parse,
): Map<string, Model> {
  const headings = files.flatMap((file) => [...file.text.matchAll(HEADING)].map(([, parent]) => ({ file, parent })));
  const heirs = groupBy(headings, ({ parent }) => parent);
  const models = new Map<string, Model>();
  const queue = [...starts];
  for (const file of queue) {
    for (const one of declaredIn(file, parse(file))) {
      const base = constantOf(one.code.parent);
      if (!base || models.has(one.name)) continue;
      const parent = meaningsOf(base, one.name).flatMap((name) => models.get(name) ?? [])[0];
      if (!parent && !ROOT.test(base)) continue;
      const isAbstract =
        /(?:^|::)ApplicationRecord$/.test(one.name) ||
        literalOf(settingOf(one.code, "abstract_class")) === "true" ||
        (one.code.body ?? []).some((node) => nameOf(node) === "primary_abstract_class");
      models.set(one.name, { ...one, parent, isAbstract });
      queue.push(...new Set(heirs.get(one.name.split("::").at(-1))?.map(({ file }) => file)));
    }
  }
  return models;
}
