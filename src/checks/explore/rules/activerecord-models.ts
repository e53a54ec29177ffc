import type { FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import type { Say } from "../../../text/locale.js";
import { byText } from "../../../text/strings.js";
import { textsOf } from "../conventions/constants.js";
import { pascalCase, plural, singular, snakeCase } from "../conventions/inflect.js";
import type { Table, Tables } from "../conventions/tables.js";
import { type Entity, entityFacts, type Field, type Relation, stateFact } from "../entities.js";
import type { Found } from "../facts.js";
import { type Declaration, declarationsOf } from "../ruby/declarations.js";
import { declaredIn, type Model, meaningsOf, modelsIn, settingOf } from "../ruby/records.js";
import { migrate } from "../ruby/schema.js";
import { rulesOf } from "../ruby/validations.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { keyOf, literalOf } from "../syntax/read.js";
import type { Expr } from "../syntax/syntax.js";

const SCHEMA = /(?:^|\/)db\/(?:\w{1,100}_)?schema\.rb$/;
const MIGRATION = /(?:^|\/)db\/migrate\/[^/]+\.rb$/;
// Migrations and one-off scripts declare throwaway models of their own.
const THROWAWAY = /(?:^|\/)(?:db|scripts?|lib\/tasks|lib\/generators)\//;

export async function find(survey: Survey): Promise<Found> {
  const files = survey.files(/\.rb$/);
  const sources = files.filter(({ path }) => path.includes("app/models/") || !THROWAWAY.test(path));
  const starts = sources.filter(({ text }) =>
    /<[ \t]{0,9}(?:::)?(?:ActiveRecord::Base|ApplicationRecord)\b/.test(text),
  );
  if (starts.length === 0) return { facts: [] };
  const schemas = files.filter(({ path }) => SCHEMA.test(path));
  const rootOf = ({ path }: SourceFile) => path.slice(0, path.lastIndexOf("db/"));
  const migrations = files.filter(
    (file) => MIGRATION.test(file.path) && !schemas.some((one) => rootOf(one) === rootOf(file)),
  );
  const parse = await survey.parser([...starts, ...schemas, ...migrations]);

  const databases = new Map<string, Tables>();
  for (const [root, group] of groupBy([...schemas, ...migrations], rootOf)) {
    const tables: Tables = new Map();
    for (const file of group.sort((a, b) => byText(a.path, b.path))) migrate(tables, file, parse(file));
    databases.set(root, tables);
  }
  const models = modelsIn(sources, starts, parse);
  const concern = concernFinder(sources, parse);
  const facts = [...models.values()].flatMap((model) => {
    if (model.isAbstract) return [];
    const near = [...databases]
      .filter(([root]) => model.file.path.startsWith(root))
      .sort(([a], [b]) => b.length - a.length);
    const names = tableNames(model, models);
    const [table] = [...near, ...databases].flatMap(([, tables]) => names.flatMap((name) => tables.get(name) ?? []));
    return modelFacts(model, declarationsOf(model, concern), table ?? new Map(), models, survey.say);
  });
  return { facts };
}

/** Rails loads a constant from the file that is named after it. */
function concernFinder(files: readonly SourceFile[], parse: Parse) {
  const byName = groupBy(files, ({ path }) => path.slice(path.lastIndexOf("/") + 1));
  return (constant: string, within: string) => {
    const candidates = byName.get(`${snakeCase(constant.split("::").at(-1) ?? "")}.rb`) ?? [];
    const modules = candidates.flatMap((file) => (file.text.includes("included") ? declaredIn(file, parse(file)) : []));
    return meaningsOf(constant, within).flatMap((name) => modules.filter((one) => one.name === name))[0];
  };
}

/** The likelier name comes first. A module may or may not give its tables a prefix. */
function tableNames(model: Model, models: ReadonlyMap<string, Model>): string[] {
  let base = model;
  while (base.parent && !base.parent.isAbstract && !settingOf(base.code, "table_name")) base = base.parent;
  const stated = settingOf(base.code, "table_name");
  if (stated) return textsOf(stated);
  const words = base.name.split("::").map(snakeCase);
  const joined = plural(words.join("_"));
  return models.has(base.name.replace(/::\w+$/, "")) ? [joined] : [joined, plural(words.at(-1) ?? "")];
}

function modelFacts(
  model: Model,
  declared: Declaration[],
  table: Table,
  models: ReadonlyMap<string, Model>,
  say: Say,
): FactDraft[] {
  const validated = declared.flatMap((one) => {
    const checks = rulesOf(one, one.known).map((rule) => ({ ...rule, evidence: cite(one.file, one.line) }));
    return one.args.flatMap(textsOf).flatMap((name) => checks.map((check) => ({ name, check })));
  });
  const checksOf = groupBy(validated, ({ name }) => name);
  const checked = (field: Field): Field => {
    const own = checksOf.get(field.name)?.map(({ check }) => check) ?? [];
    // A subclass shares its parent's columns, whose limits are stated once.
    const stored = model.parent?.isAbstract === false ? [] : (field.checks ?? []);
    return { ...field, checks: [...own, ...stored.filter(({ name }) => !own.some((check) => check.name === name))] };
  };
  const entity: Entity = {
    name: model.name,
    evidence: cite(model.file, model.code.line),
    fields: [...table.values()].map(checked),
    relations: declared.flatMap((one) => relationOf(one, model, models) ?? []),
  };
  // An attribute such as `password` has rules but no column.
  const unstored = [...checksOf.keys()].filter((name) => !table.has(name)).map((name) => checked({ name, type: "" }));
  return [
    ...entityFacts([entity], say),
    ...entityFacts([{ ...entity, fields: unstored }], say).filter(({ kind }) => kind === "rule"),
    ...declared.filter(({ name }) => name === "enum").flatMap((one) => enumFacts(model, one, say)),
  ];
}

function relationOf(one: Declaration, model: Model, models: ReadonlyMap<string, Model>): Relation | undefined {
  const name = literalOf(one.args[0]);
  const option = (key: string) => literalOf(one.options.get(key));
  if (!name || !/^(?:belongs_to|has_one|has_many|has_and_belongs_to_many)$/.test(one.name) || option("polymorphic"))
    return undefined;
  const isMany = one.name.endsWith("many");
  const word = option("source") ?? name;
  const constant = option("class_name") ?? option("source_type") ?? pascalCase(isMany ? singular(word) : word);
  const meanings = meaningsOf(constant, model.name);
  // An app may declare acronyms, so that `ip_rules` are IPRules.
  const isSpelled = (known: string) => known.toLowerCase() === constant.toLowerCase();
  const target = meanings.find((meaning) => models.has(meaning)) ?? [...models.keys()].find(isSpelled);
  // Through another model, the name need not be that of any class.
  if (!target && one.options.has("through")) return undefined;
  const isOptional = one.name === "has_one" || option("optional") === "true" || option("required") === "false";
  const count = isMany ? "many" : isOptional ? "optional" : "one";
  return { name, target: target ?? constant.replace(/^::/, ""), count, evidence: cite(one.file, one.line) };
}

/** `enum :status, [...]`, `enum :status, draft: 0` and the older `enum status: [...]`. */
function enumFacts(model: Model, { args, entries, file, line }: Declaration, say: Say): FactDraft[] {
  const keys = (all: Declaration["entries"]) => all.flatMap((entry) => keyOf(entry) ?? []);
  const isOption = (key: string) => /^_?(?:prefix|suffix|scopes|default|validate|instance_methods)$/.test(key);
  const enums = args[0]
    ? [{ name: literalOf(args[0]), values: args[1] ? listed(args[1]) : keys(entries).filter((key) => !isOption(key)) }]
    : entries.map((entry) => ({
        name: keyOf(entry),
        values: entry.value.type === "object" ? keys(entry.value.entries) : listed(entry.value),
      }));
  return enums.flatMap(({ name, values }) =>
    name && values.length > 0 ? stateFact(`${model.name}.${name}`, values, cite(file, line), say) : [],
  );
}

/** A list, also in `%w[a b].index_by(&:itself)`. */
function listed(node: Expr): string[] {
  if (node.type === "call" && node.callee.type === "member" && /^index_/.test(literalOf(node.callee.key) ?? ""))
    return listed(node.callee.object);
  return node.type === "array" ? textsOf(node) : [];
}
