import { groupBy } from "../text/collections.js";
import { type Locale, type Say, sayIn } from "../text/locale.js";
import { fold, listSome } from "../text/strings.js";
import { isRecord } from "../text/values.js";
import { blank, childrenFaults, groupFaults, relationFaults, unknownNode } from "./faults.js";
import { PlanGraph } from "./graph.js";
import { fieldsOf, isFilled, itemsOf, quote } from "./loose.js";
import { type Child, Diff, type Group, type Relation, type Validation } from "./shapes.js";
import { FIRST_STATUS, ownStatus } from "./status.js";

export interface ValidationContext {
  readonly validNodeIds: Iterable<string>;
  readonly existingRelations?: readonly Relation[];
  readonly existingGroups?: readonly Group[];
  /** Parent id → its children, as ids or nodes. */
  readonly existingChildren?: Readonly<Record<string, readonly unknown[]>> | ReadonlyMap<string, readonly unknown[]>;
  readonly existingDiffIds?: Iterable<string>;
  /** The language of the errors and warnings. */
  readonly locale?: Locale;
}

// Any version passes: the id only has to be unique, and other tools make diffs too.
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const MANY_CHILDREN = 10;

/** INVALID cannot be applied. NEEDS_REVIEW can, once a person has seen its warnings. */
export function validateDiff(diff: unknown, context: ValidationContext): Validation {
  const graph = new PlanGraph({
    nodes: [],
    relations: [...(context.existingRelations ?? [])],
    groups: [...(context.existingGroups ?? [])],
  });
  for (const id of context.validNodeIds ?? []) graph.nodes.add(id);
  const children = context.existingChildren ?? {};
  for (const [parent, list] of children instanceof Map ? children : Object.entries(children)) {
    if (itemsOf(list).length > 0) graph.parents.add(parent);
  }
  const seen = new Set(Array.from(context.existingDiffIds ?? [], (id) => id.toLowerCase()));
  return validateAgainst(diff, graph, sayIn(context.locale ?? "en"), (id) => seen.has(id));
}

/** `validateDiff` on a plan that is already indexed. `isSeen` is asked about the diff's id in lower case. */
export function validateAgainst(
  diff: unknown,
  graph: PlanGraph,
  say: Say,
  isSeen: (id: string) => boolean = () => false,
): Validation {
  if (!isRecord(diff)) return verdict([say("the diff is not an object", "Diff がオブジェクトではありません")], []);
  const errors = [
    ...idFaults(diff.diff_id, isSeen, say),
    ...unknownNode("target_node_id", diff.target_node_id, graph.nodes, say),
    ...blank("reason", diff.reason, say),
    ...blank("generated_from.organizer_run_id", fieldsOf(diff.generated_from).organizer_run_id, say),
    ...changeFaults(diff, graph, say),
  ];
  if (errors.length > 0) return verdict(errors, []);
  const parsed = Diff.safeParse(diff);
  if (parsed.success) return againstPlan(parsed.data, graph, say);
  const fields = parsed.error.issues.map((issue) => issue.path.join("."));
  return verdict(
    fields.map((field) => say(`${field} has the wrong type`, `${field} の型が正しくありません`)),
    [],
  );
}

function verdict(errors: string[], warnings: string[]): Validation {
  return { result: errors.length > 0 ? "INVALID" : warnings.length > 0 ? "NEEDS_REVIEW" : "VALID", errors, warnings };
}

function idFaults(id: unknown, isSeen: (id: string) => boolean, say: Say): string[] {
  if (!isFilled(id)) return blank("diff_id", id, say);
  if (!UUID.test(id)) return [say(`diff_id ${quote(id)} is not a UUID`, `diff_id ${quote(id)} は UUID ではありません`)];
  return isSeen(id.toLowerCase()) ? [say(`diff_id ${id} is repeated`, `diff_id ${id} が重複しています`)] : [];
}

