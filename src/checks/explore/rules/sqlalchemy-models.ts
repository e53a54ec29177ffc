import { type Entity, entityFacts } from "../entities.js";
import type { Found } from "../facts.js";
import type { Member, PyClass } from "../python/classes.js";
import { COLUMN, callOf, keyRelation, readColumn, readRelationship } from "../python/columns.js";
import { isSet, modelFacts, ownLiteral, type Parts } from "../python/models.js";
import { Program, pythonFiles } from "../python/program.js";
import type { Survey } from "../survey.js";
import { callsIn, lastName, literalOf } from "../syntax/read.js";
import { citeSite } from "../trace/sites.js";

const MATTERS = /\b(?:Column|mapped_column)\(|\bMapped\[|__(?:tablename|table|mapper_args)__|\bdb\.Model\b/;
const ROOT =
  /\.(?:DeclarativeBase\w*|declarative_base\(\)|generate_base\(\))$|SQLAlchemy\(\)\.Model$|^flask_appbuilder\..*Model$/;

export async function find(survey: Survey): Promise<Found> {
  const files = pythonFiles(survey, "(?:flask_|flask\\.ext\\.)?sqlalchemy", MATTERS);
  if (files.length === 0) return { facts: [] };
  const program = new Program(survey, await survey.parser(files)).run(files);
  const found = modelFacts(program, isEntity, (member, type) => read(member, type, program.classes));
  return found.facts.length > 0 ? found : { facts: entityFacts(coreTables(program), survey.say) };
}

function isEntity(type: PyClass): boolean {
  const { outsiders, own, lineage } = type;
  if (ownLiteral(type, "__abstract__") === "true" || outsiders.some(({ path }) => path.startsWith("sqlmodel.")))
    return false;
  const isDeclaredRoot = ({ code }: PyClass) => code.decorators?.some((one) => lastName(one) === "as_declarative");
  const isRoot =
    isDeclaredRoot(type) ||
    type.bases.some((base) => outsiders.some((one) => one === base && /\.DeclarativeBase\w*$/.test(one.path)));
  if (isRoot) return false;
  const hasColumns = type.members.some(isColumn);
  const isNamed =
    own.has("__table__") || (own.has("__tablename__") && own.get("__tablename__")?.value.type !== "function");
  if (outsiders.some(({ path }) => ROOT.test(path)) || lineage.some(isDeclaredRoot)) return hasColumns || isNamed;
  // Its base could not be traced, or it is mapped by a decorator.
  return isNamed && (hasColumns || own.has("__table__")) && Boolean(type.code.parent ?? type.code.decorators?.length);
}

function isColumn(member: Member): boolean {
  const call = callOf(member);
  return call ? COLUMN.test(lastName(call)) : /^["']?(?:\w+\.)*Mapped\[/.test(member.annotation ?? "");
}

function read(member: Member, type: PyClass, all: readonly PyClass[]): Parts {
  const call = callOf(member);
  if (call && /^relation(?:ship)?$/.test(lastName(call)))
    return { relations: [readRelationship(member, call, type, all)] };
  if (!isColumn(member)) return {};
  const column = readColumn(member, call);
  return { ...column, relations: keyRelation(member, type, all, column.fields[0].isOptional) };
}

/** In a project with no mapped classes, the tables themselves are the entities. */
function coreTables(program: Program): Entity[] {
  return program.made.flatMap((made) => {
    const name = /^sqlalchemy\..*Table$/.test(made.path) ? literalOf(made.site.call.args[0]) : undefined;
    if (name === undefined) return [];
    const fields = callsIn(made.site.call.args).flatMap((column) => {
      const [key, type] = column.args;
      const field = COLUMN.test(lastName(column)) ? literalOf(key) : undefined;
      const isId = isSet(column, "primary_key");
      const isOptional = !isId && !isSet(column, "nullable", "false");
      return field
        ? { name: field, type: type ? lastName(type) : "", isId, isOptional, isUnique: isSet(column, "unique") }
        : [];
    });
    if (fields.length === 0) return [];
    return { name, evidence: citeSite(made.site), fields, relations: [] };
  });
}
