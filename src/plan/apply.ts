import { byText, fold } from "../text/strings.js";
import type { NodeIds } from "./faults.js";
import { isDependency, keyOfGroup, keyOfRelation } from "./keys.js";
import { tidy } from "./loose.js";
import type { Diff, Plan } from "./shapes.js";
import { FIRST_STATUS, ownStatus } from "./status.js";

/** What a diff that is not INVALID adds to the plan. The children of `US-001` are `US-001.1`, `US-001.2`… */
export function additionsOf(diff: Diff, taken: NodeIds): Plan {
  const nothing: Plan = { nodes: [], relations: [], groups: [] };
  switch (diff.type) {
    case "relation": {
      const { from_node_id, to_node_id, relation_type } = diff.change;
      const type = isDependency(relation_type) ? "depends_on" : tidy(relation_type);
      return { ...nothing, relations: [{ from_node_id, to_node_id, relation_type: type }] };
    }
    case "grouping": {
      const { group_label, node_ids } = diff.change;
      return { ...nothing, groups: [{ group_label: tidy(group_label), node_ids: [...new Set(node_ids)] }] };
    }
    case "decomposition": {
      const parent_id = diff.change.parent_node_id;
      let serial = 0;
      const nodes = diff.change.add_children.map((child) => {
        do serial++;
        while (taken.has(`${parent_id}.${serial}`));
        const status = ownStatus(child.suggested_status ?? "") ?? FIRST_STATUS;
        const [title, context] = [tidy(child.title), tidy(child.context)];
        return { id: `${parent_id}.${serial}`, title, context, status, parent_id };
      });
      return { ...nothing, nodes };
    }
  }
}

/** Equal for two diffs that make the same change, whatever their ids, reasons and order of members. */
export function changeKey(diff: Diff): string {
  switch (diff.type) {
    case "relation":
      return `relation ${keyOfRelation(diff.change)}`;
    case "grouping":
      return `grouping ${keyOfGroup(diff.change)}`;
    case "decomposition": {
      const children = diff.change.add_children.map((child) => `${fold(child.title)}\n${fold(child.context)}`);
      return `decomposition ${JSON.stringify([diff.change.parent_node_id, children.sort(byText)])}`;
    }
  }
}
