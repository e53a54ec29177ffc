import { cite } from "../../../repo/cite.js";
import { bound, type Entity, entityFacts, type Field, type Relation, stateFact } from "../entities.js";
import type { Found } from "../facts.js";
import { type Code, isA, part, statementsOf } from "../follow/code.js";
import { Follower } from "../follow/follower.js";
import { scriptsUsing } from "../js/users.js";
import { choicesOf, oneOf } from "../models/options.js";
import type { Survey } from "../survey.js";
import { callsIn, chainOf, itemsOf, lastName, optionOf } from "../syntax/read.js";
import { type Call, type Expr, nameOf } from "../syntax/syntax.js";

const TABLE = /^(?:pg|mysql|sqlite|singlestore|gel|mssql|cockroach)Table$/;
const HINT = /[tT]able(?:\.withRLS)?\(\s{0,200}["'`]|\b(?:pg|mysql|sqlite)Table\b|\bpgEnum\(|[rR]elations\(/;

interface Declared {
  readonly name: string;
  readonly line: number;
  readonly call: Code<Call>;
}

export async function find(survey: Survey): Promise<Found> {
  const files = scriptsUsing(survey, ["drizzle-orm"], HINT);
  if (files.length === 0) return { facts: [] };
  const follower = await Follower.of(survey, files);
  const tables = new Map<Expr, Entity & { relations: Relation[] }>();
  const facts: Found["facts"] = [];
  const nameOfTable = (code: Code) => tables.get(follower.declaration(code).node)?.name ?? lastName(code.node);

  follower.each(files, (script) => {
    for (const { name, line, call } of declaredIn(script)) {
      const evidence = cite(call.file, line);
      if (follower.calleeName(call) === "pgEnum")
        facts.push(stateFact(name, choicesOf(follower, follower.argument(call, 1)), evidence, survey.say));
      const table = tableCall(follower, call);
      if (!table) continue;
      const columns = [...follower.entries(resultOf(follower, follower.argument(table, 1)) ?? table)];
      const read = columns.map(([key, column]) => columnOf(follower, key, column, table.node.line));
      const fields = read.map(({ field }) => field);
      const relations = [...read.flatMap(({ relation }) => relation ?? []), ...foreignKeysOf(table, name, fields)];
      tables.set(call.node, { name, evidence, fields, relations });
    }
  });

  function relate(table: Code, declared: Code | undefined): void {
    const entity = tables.get(follower.declaration(table).node);
    for (const [name, value] of entity && declared ? follower.entries(declared) : []) {
      if (!entity || !isA(value, "call")) continue;
      const [target] = value.node.args;
      const kind = /(?:^|\.)(one|many)(?:\.(\w+))?$/.exec(nameOf(value.node.callee));
      if (!kind || !(kind[2] || target)) continue;
      const [column] = itemsOf(optionOf(value.node, "fields") ?? optionOf(value.node, "from")).map(lastName);
      const field = entity.fields.find((one) => one.name === column);
      // The named relation says all that the bare foreign key did.
      entity.relations = entity.relations.filter((one) => one.name !== column);
      const count = kind[1] === "many" ? "many" : field && !field.isOptional ? "one" : "optional";
      const to = kind[2] ?? nameOfTable(part(value, target ?? value.node));
      entity.relations.push({ name, target: to, count, evidence: cite(value.file, value.node.line) });
    }
  }

  follower.each(files, (script) => {
    for (const { call } of declaredIn(script)) {
      const [table] = call.node.args;
      const kind = table && follower.calleeName(call);
      const declared = () => resultOf(follower, follower.argument(call, 1));
      if (table && kind === "relations") relate(part(call, table), declared());
      if (!table || kind !== "defineRelations") continue;
      for (const [name, own] of follower.entries(declared() ?? call))
        relate(follower.entries(part(call, table)).get(name) ?? call, own);
    }
  });
  return { facts: [...facts, ...entityFacts([...tables.values()], survey.say)] };
}

function declaredIn(script: Code): Declared[] {
  return statementsOf(script.node).flatMap((node) => {
    if (node.type !== "declare" && node.type !== "export") return [];
    if (node.value?.type !== "call") return [];
    const [first] = node.value.args;
    const named =
      node.type === "declare" ? node.bindings[0] : first?.type === "text" && { name: first.text, line: node.line };
    return named ? { name: named.name, line: named.line, call: part(script, node.value) } : [];
  });
}

/** The call that makes a table: `pgTable`, a schema's `table`, or what `pgTableCreator` gave. */
function tableCall(follower: Follower, whole: Code<Call>): Code<Call> | undefined {
  const [first] = chainOf(whole.node);
  if (!first || first.args.length < 2) return undefined;
  const call = part(whole, first);
  const callee = follower.follow(part(call, first.callee));
  if (isA(callee, "function")) {
    const made = follower.follow(call);
    return isA(made, "call") && TABLE.test(lastName(made.node)) ? made : undefined;
  }
  const name = follower.calleeName(call);
  const isMade = isA(callee, "call") && lastName(callee.node).endsWith("TableCreator");
  const isOwn =
    /^(?:table|withRLS|create\w*Table)$/.test(name) && isA(resultOf(follower, follower.argument(call, 1)), "object");
  return TABLE.test(name) || isMade || isOwn ? call : undefined;
}

/** `foreignKey({ columns, foreignColumns })` in a table's third argument, as `drizzle-kit pull` writes it. */
function foreignKeysOf(table: Code<Call>, own: string, fields: readonly Field[]): Relation[] {
  const config = table.node.args[2];
  const self = config?.type === "function" ? config.bindings[0]?.name : undefined;
  return callsIn(config ? [config] : []).flatMap((call) => {
    const [column] = itemsOf(optionOf(call, "columns")).map(lastName);
    const [key] = itemsOf(optionOf(call, "foreignColumns"));
    if (!column || key?.type !== "member") return [];
    const target = nameOf(key.object) === self ? own : lastName(key.object);
    const count = fields.find(({ name }) => name === column)?.isOptional ? "optional" : "one";
    return { name: column, target, count, evidence: cite(table.file, call.line) };
  });
}

function resultOf(follower: Follower, code: Code | undefined): Code | undefined {
  return isA(code, "function") ? follower.follow(follower.result(code)) : code;
}

function columnOf(follower: Follower, name: string, column: Code, from: number): { field: Field; relation?: Relation } {
  const calls = callsOf(follower, column);
  const [maker] = calls;
  const method = (wanted: string) => calls.find(({ node }) => lastName(node) === wanted);
  const evidence = follower.cite(column, from);
  const options = maker && follower.argument(maker, -1);
  const type = maker ? lastName(maker.node) : "";
  const isId = method("primaryKey") !== undefined;
  const isOptional = !isId && !method("notNull") && !/serial$/.test(type);
  const choices = type === "mysqlEnum" ? options : follower.get(options, "enum");
  const checks = [
    ...bound("max length", follower.text(follower.get(options, "length")), evidence),
    ...oneOf(follower, choices, evidence),
  ];
  const field = {
    name,
    type: method("array") ? `${type}[]` : type,
    isId,
    isOptional,
    isUnique: method("unique") !== undefined,
    checks,
  };
  const reference = method("references");
  const getKey = reference && follower.argument(reference, 0);
  const key = isA(getKey, "function") ? follower.result(getKey) : undefined;
  if (!isA(key, "member")) return { field };
  return {
    field,
    relation: { name, target: lastName(key.node.object), count: isOptional ? "optional" : "one", evidence },
  };
}

/** A column's calls from first to last, through the project's helpers such as `id().notNull()`. */
function callsOf(follower: Follower, of: Code): Code<Call>[] {
  follower.step();
  const code = follower.follow(of);
  if (!isA(code, "call")) return [];
  const { callee } = code.node;
  return [...(callee.type === "member" ? callsOf(follower, part(code, callee.object)) : []), code];
}
