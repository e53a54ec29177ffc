import { isDeepStrictEqual } from "node:util";
import { asStored } from "../log/event.js";
import { badRow, type ImportedPlan, type Row } from "../plan/formats/assemble.js";
import { keyOfGroup, keyOfRelation } from "../plan/keys.js";
import { quote } from "../plan/loose.js";
import { type Group, Plan, type PlanNode } from "../plan/shapes.js";
import { groupBy, uniqueBy } from "../text/collections.js";
import { fold, listSome } from "../text/strings.js";
import { type Decision, USER } from "./decision.js";
import type { State } from "./state.js";

/** Adds and updates nodes by id, and adds relations and groups. One event holds it all, so a crash cannot halve it. */
export function decideImport(state: State, given: ImportedPlan): Decision<{ added: number; updated: number }> {
  const plan = asStored(Plan.parse(given));
  const rows = given.nodes.map((node) => given.reading?.rows.get(node.id));
  const nodes = plan.nodes.map((node, i) => merged(state.nodes.get(node.id), node, rows[i]));
  check(state, { ...plan, nodes }, (list, i) => {
    const part = list === "nodes" ? undefined : given[list][i];
    return (part ? given.reading?.places.get(part) : rows[i]?.place) ?? `${list}[${i}]`;
  });

  const changed = nodes.filter((node) => !isDeepStrictEqual(node, state.nodes.get(node.id)));
  const relations = unseen(plan.relations, state.relations, keyOfRelation);
  const listed = plan.groups.map((group) => ({ ...group, node_ids: [...new Set(group.node_ids)] }));
  const groups = unseen(listed, state.groups, keyOfGroup);
  const updated = changed.filter((node) => state.nodes.has(node.id)).length;
  const payload = { nodes: changed, relations, groups, replaced_groups: outgrown(state, groups, listed) };
  const isNews = changed.length + relations.length + groups.length > 0;
  return {
    events: isNews ? [{ type: "plan.imported", actor: USER, payload }] : [],
    result: { added: changed.length - updated, updated },
  };
}

/** A field that the file does not speak of keeps its stored value. */
function merged(old: PlanNode | undefined, node: PlanNode, row: Row | undefined): PlanNode {
  if (!old) return node;
  const next = { ...old, ...node };
  if (!row) return next;
  if (row.context === undefined) next.context = old.context;
  if (row.criteria?.length === 0) delete next.criteria;
  if (row.parent === undefined) next.parent_id = old.parent_id;
  if (!row.status && !(row.unchecked && old.status === "DONE")) next.status = old.status;
  return next;
}

function unseen<T>(items: readonly T[], stored: ReadonlyMap<string, T>, keyOf: (item: T) => string): T[] {
  return uniqueBy(items, keyOf).filter((item) => !stored.has(keyOf(item)));
}

/** The stored groups that the file lists again with more members. */
function outgrown(state: State, fresh: readonly Group[], listed: readonly Group[]): Group[] {
  const kept = new Set(listed.map(keyOfGroup));
  const larger = groupBy(
    fresh.map((group) => ({ label: fold(group.group_label), members: new Set(group.node_ids) })),
    (group) => group.label,
  );
  return [...state.groups.values()].filter(
    (old) =>
      !kept.has(keyOfGroup(old)) &&
      larger.get(fold(old.group_label))?.some(({ members }) => old.node_ids.every((id) => members.has(id))),
  );
}

function check(state: State, plan: Plan, placeOf: (list: keyof Plan, index: number) => string): void {
  const incoming = new Map<string, PlanNode>();
  for (const [i, node] of plan.nodes.entries()) {
    if (!node.id.trim() || !node.title.trim())
      throw badRow(placeOf("nodes", i), "its id or title is blank. Fill it in.");
    if (incoming.has(node.id)) throw badRow(placeOf("nodes", i), `the id ${quote(node.id)} is repeated. Change one.`);
    incoming.set(node.id, node);
  }
  const find = (id: string) => incoming.get(id) ?? state.nodes.get(id);
  const mustExist = (place: string, what: string, id: string) => {
    if (find(id)) return;
    throw badRow(
      place,
      `the ${what} ${quote(id)} is neither in the file nor in the plan. Add it, mend the id, or leave such links out with --lenient.`,
    );
  };
  for (const [i, { parent_id }] of plan.nodes.entries()) {
    if (parent_id !== null) mustExist(placeOf("nodes", i), "parent", parent_id);
  }
  for (const [i, { from_node_id: from, to_node_id: to }] of plan.relations.entries()) {
    for (const end of [from, to]) mustExist(placeOf("relations", i), "related node", end);
    if (from === to) throw badRow(placeOf("relations", i), `${quote(from)} is related to itself. Remove the relation.`);
  }
  for (const [i, { node_ids }] of plan.groups.entries()) {
    if (node_ids.length === 0) throw badRow(placeOf("groups", i), "the group is empty. List its nodes, or remove it.");
    for (const member of node_ids) mustExist(placeOf("groups", i), "member", member);
  }
  const cycle = parentCycle(incoming.keys(), (id) => find(id)?.parent_id ?? null);
  if (cycle) {
    const at = plan.nodes.findIndex((node) => cycle.has(node.id));
    const names = listSome([...cycle].map(quote), 10);
    throw badRow(placeOf("nodes", at), `the parents form a cycle: ${names}. Clear the parent of one.`);
  }
}

function parentCycle(ids: Iterable<string>, parentOf: (id: string) => string | null): Set<string> | undefined {
  const rooted = new Set<string>();
  for (const start of ids) {
    const path = new Set<string>();
    for (let id: string | null = start; id !== null && !rooted.has(id); id = parentOf(id)) {
      if (path.has(id)) return new Set([...path].slice([...path].indexOf(id)));
      path.add(id);
    }
    for (const id of path) rooted.add(id);
  }
  return undefined;
}
