/** The plan as a Mermaid flowchart. An arrow leads from a node to those that wait for it. */
import type { Say } from "../../text/locale.js";
import { mermaidText } from "../../text/mermaid.js";
import { STAMP } from "../formats/version.js";
import { isDependency } from "../keys.js";
import type { Plan } from "../shapes.js";
import { isFinished } from "../status.js";

export function writeFlowchart({ nodes, relations, groups }: Plan, say: Say): string {
  // Boxes get names of our own, since an id may be a keyword such as `end`.
  const names = new Map(nodes.map(({ id }, i) => [id, `n${i}`]));
  const lines = [
    ...nodes.map(({ id, title, status }) => {
      const box = `${names.get(id)}["${[id, title, status].map(mermaidText).join("<br>")}"]`;
      return isFinished(status) ? `${box}:::finished` : box;
    }),
    ...nodes.flatMap(({ id, parent_id: parent }) =>
      parent === null ? [] : `${names.get(parent)} ---|"${say("part", "子")}"| ${names.get(id)}`,
    ),
    ...relations.map(({ from_node_id, to_node_id, relation_type: type }) => {
      const [from, to] = [names.get(from_node_id), names.get(to_node_id)];
      return isDependency(type) ? `${to} ==> ${from}` : `${from} -.->|"${mermaidText(type)}"| ${to}`;
    }),
    // Not subgraphs, as a node may be in several groups.
    ...groups.flatMap(({ group_label, node_ids }, i) => [
      `g${i}(["${mermaidText(group_label)}"])`,
      ...node_ids.map((id) => `g${i} -.- ${names.get(id)}`),
    ]),
    "classDef finished stroke-dasharray:4,opacity:0.6",
  ];
  return `%% ${STAMP}\nflowchart LR\n${lines.map((line) => `  ${line}\n`).join("")}`;
}
