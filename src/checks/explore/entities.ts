import type { Evidence, FactDraft } from "../../reduce/shapes.js";
import type { Say } from "../../text/locale.js";
import { andMore } from "../../text/locale.js";
import { listSome } from "../../text/strings.js";
import { fact } from "./facts.js";

/** What every ORM's rule reads its models into, so that their facts are worded alike. */
export interface Entity {
  readonly name: string;
  readonly evidence: Evidence;
  readonly fields: readonly Field[];
  readonly relations: readonly Relation[];
}

export interface Field {
  readonly name: string;
  /** As the ORM calls it, in one word; "" if it is not given. */
  readonly type: string;
  readonly isOptional?: boolean;
  readonly isId?: boolean;
  readonly isUnique?: boolean;
  readonly checks?: readonly Check[];
}

/** A validation. Drift compares the four bounds with the requirements, so their values are plain numbers. */
export interface Check {
  readonly name: "max length" | "min length" | "max" | "min" | "format" | "one of" | "required";
  readonly value: string;
  readonly evidence: Evidence;
}

export interface Relation {
  readonly name: string;
  readonly target: string;
  readonly count: "one" | "optional" | "many";
  readonly evidence: Evidence;
}

const MAX_LISTED = 30;

export function entityFacts(entities: readonly Entity[], say: Say): FactDraft[] {
  return entities.flatMap(({ name, evidence, fields, relations }) => [
    fact("entity", name, listed(fields.map(describe), say), evidence),
    ...relations.map((it) => fact("relation", `${name}.${it.name}`, describeRelation(it, say), it.evidence)),
    ...fields.flatMap(({ name: field, checks = [] }) =>
      checks.map((check) => fact("rule", `${name}.${field}`, `${check.name}: ${check.value}`, check.evidence)),
    ),
  ]);
}

/** A bound, if it is a plain number. */
export function bound(name: Check["name"], text: string | undefined, evidence: Evidence): Check[] {
  const value = text?.replaceAll("_", "");
  return value && /^-?\d+(?:\.\d+)?$/.test(value) ? [{ name, value, evidence }] : [];
}

/** An enum. */
export function stateFact(name: string, values: readonly string[], evidence: Evidence, say: Say): FactDraft {
  return fact("state", name, listed(values, say), evidence);
}

function listed(items: readonly string[], say: Say): string {
  return listSome(items, MAX_LISTED, andMore(say));
}

function describe({ name, type, isOptional, isId, isUnique }: Field): string {
  return [name, type + (isOptional ? "?" : ""), isId && "@id", isUnique && "@unique"].filter(Boolean).join(" ");
}

function describeRelation({ target, count }: Relation, say: Say): string {
  return {
    many: say(`many ${target}`, `${target}（複数）`),
    optional: say(`at most one ${target}`, `${target}（0 または 1 件）`),
    one: say(`one ${target}`, `${target}（1 件）`),
  }[count];
}
