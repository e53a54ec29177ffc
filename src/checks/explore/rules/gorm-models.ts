import { cite, type SourceFile } from "../../../repo/cite.js";
import { type Check, type Entity, entityFacts, type Field, type Relation, stateFact } from "../entities.js";
import type { Found } from "../facts.js";
import { GoPackages, type GoType, packageOf, tagOf } from "../go/packages.js";
import { type Column, columnsOf, GORM_USE, isGormModel, isKey, storedTypes, targetOf } from "../go/stored.js";
import type { Survey } from "../survey.js";
import { keyOf, literalOf } from "../syntax/read.js";

const MODEL_FIELDS: Field[] = [
  { name: "ID", type: "uint", isId: true },
  { name: "CreatedAt", type: "Time" },
  { name: "UpdatedAt", type: "Time" },
  { name: "DeletedAt", type: "Time", isOptional: true },
];
const BOUNDS = new Map<string, ("min" | "max")[]>([
  ["min", ["min"]],
  ["gte", ["min"]],
  ["max", ["max"]],
  ["lte", ["max"]],
  ["len", ["min", "max"]],
]);

export async function find(survey: Survey): Promise<Found> {
  const all = survey.files(/\.go$/);
  if (!all.some(({ text }) => /"(?:gorm\.io\/|github\.com\/jinzhu\/gorm)|\bgorm:"/.test(text))) return { facts: [] };
  const files = modelFiles(all);
  const packages = new GoPackages(survey, await survey.parser(files));
  const stored = new Set(storedTypes(files, packages));
  const named = new Set<GoType>();
  const entities = [...stored].map((type): Entity => {
    const columns = columnsOf(type, packages);
    const fields: Field[] = [];
    const relations: Relation[] = [];
    for (const column of columns) {
      const target = targetOf(column, packages);
      if (target && stored.has(target)) relations.push(relationOf(column, target, columns));
      else fields.push(...(isGormModel(column.field) ? MODEL_FIELDS : fieldOf(column)));
      const own = packages.type(column.field.annotation ?? "", column.owner.file);
      if (own?.code.parent) named.add(own);
    }
    return { name: type.code.name, evidence: cite(type.file, type.code.line), fields, relations };
  });
  const states = [...named].flatMap(({ code, file }) => {
    const values = packages
      .filesIn(packageOf(file))
      .filter(({ text }) => text.includes(code.name))
      .flatMap((one) => packages.declarationsIn(one))
      .filter(({ binding }) => binding.annotation === code.name)
      .map(({ binding, value }) => (value?.type === "text" && literalOf(value)) || binding.name);
    return values.length > 1 ? stateFact(code.name, values, cite(file, code.line), survey.say) : [];
  });
  return { facts: [...entityFacts(entities, survey.say), ...states] };
}

/** The files that speak of GORM, and those with a struct that embeds one of theirs. */
function modelFiles(all: readonly SourceFile[]): SourceFile[] {
  const direct = new Set(all.filter(({ text }) => GORM_USE.test(text)));
  const words = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, word]) => word);
  const structs = new Set([...direct].flatMap(({ text }) => words(text, /\b(\w{1,100}) struct\b/g)));
  const embedded = /^[ \t]{1,20}\*?(?:\w{1,100}\.)?(\w{1,100})[ \t]{0,100}(?:`|\/\/|$)/gm;
  return all.filter((file) => direct.has(file) || words(file.text, embedded).some((name) => structs.has(name)));
}

function fieldOf({ field, owner }: Column): Field[] {
  const name = keyOf(field);
  if (!name) return [];
  const written = field.annotation ?? "";
  const [, list = "", type = ""] = /^\*?(\[\])?\*?(?:\w+\.)?(\w*)/.exec(written) ?? [];
  const settings = tagOf(field, "gorm");
  const evidence = cite(owner.file, field.line ?? owner.code.line);
  const checks = checksOf(settings, `${tagOf(field, "binding")},${tagOf(field, "validate")}`, list ? "" : type);
  return [
    {
      name,
      type: type + list,
      isOptional: written.startsWith("*"),
      isId: isKey(field),
      // A named index may span several columns.
      isUnique: /(?:^|;) ?unique(?:_?index)? ?(?:;|$)/i.test(settings),
      checks: checks.map((check) => ({ ...check, evidence })),
    },
  ];
}

function checksOf(settings: string, validations: string, type: string): Omit<Check, "evidence">[] {
  // What follows `dive` is about the items of a list.
  const rules = validations.replace(/\bdive\b.*/, "").split(",");
  const checks = rules.flatMap((rule): Omit<Check, "evidence">[] => {
    const [key = "", value = ""] = rule.trim().split("=");
    if (key === "required") return [{ name: "required", value: "true" }];
    if (key === "oneof") return [{ name: "one of", value: value.split(" ").join(", ") }];
    if (/^(?:email|ur[il]|uuid\d?|alpha(?:num)?|numeric|e164|ip)$/.test(key)) return [{ name: "format", value: key }];
    if (!/^-?\d+(?:\.\d+)?$/.test(value) || !/^(?:string|u?int\d*|float\d+)$/.test(type)) return [];
    return (BOUNDS.get(key) ?? []).map((end) => ({ name: type === "string" ? `${end} length` : end, value }));
  });
  const size = /(?:^|;) ?(?:size:|type:(?:var)?char\()(\d{1,9})/i.exec(settings)?.[1];
  const isLimited = checks.some(({ name }) => name === "max length");
  return size && type === "string" && !isLimited ? [...checks, { name: "max length", value: size }] : checks;
}

function relationOf({ field, owner }: Column, target: GoType, columns: readonly Column[]): Relation {
  const name = keyOf(field) ?? target.code.name;
  const key = columns.find((one) => keyOf(one.field)?.toLowerCase() === `${name}id`.toLowerCase())?.field;
  return {
    name,
    target: target.code.name,
    count: field.annotation?.includes("[]") ? "many" : (key ?? field).annotation?.startsWith("*") ? "optional" : "one",
    evidence: cite(owner.file, field.line ?? owner.code.line),
  };
}
