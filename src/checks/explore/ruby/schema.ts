import { cite, type SourceFile } from "../../../repo/cite.js";
import { textsOf } from "../conventions/constants.js";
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
import type { Field } from "../entities.js";
import { keyOf, literalOf } from "../syntax/read.js";
import type { Expr } from "../syntax/syntax.js";
import { type Command, commandOf, statementsIn } from "./calls.js";

/** What `add_column :users, …` is called inside `change_table :users`. */
const WITHIN = new Map([
  ["add_column", "column"],
  ["change_column", "change"],
  ["change_column_null", "change_null"],
  ["remove_column", "remove_one"],
  ["remove_columns", "remove"],
  ["rename_column", "rename"],
  ["add_reference", "references"],
  ["add_belongs_to", "references"],
  ["remove_reference", "remove_references"],
  ["remove_belongs_to", "remove_references"],
  ["add_timestamps", "timestamps"],
  ["remove_timestamps", "remove_timestamps"],
  ["add_index", "index"],
]);
const NO_COLUMN = /^(?:remove_|rename_|change_)|_constraint$|^foreign_key$|\?$/;

/** Applies `db/schema.rb`, or one migration, to the tables. What only a rollback runs is passed over. */
export function migrate(tables: Tables, file: SourceFile, script: readonly Expr[]): void {
  for (const node of script.flatMap(statementsIn)) {
    if (node.type === "class") {
      const forward = [...node.members, ...node.statics].filter((one) => /^(?:change|up)$/.test(keyOf(one) ?? ""));
      migrate(
        tables,
        file,
        forward.flatMap(({ value }) => (value.type === "function" ? value.body : [])),
      );
    }
    const command = commandOf(node, new Map());
    if (!command || command.name === "down" || command.name === "revert") continue;
    const { name, args, block } = command;
    const [first, second] = args.map(literalOf);
    const within = WITHIN.get(name);
    if (first === undefined) {
      if (block) migrate(tables, file, [block.body]);
    } else if (name === "drop_table") tables.delete(first);
    else if (name === "rename_table") renameTable(tables, first, second);
    else if (within) alter(tableIn(tables, first), { ...command, name: within, args: args.slice(1) }, file);
    else if (name === "create_table" || name === "change_table") {
      if (name === "create_table") tables.set(first, keyColumns(command));
      for (const inner of block ? statementsIn(block.body) : []) {
        const change = commandOf(inner, new Map());
        if (change?.receiver) alter(tableIn(tables, first), change, file);
      }
    }
  }
}

function keyColumns({ options }: Command): Table {
  const [type, name] = [
    literalOf(options.get("id")),
    options.has("primary_key") ? literalOf(options.get("primary_key")) : "id",
  ];
  return new Map(type === "false" || !name ? [] : [[name, { name, type: type ?? "integer", isId: true }]]);
}

function alter(table: Table, { name, args, options, line }: Command, file: SourceFile): void {
  const names = args.flatMap(textsOf);
  const [first = "", second = ""] = names;
  const option = (key: string) => literalOf(options.get(key));
  const column = (name: string, type: string): Field => ({
    name,
    type,
    isOptional: option("null") !== "false" && option("primary_key") !== "true",
    isId: option("primary_key") === "true",
    isUnique: table.get(name)?.isUnique,
    checks: type === "string" && options.has("limit") ? lengthChecks(option("limit"), cite(file, line)) : [],
  });
  const remove = (...all: string[]) => all.map((one) => table.delete(one));
  if (name === "column" || name === "change") first && addColumns(table, column(first, second));
  else if (name === "change_null") amendColumn(table, first, { isOptional: second !== "false" });
  else if (name === "rename") renameColumn(table, first, second);
  else if (name === "remove_one") remove(first);
  else if (name === "remove") remove(...names);
  else if (name === "remove_references") remove(...names.flatMap((one) => [`${one}_id`, `${one}_type`]));
  else if (name === "remove_timestamps") remove("created_at", "updated_at");
  else if (name === "index") {
    if (option("unique") === "true" && names.length === 1 && !options.has("where"))
      amendColumn(table, first, { isUnique: true });
  } else if (name === "timestamps") {
    for (const one of ["created_at", "updated_at"])
      addColumns(table, { name: one, type: "datetime", isOptional: option("null") === "true" });
  } else if (name === "references" || name === "belongs_to") {
    for (const one of names) {
      if (options.has("polymorphic")) addColumns(table, column(`${one}_type`, "string"));
      addColumns(table, column(`${one}_id`, option("type") ?? "integer"));
    }
  } else if (!NO_COLUMN.test(name)) addColumns(table, ...names.map((one) => column(one, name)));
}
