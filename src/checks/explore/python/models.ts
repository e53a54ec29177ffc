import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { uniqueBy } from "../../../text/collections.js";
import { type Check, type Entity, entityFacts, type Field, type Relation, stateFact } from "../entities.js";
import type { Found } from "../facts.js";
import { keyOf, lastName, literalOf, optionOf } from "../syntax/read.js";
import type { Call, Expr } from "../syntax/syntax.js";
import { force } from "../trace/values.js";
import { classOf, type Member, type PyClass } from "./classes.js";
import { wordOf } from "./outside.js";
import type { Program } from "./program.js";

/** What the rules for Python's ORMs share. */

export interface Parts {
  fields?: Field[];
  relations?: Relation[];
  /** Classes that its values are chosen from. */
  enums?: (PyClass | undefined)[];
}

/** The facts of the classes that `isEntity` picks, from what `read` makes of each member, inherited ones too. */
export function modelFacts(
  program: Program,
  isEntity: (type: PyClass) => boolean,
  read: (member: Member, type: PyClass) => Parts,
): Found {
  const entities: Entity[] = [];
  const enums = new Set<PyClass>();
  for (const type of [...program.classes]) {
    program.attempt(type.scope.file, () => {
      if (!isEntity(type)) return;
      const parts = type.members.filter(({ name }) => !name.startsWith("__")).map((member) => read(member, type));
      const fields = parts.flatMap((one) => one.fields ?? []);
      const relations = parts.flatMap((one) => one.relations ?? []).filter(({ target }) => target !== "");
      entities.push({ name: type.code.name, evidence: evidenceOf(type), fields, relations });
      for (const one of parts.flatMap((part) => part.enums ?? [])) if (one) enums.add(one);
    });
  }
  const { say } = program.survey;
  const states = [...enums].map((type) => stateFact(type.code.name, valuesOf(type), evidenceOf(type), say));
  return { facts: [...entityFacts(entities, say), ...states] };
}

function evidenceOf({ scope, code }: PyClass): Evidence {
  return cite(scope.file, code.line);
}

export function citeMember({ owner, line = owner.code.line }: Member): Evidence {
  return cite(owner.scope.file, line);
}

export function isSet(call: Expr | undefined, name: string, to = "true"): boolean {
  return literalOf(optionOf(call, name)) === to;
}

/** A keyword among a class's bases, or an attribute of its own body. */
export function ownLiteral({ code }: Pick<PyClass, "code">, name: string): string | undefined {
  return literalOf([...code.statics, ...code.members].find((entry) => keyOf(entry) === name)?.value);
}

export function valueOfCode({ owner }: Member, code: Expr) {
  return force(owner.world.tracer.valueIn(code, owner.inner));
}

/** The name of the class that an argument stands for, be it the class or a string such as `"shop.Order"`. */
export function targetOf(member: Member, code: Expr | undefined): string {
  if (!code) return "";
  const value = valueOfCode(member, code);
  return typeof value === "string" ? wordOf(value) : (classOf(value)?.code.name ?? lastName(code));
}

export function enumOf(member: Member, code: Expr | undefined): PyClass | undefined {
  const type = code && classOf(valueOfCode(member, code));
  return type?.order.some((one) => "path" in one && /(?:Enum|Choices)$/.test(one.path)) ? type : undefined;
}

function valuesOf({ own }: PyClass): string[] {
  return [...own.values()]
    .filter(({ name, value }) => !name.startsWith("_") && value.type !== "function" && value.type !== "class")
    .map(({ name, value }) => {
      const first = value.type === "array" ? value.parts[0] : value;
      return first?.type === "text" ? first.text : name;
    });
}

/** A bound that is a number, or a constant of the same class or file that is one. */
export function boundIn(member: Member, name: Check["name"], code: Expr | undefined, call: Call, words = ""): Check[] {
  const { own, scope } = member.owner;
  const constant = code?.type === "name" && /^\w+$/.test(code.name) ? code.name : undefined;
  const value = constant
    ? (literalOf(own.get(constant)?.value) ??
      new RegExp(`^${constant}(?:: \\w+)? = (-?[\\d.]+)(?= *(?:#|\\r?$))`, "m").exec(scope.file.text)?.[1])
    : literalOf(code);
  if (value === undefined || !/^-?\d+(?:\.\d+)?$/.test(value)) return [];
  // A long call has an argument on each line, and the one with the bound is the evidence.
  const offset = scope.file.lines
    .slice(call.line - 1, call.line + 15)
    .findIndex((line) => new RegExp(`\\b${words}`).test(line));
  return [{ name, value, evidence: cite(scope.file, call.line + Math.max(0, offset)) }];
}

export function distinct(checks: Check[]): Check[] {
  return uniqueBy(checks, ({ name }) => name);
}

/** What a type hint says: `Mapped[Optional[list["a.Tag"]]]` is an optional list of Tag. */
export function readHint(annotation = ""): { type: string; isList: boolean; isOptional: boolean } {
  const words = (annotation.match(/[\p{L}\p{N}_.]+/gu) ?? []).map(wordOf);
  const isList = (word: string) => /^(?:list|set|Sequence|WriteOnlyMapped|DynamicMapped)$/i.test(word);
  const isWrapper = (word: string) => isList(word) || /^(?:Mapped|Optional|Union|Annotated|None)$/.test(word);
  const type = words.find((word) => !isWrapper(word)) ?? "";
  const before = words.slice(0, type ? words.indexOf(type) : undefined);
  return { type, isList: before.some(isList), isOptional: before.includes("Optional") || words.includes("None") };
}
