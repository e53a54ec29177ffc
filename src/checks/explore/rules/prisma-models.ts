import { cite } from "../../../repo/cite.js";
import { type Entity, entityFacts, type Field, type Relation, stateFact } from "../entities.js";
import type { Found } from "../facts.js";
import { type Block, prismaBlocks } from "../prisma.js";
import type { Survey } from "../survey.js";

const FIELD = /^([\p{L}\p{N}_]{1,200})\s{1,200}([\p{L}\p{N}_]{1,200})(\[\]|\?)?(.*)/u;

export function find(survey: Survey): Found {
  const blocks = prismaBlocks(survey);
  const models = blocks.filter(({ type }) => type === "model");
  const names = new Set(models.map(({ name }) => name));
  const states = blocks
    .filter(({ type }) => type === "enum")
    .map(({ file, name, line, rows }) => {
      const values = rows.flatMap(({ text }) => text.split("@", 1)[0]?.match(/\S+/g) ?? []);
      return stateFact(name, values, cite(file, line), survey.say);
    });
  const entities = models.map((model) => entityOf(model, names));
  return { facts: [...entityFacts(entities, survey.say), ...states] };
}

function entityOf(model: Block, models: ReadonlySet<string>): Entity {
  const fields: Field[] = [];
  const relations: Relation[] = [];
  for (const { text, line } of model.rows) {
    const [, name, type, modifier, attributes = ""] = FIELD.exec(text) ?? [];
    if (!name || !type) continue;
    const evidence = cite(model.file, line);
    if (models.has(type)) {
      relations.push({
        name,
        target: type,
        count: modifier === "[]" ? "many" : modifier ? "optional" : "one",
        evidence,
      });
      continue;
    }
    const length = /@\w{1,100}\.N?(?:Var)?Char\((\d{1,9})\)/.exec(attributes)?.[1];
    fields.push({
      name,
      type: modifier === "[]" ? `${type}[]` : type,
      isOptional: modifier === "?",
      isId: /(?:^|\s)@id\b/.test(attributes),
      isUnique: /(?:^|\s)@unique\b/.test(attributes),
      checks: length ? [{ name: "max length", value: length, evidence }] : [],
    });
  }
  return { name: model.name, evidence: cite(model.file, model.line), fields, relations };
}
