import * as z from "zod";
import { EXPORT_FORMATS } from "../plan/export/names.js";
import { Readiness } from "../plan/readiness.js";
import { Plan, PlanNode, ShownDiff, StoredDiff } from "../plan/shapes.js";
import { Note, operation } from "./operation.js";

const plan = () => import("./handlers/plan.js");
const diffs = () => import("./handlers/diffs.js");

export const Decided = z.object({
  diffs: z.array(StoredDiff),
  requests: z.array(z.object({ id: z.string(), run_id: z.string(), state: z.string() })),
  warnings: z.array(z.string()),
});
export type Decided = z.infer<typeof Decided>;

const deciding = {
  ids: z.array(z.string()),
  all: z.boolean().optional(),
  option: Note.optional(),
  comment: Note.optional(),
};
const editing = {
  context: z.string().optional(),
  status: z.string().optional(),
  parent: z.string().optional(),
  dependsOn: z.array(z.string()).optional(),
};
const Edited = z.object({ node: PlanNode, changed: z.boolean() });

/** The operations on the plan and its diffs. None of them needs a model. */
export const planOperations = {
  plan: operation({}, Plan.extend(Readiness.shape), async () => (await plan()).show),
  importPlan: operation(
    { file: z.string(), lenient: z.boolean().optional() },
    Plan.extend({ added: z.number(), updated: z.number(), warnings: z.array(z.string()) }),
    async () => (await plan()).importFile,
  ),
  /** Gives the text. Writing it to a file is the caller's part, so no client of the daemon can write one. */
  exportPlan: operation(
    { format: z.enum(EXPORT_FORMATS).default("json") },
    Plan.extend({ format: z.enum(EXPORT_FORMATS), text: z.string() }),
    async () => (await plan()).exportText,
  ),
  addNode: operation(
    { title: z.string(), id: z.string().optional(), ...editing },
    Edited,
    async () => (await plan()).add,
  ),
  setNode: operation(
    { id: z.string(), title: z.string().optional(), ...editing, unlink: z.array(z.string()).optional() },
    Edited,
    async () => (await plan()).set,
  ),
  diffs: operation(
    { all: z.boolean().optional() },
    z.object({ diffs: z.array(ShownDiff) }),
    async () => (await diffs()).diffs,
  ),
  approve: operation(deciding, Decided, async () => (await diffs()).approve),
  reject: operation(deciding, Decided, async () => (await diffs()).reject),
  undo: operation(
    { ids: deciding.ids, comment: deciding.comment },
    Decided.omit({ requests: true }),
    async () => (await diffs()).undo,
  ),
};
