/** Orders of the plan's nodes. Nothing here recurses, so a chain may be as long as the plan. */
import { groupBy } from "../text/collections.js";
import { isDependency } from "./keys.js";
import type { Plan, PlanNode } from "./shapes.js";

/** Each item after those that `before` gives for it, and otherwise as listed. A cycle is cut where it closes. */
function ordered<T>(items: Iterable<T>, before: (item: T) => Iterable<T>, seen = new Set<T>()): T[] {
  const order: T[] = [];
  const stack: { item: T; rest: Iterator<T> }[] = [];
  const enter = (item: T) => {
    if (!seen.has(item)) stack.push({ item, rest: before(item)[Symbol.iterator]() });
    seen.add(item);
  };
  for (const item of items) {
    enter(item);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.rest.next();
      if (!next.done) enter(next.value);
      else {
        order.push(top.item);
        stack.pop();
      }
    }
  }
  return order;
}

/** The items that lie on a cycle (Kosaraju's algorithm). */
export function onCycles<T>(items: readonly T[], next: (item: T) => readonly T[]): Set<T> {
  const arrows = items.flatMap((from) => next(from).map((to) => ({ from, to })));
  const into = groupBy(arrows, ({ to }) => to);
  const seen = new Set<T>();
  const components = ordered(items, next)
    .reverse()
    .map((start) => ordered([start], (item) => into.get(item)?.map(({ from }) => from) ?? [], seen));
  return new Set(components.filter((component) => component.length > 1).flat());
}

/** With children listed before their parent, a node's descendants lie from `first` up to its `own` place. */
interface Span {
  readonly first: number;
  readonly own: number;
}

function spansOf(roots: readonly PlanNode[], childrenOf: (node: PlanNode) => readonly PlanNode[]) {
  const spans = new Map<PlanNode | undefined, Span>();
  for (const [own, node] of ordered(roots, childrenOf).entries()) {
    spans.set(node, { first: spans.get(childrenOf(node)[0])?.first ?? own, own });
  }
  return spans;
}

/** A plan's nodes, linked. */
export function linked({ nodes, relations }: Plan) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const children = groupBy(nodes, (node) => node.parent_id);
  const waits = groupBy(
    relations.filter((it) => isDependency(it.relation_type)),
    (it) => it.from_node_id,
  );
  const parentOf = ({ parent_id }: PlanNode) => (parent_id === null ? undefined : byId.get(parent_id));
  const childrenOf = ({ id }: PlanNode): readonly PlanNode[] => children.get(id) ?? [];
  let spans: Map<PlanNode | undefined, Span> | undefined;
  return {
    parentOf,
    childrenOf,
    prerequisitesOf: ({ id }: PlanNode) => waits.get(id)?.flatMap((it) => byId.get(it.to_node_id) ?? []) ?? [],
    isUnder(node: PlanNode, ancestor: PlanNode): boolean {
      spans ??= spansOf(
        nodes.filter((it) => !parentOf(it)),
        childrenOf,
      );
      const [inner, outer] = [spans.get(node), spans.get(ancestor)];
      return !!inner && !!outer && outer.first <= inner.own && inner.own < outer.own;
    },
    parentsFirst: () => ordered(nodes, (node) => [parentOf(node) ?? []].flat()),
  };
}

/** Each node after what it waits for, with all of that one's children. Its own children follow it. */
export function inDependencyOrder(plan: Plan): PlanNode[] {
  const { parentOf, childrenOf, prerequisitesOf, isUnder } = linked(plan);
  // A node starts after its parent starts and its prerequisites end. It ends after its children end.
  const ends = new Map(plan.nodes.map((node) => [node, { endOf: node }]));
  const endsOf = (nodes: readonly PlanNode[]) => nodes.flatMap((node) => ends.get(node) ?? []);
  const moments = ordered<PlanNode | { endOf: PlanNode }>(ends.values(), (it) => {
    if ("endOf" in it) return [it.endOf, ...endsOf(childrenOf(it.endOf))];
    const others = prerequisitesOf(it).filter((other) => !isUnder(other, it) && !isUnder(it, other));
    return [...[parentOf(it) ?? []].flat(), ...endsOf(others)];
  });
  // Where the tree and the dependencies disagree, the dependencies win.
  return ordered(
    moments.flatMap((it) => ("endOf" in it ? [] : [it])),
    prerequisitesOf,
  );
}
