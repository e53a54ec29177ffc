/** CSV under Jira's column names. As in Jira's own, a list takes one column for each item. */
import type * as z from "zod";
import type { Extras } from "../formats/table.js";
import { STAMP } from "../formats/version.js";
import { linked } from "../order.js";
import type { Group, Plan, Relation } from "../shapes.js";
import { partsOf } from "./parts.js";

const FIELDS = ["Issue id", "Summary", "Description", "Status", "Parent id", "Issue Type", "Acceptance Criteria"];
const LISTS = ["Depends on", "Related", "Group"] as const;
/** An import divides a list's cell at these. */
const SEPARATOR = /[,;、\n]/;

export function writeTable(plan: Plan): string {
  const { parentOf, childrenOf, parentsFirst } = linked(plan);
  const { relationsOf, groupsOf, serialOf } = partsOf(plan);
  const hasColumn = ({ relation_type: type, to_node_id: to }: Relation) =>
    (type === "depends_on" || type === "related") && !SEPARATOR.test(to);
  const fitsCell = (group: Group) => serialOf(group) === 0 && !SEPARATOR.test(group.group_label);
  // Jira must have read a parent before its children.
  const rows = parentsFirst().map((node) => {
    const [relations, groups, parent] = [relationsOf(node), groupsOf(node), parentOf(node)];
    const targets = (type: string) =>
      relations.filter((it) => hasColumn(it) && it.relation_type === type).map((it) => it.to_node_id);
    const otherRelations = relations.filter((it) => !hasColumn(it)).map(({ from_node_id: _from, ...rest }) => rest);
    const otherGroups = groups.filter((group) => !fitsCell(group) && group.node_ids[0] === node.id);
    const extras: z.infer<typeof Extras> = {
      source: node.source,
      ...(otherRelations.length > 0 && { relations: otherRelations }),
      ...(otherGroups.length > 0 && { groups: otherGroups }),
    };
    const type = parent?.parent_id ? "Sub-task" : !parent && childrenOf(node).length > 0 ? "Epic" : "Story";
    const { id, title, context, status, parent_id, criteria = [] } = node;
    return {
      fields: [id, title, context, status, parent_id ?? "", type, criteria.join("\n")],
      "Depends on": targets("depends_on"),
      Related: targets("related"),
      Group: groups.filter(fitsCell).map((group) => group.group_label),
      extras: JSON.stringify(extras).replace(/^\{\}$/, ""),
    };
  });
  const columns = LISTS.flatMap((list) => {
    const length = rows.reduce((most, row) => Math.max(most, row[list].length), 1);
    return Array.from({ length }, (_, at) => ({ list, at }));
  });
  const lines = [
    [...FIELDS, ...columns.map(({ list }) => list), STAMP],
    ...rows.map((row) => [...row.fields, ...columns.map(({ list, at }) => row[list][at] ?? ""), row.extras]),
  ];
  return lines.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("");
}

/** An apostrophe keeps a spreadsheet from running a cell. One that is there already gets another, to be read back. */
function cell(text: string): string {
  const guarded = text.replace(/^(?='*[=+\-@＝＋－＠\t\r])/, "'");
  return /^[\p{L}\p{N}_. -]*$/u.test(guarded) ? guarded : `"${guarded.replaceAll('"', '""')}"`;
}
