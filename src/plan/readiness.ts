/** What can be started now, and what is held up by what. */
import * as z from "zod";
import { linked, onCycles } from "./order.js";
import type { Plan, PlanNode } from "./shapes.js";
import { isFinished } from "./status.js";

const Blocked = z.object({
  id: z.string(),
  /** The unfinished nodes that it waits for. Empty if only a status holds it. */
  by: z.array(z.string()),
  /** The status that holds it, if one does. */
  status: z.string().nullable(),
  /** The ancestor whose wait or status it inherits, if it has none of its own. */
  via: z.string().nullable(),
  /** It waits for itself, however indirectly, so no work will free it. */
  cycle: z.boolean(),
});
export type Blocked = z.infer<typeof Blocked>;

export const Readiness = z.object({ ready: z.array(z.string()), blocked: z.array(Blocked) });
export type Readiness = z.infer<typeof Readiness>;

const STARTABLE = new Set(["CAPTURED", "READY", "REACTIVATED"]);
const HOLDING = new Set(["BLOCKED", "WAITING_EXTERNAL", "NEEDS_DECISION"]);
/** Nothing under such a node is meant to be worked on now. */
const SHELVING = new Set(["CANCELLED", "DORMANT", "COOLING"]);

type Hold = Pick<Blocked, "status" | "via"> & { readonly by: readonly PlanNode[] };

export function readinessOf(plan: Plan): Readiness {
  const { parentOf, childrenOf, prerequisitesOf, isUnder, parentsFirst } = linked(plan);
  const [dropped, shelved] = [new Set<PlanNode | undefined>(), new Set<PlanNode | undefined>()];
  const topDown = parentsFirst();
  for (const node of topDown) {
    if (node.status === "CANCELLED" || dropped.has(parentOf(node))) dropped.add(node);
    if (SHELVING.has(node.status) || shelved.has(parentOf(node))) shelved.add(node);
  }
  // What was cancelled will never be done, so waiting for it is over too.
  const isOpen = (node: PlanNode) => !isFinished(node.status) && !dropped.has(node);

  const holds = new Map<PlanNode, Hold>();
  const handedDown = new Map<PlanNode | undefined, Hold | undefined>();
  for (const node of topDown.filter((it) => isOpen(it) && !shelved.has(it))) {
    const by = prerequisitesOf(node).filter(isOpen);
    const status = HOLDING.has(node.status) ? node.status : null;
    const inherited = handedDown.get(parentOf(node));
    const hold = by.length > 0 || status ? { by, status, via: null } : inherited;
    if (hold) holds.set(node, hold);
    // A parent that waits for its own children does not hold them up.
    const outside = by.filter((other) => !isUnder(other, node));
    handedDown.set(node, outside.length > 0 || status ? { by: outside, status, via: node.id } : inherited);
  }
  const looping = onCycles(plan.nodes.filter(isOpen), (node) => [
    ...(holds.get(node)?.by ?? []),
    ...(handedDown.get(parentOf(node))?.by ?? []),
    ...childrenOf(node).filter(isOpen),
  ]);
  const isReady = (node: PlanNode) =>
    STARTABLE.has(node.status) && !shelved.has(node) && !holds.has(node) && !childrenOf(node).some(isOpen);
  return {
    ready: plan.nodes.filter(isReady).map(({ id }) => id),
    blocked: plan.nodes.flatMap((node) => {
      const hold = holds.get(node);
      return hold ? [{ id: node.id, ...hold, by: hold.by.map(({ id }) => id), cycle: looping.has(node) }] : [];
    }),
  };
}