function changeFaults({ type, change, target_node_id }: Record<string, unknown>, graph: PlanGraph, say: Say): string[] {
  if (type !== "relation" && type !== "grouping" && type !== "decomposition") {
    return [
      say(
        `type ${quote(type)} is not decomposition, grouping or relation`,
        `type ${quote(type)} は decomposition、grouping、relation のいずれでもありません`,
      ),
    ];
  }
  if (!isRecord(change))
    return [say("change is missing or not an object", "change が無いか、オブジェクトではありません")];
  if (type === "grouping") return groupFaults(change, graph.nodes, say);
  if (type === "relation") {
    const action = quote(change.action);
    const wrongAction = say(`action is ${action}, not "add"`, `action が "add" ではなく ${action} です`);
    return [...(change.action === "add" ? [] : [wrongAction]), ...relationFaults(change, graph.nodes, say)];
  }
  const elsewhere = say("parent_node_id is not the target_node_id", "parent_node_id が target_node_id と一致しません");
  return [
    ...unknownNode("parent_node_id", change.parent_node_id, graph.nodes, say),
    ...(change.parent_node_id === target_node_id ? [] : [elsewhere]),
    ...childrenFaults("add_children", change.add_children, say),
  ];
}

function againstPlan(diff: Diff, graph: PlanGraph, say: Say): Validation {
  switch (diff.type) {
    case "relation":
      return checkRelation(diff.change, graph, say);
    case "grouping":
      return checkGroup(diff.change, graph, say);
    case "decomposition":
      return verdict([], splitWarnings(diff.change.parent_node_id, diff.change.add_children, graph, say));
  }
}

function checkRelation(relation: Relation, graph: PlanGraph, say: Say): Validation {
  const { from_node_id: from, to_node_id: to, relation_type: type } = relation;
  const [a, b, kind] = [quote(from), quote(to), quote(type)];
  if (graph.hasRelation(from, to, type)) {
    return verdict(
      [say(`the ${kind} relation ${a} → ${b} already exists`, `${kind} の関係 ${a} → ${b} は既にあります`)],
      [],
    );
  }
  const warnings: string[] = [];
  if (graph.hasRelation(to, from, type)) {
    warnings.push(say(`the reverse relation ${b} → ${a} exists`, `逆向きの関係 ${b} → ${a} が既にあります`));
  }
  if (graph.closesCycle(relation)) {
    warnings.push(
      say(
        `it closes a depends_on cycle: ${b} already waits for ${a}`,
        `依存が循環します。${b} は既に ${a} を待っています`,
      ),
    );
  }
  return verdict([], warnings);
}

function checkGroup(group: Group, graph: PlanGraph, say: Say): Validation {
  const label = quote(group.group_label);
  if (graph.hasGroup(group)) {
    return verdict([say(`an identical group ${label} already exists`, `同じグループ ${label} が既にあります`)], []);
  }
  const shared = graph.alreadyLabelled(group).map(quote);
  const overlap = say(
    `a group labelled ${label} already holds ${listSome(shared, 5)}`,
    `同名のグループ ${label} に ${listSome(shared, 5, (n) => ` ほか ${n} 件`)} が既に含まれています`,
  );
  return verdict([], shared.length > 0 ? [overlap] : []);
}

function splitWarnings(parent: string, children: readonly Child[], graph: PlanGraph, say: Say): string[] {
  const warnings: string[] = [];
  if (graph.parents.has(parent)) {
    warnings.push(say(`${quote(parent)} already has children`, `${quote(parent)} には既に子があります`));
  }
  if (children.length >= MANY_CHILDREN) {
    const n = children.length;
    warnings.push(say(`it adds ${n} children, which is many for one step`, `子が ${n} 件あり、一度の分解には多めです`));
  }
  for (const [{ title }, repeat] of groupBy(children, (child) => fold(child.title)).values()) {
    if (repeat)
      warnings.push(say(`the title ${quote(title)} is repeated`, `タイトル ${quote(title)} が重複しています`));
  }
  for (const status of new Set(children.map((child) => child.suggested_status))) {
    if (!isFilled(status) || ownStatus(status)) continue;
    warnings.push(
      say(
        `suggested_status ${quote(status)} is unknown; the child would start as ${FIRST_STATUS}`,
        `suggested_status ${quote(status)} は不明なため、子は ${FIRST_STATUS} で作成されます`,
      ),
    );
  }
  return warnings;
}
