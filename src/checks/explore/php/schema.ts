import { cite, type SourceFile } from "../../../repo/cite.js";
import { type Constants, settleAll, textsOf } from "../conventions/constants.js";
import { snakeCase } from "../conventions/inflect.js";
import {
  addColumns,
  amendColumn,
  lengthChecks,
  renameColumn,
  renameTable,
  type Table,
  type Tables,
  tableIn,
} from "../conventions/tables.js";
import type { Check, Field } from "../entities.js";
import { callsIn, chainOf, classesIn, keyOf, lastName, literalOf } from "../syntax/read.js";
import { type Call, type Expr, nameOf, OTHER } from "../syntax/syntax.js";
import { constantsOf } from "./app.js";

/** Methods of a blueprint that need no name: the columns that each adds, and their type. */
const SHORTHANDS = new Map<string, [names: string[], type: string]>([
  ["timestamps", [["created_at", "updated_at"], "timestamp"]],
  ["nullabletimestamps", [["created_at", "updated_at"], "timestamp"]],
  ["datetimes", [["created_at", "updated_at"], "dateTime"]],
  ["softdeletes", [["deleted_at"], "timestamp"]],
  ["remembertoken", [["remember_token"], "string"]],
]);
const NO_COLUMN = /^(?:drop|rename|foreign$|comment$|engine$|charset$|collation$|after$|fulltext$)|index$/;

/** Applies one migration's `up` to the tables. */
export function migrate(tables: Tables, file: SourceFile, script: readonly Expr[]): void {
  for (const type of classesIn(script)) {
    const known = constantsOf(type);
    for (const call of callsIn(type.members.flatMap((one) => (keyOf(one) === "up" ? one.value : [])))) {
      if (!/(?:^|\\)Schema\.|^this\.schema/.test(nameOf(call.callee))) continue;
      const [name, [first, second]] = [lastName(call), settleAll(call.args, known)];
      const table = literalOf(first);
      if (table === undefined) continue;
      if (name === "create" || name === "drop" || name === "dropIfExists") tables.delete(table);
      if (name === "rename") renameTable(tables, table, literalOf(second));
      if (second?.type !== "function") continue;
      const blueprint = `${second.bindings[0]?.name}.`;
      const seen = new Set<Call>();
      for (const chain of callsIn([second.body]).map(chainOf)) {
        const [start] = chain;
        if (!start || seen.has(start) || !nameOf(start.callee).startsWith(blueprint)) continue;
        seen.add(start);
        alter(tableIn(tables, table), start, chain.slice(1), known, file);
      }
    }
  }
}

function alter(table: Table, call: Call, modifiers: readonly Call[], known: Constants, file: SourceFile): void {
  const type = lastName(call);
  const method = type.toLowerCase().replace(/tz$/, "");
  const args = settleAll(call.args, known);
  const names = textsOf(args[0]);
  const [first] = names;
  const has = (name: string) => modifiers.some((one) => lastName(one) === name && literalOf(one.args[0]) !== "false");
  const isId = method === "id" || method.endsWith("increments") || has("primary");
  const column = (name: string, type: string): Field => ({
    name,
    type,
    isId,
    isOptional: has("nullable") || method.startsWith("nullable"),
    isUnique: has("unique") || table.get(name)?.isUnique,
    checks: checksOf(method, args[1], cite(file, call.line)),
  });
  const shorthand = SHORTHANDS.get(method.replace(/^drop/, ""));
  const remove = (all: string[]) => all.map((name) => table.delete(name));

  if (shorthand && method.startsWith("drop")) remove(shorthand[0]);
  else if (shorthand)
    addColumns(table, ...shorthand[0].map((name) => ({ name, type: shorthand[1], isOptional: true })));
  else if (method === "id") addColumns(table, column(first ?? "id", "bigInteger"));
  else if (method === "foreignidfor") {
    const model = args[0]?.type === "member" ? args[0].object : OTHER;
    addColumns(table, column(literalOf(args[1]) ?? `${snakeCase(lastName(model))}_id`, "foreignId"));
  } else if (first === undefined) return;
  else if (/^(?:dropcolumn|removecolumn|dropconstrainedforeignid)$/.test(method)) remove(args.flatMap(textsOf));
  else if (method === "dropmorphs") remove([`${first}_type`, `${first}_id`]);
  else if (method === "renamecolumn") renameColumn(table, first, literalOf(args[1]));
  else if (method === "primary") for (const name of names) amendColumn(table, name, { isId: true });
  else if (method === "unique") names.length === 1 && amendColumn(table, first, { isUnique: true });
  else if (method.endsWith("morphs"))
    addColumns(table, column(`${first}_type`, "string"), column(`${first}_id`, "foreignId"));
  else if (!NO_COLUMN.test(method)) addColumns(table, column(first, type));
}

function checksOf(method: string, detail: Expr | undefined, evidence: Check["evidence"]): Check[] {
  if (method === "string" || method === "char") return lengthChecks(literalOf(detail), evidence);
  const values = method === "enum" && detail?.type === "array" ? detail.parts.map(literalOf) : [];
  return values.length > 0 && !values.includes(undefined)
    ? [{ name: "one of", value: values.join(", "), evidence }]
    : [];
}
