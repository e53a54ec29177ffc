import type { Check } from "../entities.js";
import type { Found } from "../facts.js";
import type { Member, PyClass } from "../python/classes.js";
import { callOf, keyRelation, readColumn, readRelationship } from "../python/columns.js";
import {
  boundIn,
  citeMember,
  distinct,
  isSet,
  modelFacts,
  ownLiteral,
  type Parts,
  readHint,
} from "../python/models.js";
import { Program, pythonFiles } from "../python/program.js";
import type { Survey } from "../survey.js";
import { lastName, optionOf } from "../syntax/read.js";

const BOUNDS = { min_length: "min length", max_length: "max length", ge: "min", le: "max" } as const;
const FORMATS = new Map([
  ["EmailStr", "email"],
  ["HttpUrl", "url"],
  ["AnyUrl", "url"],
]);

export async function find(survey: Survey): Promise<Found> {
  const files = pythonFiles(survey, "sqlmodel", /\btable ?= ?True\b/);
  if (files.length === 0) return { facts: [] };
  const program = new Program(survey, await survey.parser(files)).run(files);
  const isEntity = (type: PyClass) => ownLiteral(type, "table") === "true";
  return modelFacts(program, isEntity, (member, type) => read(member, type, program.classes.filter(isEntity)));
}

function read(member: Member, type: PyClass, all: readonly PyClass[]): Parts {
  const { name, annotation } = member;
  const call = callOf(member);
  if (!annotation || /^_|^model_config$/.test(name) || annotation.includes("ClassVar")) return {};
  if (call && /^relationship$/i.test(lastName(call))) return { relations: [readRelationship(member, call, type, all)] };
  const hint = readHint(annotation);
  const given = optionOf(call, "sa_column");
  const { fields, enums } = readColumn(member, given?.type === "call" ? given : call);
  const format = FORMATS.get(hint.type);
  const checks: Check[] = [
    ...Object.entries(BOUNDS).flatMap(([key, check]) =>
      call ? boundIn(member, check, optionOf(call, key), call, key) : [],
    ),
    ...(fields[0].checks ?? []),
    ...(format ? [{ name: "format" as const, value: format, evidence: citeMember(member) }] : []),
  ];
  const isOptional = hint.isOptional && !fields[0].isId && !isSet(call, "nullable", "false");
  const field = { ...fields[0], type: hint.type + (hint.isList ? "[]" : ""), isOptional, checks: distinct(checks) };
  return { fields: [field], enums, relations: keyRelation(member, type, all, isOptional) };
}
