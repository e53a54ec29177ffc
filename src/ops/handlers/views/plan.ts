import type * as z from "zod";
import { linked } from "../../../plan/order.js";
import { readinessOf } from "../../../plan/readiness.js";
import type { Plan, PlanNode } from "../../../plan/shapes.js";
import { isFinished } from "../../../plan/status.js";
import type { Invocation } from "../../../swarm/project.js";
import { groupBy } from "../../../text/collections.js";
import type { PlanTree } from "../../view-shapes.js";
import { keptPlan } from "./kept.js";
import { type Paging, pageOf } from "./paging.js";

type Row = z.infer<typeof PlanTree>["rows"]["items"][number];

const trees = new WeakMap<Plan, readonly Row[]>();

/** With `around`, the page is the one that holds that node. */
export function planTree(
  invocation: Invocation,
  { only, around, offset, limit }: { only?: "ready" | "blocked"; around?: string } & Paging,
): z.infer<typeof PlanTree> {
  const { plan } = keptPlan(invocation);
  const rows = trees.get(plan) ?? rowsOf(plan);
  trees.set(plan, rows);
  const having = (key: "ready" | "blocked" | "finished") => rows.filter((row) => row[key]);
  const shown = only ? having(only) : rows;
  const place = shown.findIndex(({ id }) => id === around);
  return {
    counts: {
      nodes: rows.length,
      ready: having("ready").length,
      blocked: having("blocked").length,
      finished: having("finished").length,
    },
    rows: pageOf(shown, { offset: place < 0 ? offset : place - (place % limit), limit }, (row) =>
      only ? { ...row, depth: 0 } : row,
    ),
  };
}

function rowsOf(plan: Plan): Row[] {
  const { parentOf, childrenOf, prerequisitesOf } = linked(plan);
  const readiness = readinessOf(plan);
  const [ready, blocked] = [new Set(readiness.ready), new Map(readiness.blocked.map((it) => [it.id, it]))];
  const waits = plan.nodes.flatMap((node) => prerequisitesOf(node).map((on) => ({ node, on })));
  const waiting = groupBy(waits, ({ on }) => on);
  const members = plan.groups.flatMap(({ group_label, node_ids }) => node_ids.map((id) => ({ id, group_label })));
  const groups = groupBy(members, ({ id }) => id);
  const linkTo = ({ id, title, status }: PlanNode) => ({ id, title, finished: isFinished(status) });

  const rows: Row[] = [];
  const stack = plan.nodes.flatMap((node) => (parentOf(node) ? [] : { node, depth: 0 })).reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, depth } = next;
    const parent = parentOf(node);
    rows.push({
      ...node,
      depth,
      is_last: parent !== undefined && childrenOf(parent).at(-1) === node,
      finished: isFinished(node.status),
      ready: ready.has(node.id),
      blocked: blocked.get(node.id) ?? null,
      waits_for: prerequisitesOf(node).map(linkTo),
      holds_up: (waiting.get(node) ?? []).map((it) => linkTo(it.node)),
      groups: (groups.get(node.id) ?? []).map((it) => it.group_label),
    });
    for (const child of childrenOf(node).toReversed()) stack.push({ node: child, depth: depth + 1 });
  }
  return rows;
}
