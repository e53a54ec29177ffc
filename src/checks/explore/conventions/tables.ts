import type { Evidence } from "../../../reduce/shapes.js";
import type { Check, Field } from "../entities.js";

/** A database as its migrations leave it: each table's columns, by name. */
export type Table = Map<string, Field>;
export type Tables = Map<string, Table>;

export function tableIn(tables: Tables, name: string): Table {
  const table = tables.get(name) ?? new Map();
  tables.set(name, table);
  return table;
}

export function addColumns(table: Table, ...fields: Field[]): void {
  for (const field of fields) table.set(field.name, field);
}

export function amendColumn(table: Table, name: string | undefined, change: Partial<Field>): void {
  const field = table.get(name ?? "");
  if (field) table.set(field.name, { ...field, ...change });
}

export function renameColumn(table: Table, from: string | undefined, name: string | undefined): void {
  if (!name) return;
  const fields = [...table.values()].map((field) => (field.name === from ? { ...field, name } : field));
  table.clear();
  addColumns(table, ...fields);
}

export function renameTable(tables: Tables, from = "", to = ""): void {
  const table = tables.get(from);
  tables.delete(from);
  if (table) tables.set(to, table);
}

/** 255 is what both frameworks give a string when nobody chose. */
export function lengthChecks(limit: string | undefined, evidence: Evidence): Check[] {
  return limit && /^\d+$/.test(limit) && limit !== "255" ? [{ name: "max length", value: limit, evidence }] : [];
}
