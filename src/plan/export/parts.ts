import { groupBy } from "../../text/collections.js";
import { fold } from "../../text/strings.js";
import type { Group, Plan, PlanNode, Relation } from "../shapes.js";

/** A plan by node, as a format with one entry for each needs it. */
export function partsOf({ relations, groups }: Plan) {
  const outgoing = groupBy(relations, (it) => it.from_node_id);
  const memberships = groupBy(
    groups.flatMap((group) => group.node_ids.map((id) => ({ id, group }))),
    ({ id }) => id,
  );
  const labelled = groupBy(groups, (group) => fold(group.group_label));
  return {
    relationsOf: ({ id }: PlanNode): readonly Relation[] => outgoing.get(id) ?? [],
    groupsOf: ({ id }: PlanNode) => memberships.get(id)?.map(({ group }) => group) ?? [],
    /** Its number among the groups of its label, or 0 if the label alone names it. */
    serialOf(group: Group): number {
      const namesakes = labelled.get(fold(group.group_label)) ?? [group];
      return namesakes.length > 1 ? namesakes.indexOf(group) + 1 : 0;
    },
  };
}
