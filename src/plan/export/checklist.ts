/** A markdown checklist that a coding agent can work through from the top. */

import { groupBy } from "../../text/collections.js";
import type { Say } from "../../text/locale.js";
import { escaped, LABELS } from "../formats/own-checklist.js";
import { STAMP } from "../formats/version.js";
import { inDependencyOrder, linked, onCycles } from "../order.js";
import type { Plan, PlanNode } from "../shapes.js";
import { partsOf } from "./parts.js";

const BOXES: Record<string, string> = { DONE: "x", CANCELLED: "-" };

export function writeChecklist(plan: Plan, say: Say): string {
  const { relationsOf, groupsOf, serialOf } = partsOf(plan);
  const field = (name: keyof typeof LABELS, value: string, detail?: string) => {
    const [en = "", ja = ""] = LABELS[name].split(",");
    return `  - ${say(en, ja)}${detail ? ` (${detail})` : ""}: ${value}`.trimEnd();
  };
  const task = (node: PlanNode) => {
    const { id, title, context, status, parent_id, criteria, source } = node;
    const links = [...groupBy(relationsOf(node), (it) => it.relation_type)].map(([type, same]) => {
      const ids = same.map((it) => escaped(it.to_node_id, ",")).join(", ");
      if (type === "depends_on") return field("dependsOn", ids);
      return type === "related" ? field("related", ids) : field("relation", ids, escaped(type, "()"));
    });
    const story = source && source.story_id !== null ? ` (${escaped(source.story_id, "()")})` : "";
    return [
      `- [${BOXES[status] ?? " "}] **${escaped(id, "*")}**: ${escaped(title)}`,
      ...(context ? context.split("\n") : []).map((line) => `  > ${quoted(line)}`.trimEnd()),
      field("status", status),
      ...(parent_id === null ? [] : [field("parent", escaped(parent_id))]),
      ...links,
      ...groupsOf(node).map((group) => field("group", escaped(group.group_label), `${serialOf(group) || ""}`)),
      ...(source ? [field("source", `${escaped(source.path, "()")}:${source.line}${story}`)] : []),
      ...(criteria ? [field("criteria", ""), ...criteria.map((text) => `    - ${escaped(text)}`)] : []),
    ].join("\n");
  };
  const order = inDependencyOrder(plan);
  const places = new Map(plan.nodes.map((node, i) => [node, i + 1]));
  const looping = [...onCycles(plan.nodes, linked(plan).prerequisitesOf)].map(({ id }) => escaped(id)).join(", ");
  const parts = [
    `<!-- ${STAMP} -->`,
    say("# Plan", "# プラン"),
    say(
      "Work from the top: each task comes after those that it depends on. A task that others are part of is done " +
        "through them. Tick a box once the task meets its criteria; `animaworks plan import FILE` reads the ticks back.",
      "上から順に進めてください。各タスクは依存先の後に並んでいます。子のあるタスクは、子をすべて終えると完了です。" +
        "受け入れ基準を満たしたらチェックを付けてください。`animaworks plan import FILE` でプランに反映できます。",
    ),
    looping &&
      say(
        `These tasks wait for each other, so no order suits them: ${looping}`,
        `次のタスクは依存が循環しているため、順序を決められません: ${looping}`,
      ),
    ...order.map(task),
    order.some((node, i) => node !== plan.nodes[i]) && `<!-- order: ${order.map((it) => places.get(it)).join(" ")} -->`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** The child of a split lists its share of the criteria in its context, so a bullet stays one. */
function quoted(line: string): string {
  return /^- \S/.test(line) ? `- ${escaped(line.slice(2))}` : escaped(line);
}
