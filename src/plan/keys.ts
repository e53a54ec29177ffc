/** When two names, relations or groups are the same one. */
import { byText, fold } from "../text/strings.js";

/** "Parent ID", `parent_id` and `parentId` are one name. */
export function nameKey(name: string): string {
  return fold(name).replace(/[^\p{L}\p{N}]/gu, "");
}

export function isDependency(type: string): boolean {
  return nameKey(type) === "dependson";
}

export function keyOfRelation(it: { from_node_id: string; to_node_id: string; relation_type: string }): string {
  return JSON.stringify([it.from_node_id, it.to_node_id, nameKey(it.relation_type) || it.relation_type]);
}

export function keyOfGroup(it: { group_label: string; node_ids: readonly string[] }): string {
  return JSON.stringify([fold(it.group_label), [...new Set(it.node_ids)].sort(byText)]);
}

/** `US-001` names one story anywhere; `Requirement 1` and `3` only within their document. */
export function isDistinctiveId(id: string): boolean {
  return /^[A-Za-z][A-Za-z0-9]{0,11}(?:[-_][A-Za-z]{1,12}){0,2}[-_]?\d{1,8}(?:[-.]\d{1,4}){0,3}[a-z]?$/.test(id);
}

/** `wanted`, or else the first of `wanted-2`, `wanted-3`… that is free. `tried` saves counting from 2 each time. */
export function freeId(wanted: string, isTaken: (id: string) => boolean, tried: Map<string, number>): string {
  let id = wanted;
  for (let n = (tried.get(wanted) ?? 1) + 1; isTaken(id); n++) {
    id = `${wanted}-${n}`;
    tried.set(wanted, n);
  }
  return id;
}

/** By `nameKey`, the field that each of its comma-separated names stands for, and the name's rank among them. */
export function fieldsByName<Field extends string>(names: Readonly<Record<Field, string>>) {
  return new Map(
    (Object.keys(names) as Field[]).flatMap((field) =>
      names[field].split(",").map((name, rank) => [nameKey(name), { field, rank }] as const),
    ),
  );
}
