import type { FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { groupBy, uniqueBy } from "../../../text/collections.js";
import type { Say } from "../../../text/locale.js";
import { byText } from "../../../text/strings.js";
import { optionsOf, textsOf } from "../conventions/constants.js";
import { plural, snakeCase } from "../conventions/inflect.js";
import type { Table, Tables } from "../conventions/tables.js";
import { entityFacts, type Relation, stateFact } from "../entities.js";
import type { Found } from "../facts.js";
import { constantsOf, rootFinder } from "../php/app.js";
import { classFinder, type Declared, type Model, mayHoldModel, modelsIn } from "../php/models.js";
import { migrate } from "../php/schema.js";
import type { Survey } from "../survey.js";
import { chainOf, decoratorOf, keyOf, lastName, literalOf, optionOf } from "../syntax/read.js";
import { type Expr, nameOf, OTHER, walk } from "../syntax/syntax.js";

const MIGRATION = /(?:^|\/)migrations\/(?:.{1,500}\/)?\d[^/]*\.php$/i;
const RELATION =
  /^this\.(?:(belongsTo)|(hasOne|morphOne|hasOneThrough)|(?:has|belongsTo|morph|morphTo|morphedBy)Many(?:Through)?)$/i;

type ClassNamed = ReturnType<typeof classFinder>;

export async function find(survey: Survey): Promise<Found> {
  const files = survey.files(/(?<!\.blade)\.php$/);
  if (!files.some(({ text }) => /Eloquent|Illuminate\\/.test(text))) return { facts: [] };
  // IDE helpers redeclare every model.
  const sources = files.filter(({ path }) => !MIGRATION.test(path) && !/(?:^|\/)_ide_helper/.test(path));
  const starts = sources.filter(mayHoldModel);
  if (starts.length === 0) return { facts: [] };
  const migrations = files.filter(({ path }) => MIGRATION.test(path));
  const parse = await survey.parser([...starts, ...migrations]);

  const rootOf = rootFinder(survey);
  const databases = new Map<string, Tables>();
  const stamp = ({ path }: SourceFile) => path.slice(path.lastIndexOf("/") + 1);
  for (const [root, group] of groupBy(migrations, rootOf)) {
    const tables: Tables = new Map();
    for (const file of group.sort((a, b) => byText(stamp(a), stamp(b)))) migrate(tables, file, parse(file));
    databases.set(root, tables);
  }
  const models = modelsIn(sources, starts, parse);
  const parents = new Set(models.map(({ parent }) => parent));
  const classNamed = classFinder(sources, parse);
  const facts = models.flatMap((model) => {
    const name = shortName(model.code.name);
    const stated = literalOf(propertyOf(model, "Table"));
    const tables = databases.get(rootOf(model.file));
    // A pivot's table is named in the singular.
    const table = tables?.get(stated ?? plural(snakeCase(name))) ?? tables?.get(stated ?? snakeCase(name));
    const isBase =
      !table && !stated && (parents.has(model) ? /^(?:Base|Abstract)|(?:Model|Base)$/ : /^(?:Base)?Model$/).test(name);
    if (model.code.isAbstract || isBase) return [];
    const fillable = textsOf(propertyOf(model, "Fillable")).map((name) => ({ name, type: "" }));
    const entity = {
      name,
      evidence: cite(model.file, model.code.line),
      // A table that is only altered here was made elsewhere.
      fields:
        table && [...table.values()].some(({ isId }) => isId)
          ? [...table.values()]
          : uniqueBy([...(table?.values() ?? []), ...fillable], ({ name }) => name),
      relations: uniqueBy(
        partsOf(model, classNamed).flatMap((part) => relationsOf(part, name, table)),
        ({ name }) => name,
      ),
    };
    return [...entityFacts([entity], survey.say), ...enumFacts(model, classNamed, survey.say)];
  });
  return { facts };
}

function shortName(name: string): string {
  return name.slice(name.lastIndexOf("\\") + 1);
}

/** `$table` or `#[Table]`, of the model or of a parent. */
function propertyOf(model: Model, name: "Table" | "Fillable"): Expr | undefined {
  for (let one: Model | undefined = model; one; one = one.parent) {
    const attribute = decoratorOf(one.code, name);
    const value =
      constantsOf(one.code).get(`this.${name.toLowerCase()}`) ?? attribute?.args[0] ?? optionOf(attribute, "name");
    if (value && value.type !== "function") return value;
  }
  return undefined;
}

/** The model, then its traits and parents. */
function partsOf(model: Model, classNamed: ClassNamed): Declared[] {
  const parts = new Map<string, Declared>([[model.code.name, model]]);
  for (const { code } of parts.values()) {
    for (const name of [...(code.mixins ?? []), code.parent ?? OTHER].map(nameOf)) {
      const part = parts.has(name) ? undefined : classNamed(name);
      if (part) parts.set(name, part);
    }
  }
  return [...parts.values()];
}

function returnedBy(method: Expr | undefined): Expr[] {
  return method?.type === "function"
    ? walk([method.body]).flatMap((node) => (node.type === "return" ? node.value : []))
    : [];
}

/** `Post::class`, or a class's name in a string. */
function classIn(node: Expr | undefined): string | undefined {
  if (node?.type === "member" && literalOf(node.key) === "class") return nameOf(node.object);
  if (node?.type === "name" && node.name === "__CLASS__") return "self";
  return node?.type === "text" ? node.text : undefined;
}

function relationsOf({ file, code }: Declared, model: string, table: Table | undefined): Relation[] {
  return code.members.flatMap((entry) =>
    returnedBy(entry.value).flatMap((value): Relation[] => {
      const chain = chainOf(value);
      const [call] = chain;
      const [isRelation, isOne, isOptional] = RELATION.exec(nameOf(call?.callee ?? OTHER)) ?? [];
      const target = classIn(call?.args[0] ?? call?.named?.[0]?.value);
      const isRun = chain.some((one) => /^(?:get|first|count|exists|sum|pluck|paginate)$/.test(lastName(one)));
      if (!call || !isRelation || !target || isRun) return [];
      const name = keyOf(entry) ?? "";
      const key = table?.get(literalOf(call.args[1]) ?? `${snakeCase(name)}_id`);
      return [
        {
          name,
          target: /^(?:self|static)$/.test(target) ? model : shortName(target),
          count: isOne && !key?.isOptional ? "one" : isOne || isOptional ? "optional" : "many",
          evidence: cite(file, call.line),
        },
      ];
    }),
  );
}

/** The enums that a model casts its columns to. */
function enumFacts({ code }: Model, classNamed: ClassNamed, say: Say): FactDraft[] {
  const casts = code.members
    .filter((one) => /^\$?casts$/.test(keyOf(one) ?? ""))
    .flatMap(({ value }) => [value, ...returnedBy(value)]);
  return casts
    .flatMap((list) => [...optionsOf(list).values()])
    .flatMap((cast) => {
      const found = cast.type === "member" ? classNamed(classIn(cast) ?? "") : undefined;
      if (!found || nameOf(found.code.parent ?? OTHER) !== "UnitEnum") return [];
      const cases = found.code.statics.flatMap((one) => (one.annotation === "case" && keyOf(one)) || []);
      return stateFact(shortName(found.code.name), cases, cite(found.file, found.code.line), say);
    });
}
