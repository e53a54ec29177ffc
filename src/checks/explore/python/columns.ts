import type { Field, Relation } from "../entities.js";
import { callsIn, lastName, literalOf, optionOf } from "../syntax/read.js";
import { type Call, type Expr, nameOf } from "../syntax/syntax.js";
import type { Member, PyClass } from "./classes.js";
import { boundIn, citeMember, enumOf, isSet, type Parts, readHint, targetOf } from "./models.js";

/** SQLAlchemy's columns and relationships, which SQLModel uses too. */

export const COLUMN = /^(?:Column|mapped_column)$/;
const NOT_A_TYPE = /^(?:ForeignKey|Sequence|Identity|Computed|\w+Constraint)$/;

export function readColumn(member: Member, column: Call | undefined): Parts & { fields: [Field] } {
  const hint = readHint(member.annotation);
  const code =
    optionOf(column, "type_") ?? column?.args.find((one) => one.type !== "text" && !NOT_A_TYPE.test(lastName(one)));
  const type = (code && lastName(code)) || (hint.isList ? `${hint.type}[]` : hint.type);
  const isId = isSet(column, "primary_key");
  const isNullable = member.annotation?.includes("Mapped") ? hint.isOptional : true;
  const isOptional = !isId && (optionOf(column, "nullable") ? isSet(column, "nullable") : isNullable);
  const checks = code?.type === "call" ? typeChecks(member, code) : [];
  const named: Expr = { type: "name", name: hint.type };
  const enums = [enumOf(member, code?.type === "call" && /Enum$/i.test(type) ? code.args[0] : named)];
  return { fields: [{ name: member.name, type, isId, isOptional, isUnique: isSet(column, "unique"), checks }], enums };
}

function typeChecks(member: Member, type: Call): NonNullable<Field["checks"]> {
  if (/^(?:String|Unicode|N?(?:VAR)?CHAR|AutoString)$/.test(lastName(type))) {
    return boundIn(member, "max length", optionOf(type, "length") ?? type.args[0], type);
  }
  const values = /Enum$/i.test(lastName(type)) ? type.args.flatMap((one) => (one.type === "text" ? one.text : [])) : [];
  return values.length > 0 ? [{ name: "one of", value: values.join(", "), evidence: citeMember(member) }] : [];
}

export function readRelationship(member: Member, call: Call, type: PyClass, all: readonly PyClass[]): Relation {
  const hint = readHint(member.annotation);
  const target = targetOf(member, call.args[0] ?? optionOf(call, "argument")) || hint.type;
  const relation = { name: member.name, target, evidence: citeMember(member) };
  if (member.annotation) return { ...relation, count: hint.isList ? "many" : hint.isOptional ? "optional" : "one" };
  if (isSet(call, "uselist", "false")) return { ...relation, count: "optional" };
  const isToChildren = target === type.code.name && !optionOf(call, "remote_side");
  if (optionOf(call, "secondary") || isToChildren) return { ...relation, count: "many" };
  // The side that holds the foreign key has one of the other.
  const key = foreignKeys(type.members).find(({ table }) => ownerOf(table, all)?.code.name === target);
  return { ...relation, count: !key ? "many" : isSet(key.column, "nullable", "false") ? "one" : "optional" };
}

/** A foreign key stands as a relation of its own unless a relationship says the same. */
export function keyRelation(member: Member, type: PyClass, all: readonly PyClass[], isOptional = false): Relation[] {
  const [key] = foreignKeys([member]);
  const target = key && ownerOf(key.table, all)?.code.name;
  if (!target) return [];
  const isNamed = type.members.some((one) => {
    const call = callOf(one);
    return call && /^relationship$/i.test(lastName(call)) && readRelationship(one, call, type, all).target === target;
  });
  if (isNamed) return [];
  return [{ name: member.name, target, count: isOptional ? "optional" : "one", evidence: citeMember(member) }];
}

/** The call that defines a member, also where a `declared_attr` returns it or `deferred` wraps it. */
export function callOf({ value }: Member): Call | undefined {
  if (value.type === "call")
    return lastName(value) === "deferred" && value.args[0]?.type === "call" ? value.args[0] : value;
  if (value.type !== "function" || !value.decorators?.some((one) => lastName(one) === "declared_attr"))
    return undefined;
  return callsIn([value.body]).find((call) => COLUMN.test(lastName(call)) || lastName(call) === "relationship");
}

function foreignKeys(members: readonly Member[]): { table: string; column: Call }[] {
  return members.flatMap((member) => {
    const column = callOf(member);
    if (!column) return [];
    const key =
      callsIn([column]).find((call) => lastName(call) === "ForeignKey")?.args[0] ?? optionOf(column, "foreign_key");
    const table = (key?.type === "member" ? nameOf(key) : literalOf(key))?.split(".").at(-2);
    return table ? { table, column } : [];
  });
}

/** Without a `__tablename__`, a table is named after its class, in lower or snake case. */
function ownerOf(table: string, all: readonly PyClass[]): PyClass | undefined {
  const plain = table.replaceAll("_", "").toLowerCase();
  return (
    all.find(({ own }) => literalOf(own.get("__tablename__")?.value) === table) ??
    all.find(({ code }) => code.name.toLowerCase() === plain)
  );
}
