import * as z from "zod";
import { Plan, StoredDiff } from "../plan/shapes.js";
import { operation } from "./operation.js";

const plan = () => import("./handlers/plan.js");

export const Decided = z.object({
  diffs: z.array(StoredDiff),
  requests: z.array(z.object({ id: z.string(), run_id: z.string(), state: z.string() })),
  warnings: z.array(z.string()),
});
export type Decided = z.infer<typeof Decided>;

const deciding = {
  ids: z.array(z.string()),
  all: z.boolean().optional(),
  option: z.string().optional(),
  comment: z.string().optional(),
};
const Diffs = z.array(StoredDiff);

/** The operations on the plan and its diffs. None of them needs a model. */
export const planOperations = {
  plan: operation({}, Plan, async () => (await plan()).show),
  importPlan: operation(
    { file: z.string() },
    Plan.extend({ added: z.number(), updated: z.number() }),
    async () => (await plan()).importFile,
  ),
  diffs: operation({ all: z.boolean().optional() }, z.object({ diffs: Diffs }), async () => (await plan()).diffs),
  approve: operation(deciding, Decided, async () => (await plan()).approve),
  reject: operation(deciding, Decided, async () => (await plan()).reject),
};
