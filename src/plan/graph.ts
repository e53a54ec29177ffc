import { fold } from "../text/strings.js";
import { isDependency, keyOfGroup, keyOfRelation } from "./keys.js";
import type { Group, Plan, Relation } from "./shapes.js";

type Links = Map<string, Set<string>>;

/** What the validator asks about a plan, indexed once so that checking many diffs does not read it many times. */
export class PlanGraph {
  readonly nodes = new Set<string>();
  /** The nodes that have children. */
  readonly parents = new Set<string>();
  readonly #relations = new Set<string>();
  readonly #groups = new Set<string>();
  readonly #labelled: Links = new Map();
  readonly #waitsFor: Links = new Map();
  readonly #awaitedBy: Links = new Map();

  constructor(plan?: Plan) {
    if (plan) this.add(plan);
  }

  add({ nodes, relations, groups }: Plan): void {
    for (const node of nodes) {
      this.nodes.add(node.id);
      if (node.parent_id !== null) this.parents.add(node.parent_id);
    }
    for (const relation of relations) {
      const { from_node_id: from, to_node_id: to, relation_type: type } = relation;
      this.#relations.add(keyOfRelation(relation));
      if (!isDependency(type)) continue;
      link(this.#waitsFor, from, to);
      link(this.#awaitedBy, to, from);
    }
    for (const group of groups) {
      this.#groups.add(keyOfGroup(group));
      for (const member of group.node_ids) link(this.#labelled, fold(group.group_label), member);
    }
  }

  hasRelation(from: string, to: string, type: string): boolean {
    return this.#relations.has(keyOfRelation({ from_node_id: from, to_node_id: to, relation_type: type }));
  }

  hasGroup(group: Group): boolean {
    return this.#groups.has(keyOfGroup(group));
  }

  /** The members that are already in a group with this label. */
  alreadyLabelled(group: Group): string[] {
    const labelled = this.#labelled.get(fold(group.group_label));
    return group.node_ids.filter((id) => labelled?.has(id));
  }

  /** Whether `to` already waits for `from`, however indirectly. */
  closesCycle({ from_node_id: from, to_node_id: to, relation_type: type }: Relation): boolean {
    if (!isDependency(type)) return false;
    // Searched from both ends in turn, so that lengthening a long chain does not walk it.
    const down = walk(this.#waitsFor, to);
    const up = walk(this.#awaitedBy, from);
    for (;;) {
      const [below, above] = [down.next(), up.next()];
      if (below.value === from || above.value === to) return true;
      if (below.done || above.done) return false;
    }
  }
}

function link(links: Links, from: string, to: string): void {
  links.set(from, (links.get(from) ?? new Set<string>()).add(to));
}

function* walk(links: Links, start: string): Generator<string, undefined> {
  const seen = new Set([start]);
  for (const id of seen) {
    for (const next of links.get(id) ?? []) {
      seen.add(next);
      yield next;
    }
  }
}
