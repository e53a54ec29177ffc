import * as z from "zod";
import { StoredDiff } from "../plan/shapes.js";
import { BaselineUpdate } from "../reduce/baseline.js";
import { Aggregate } from "../reduce/result.js";
import { Authorship } from "../report/authored.js";
import { TaskAnswer } from "../report/task.js";
import { Usage } from "../run/ledger.js";

/** What a run gives back. */
export const Result = Aggregate.extend({
  run_id: z.string(),
  command: z.string(),
  mode: z.enum(["greenfield", "brownfield"]),
  artifacts: z.array(z.object({ path: z.string(), type: z.string() })),
  /** The models that were named. Empty means rules only. */
  models: z.array(z.string()),
  /** Why it is blocked, or why a reject may not be the whole of it. Also among `warnings`. */
  blockers: z.array(z.string()),
  /** What `--update-baseline` did. */
  baseline: BaselineUpdate.optional(),
  usage: Usage,
  diffs: z.array(StoredDiff),
  ...TaskAnswer.partial().shape,
  ...Authorship.partial().shape,
});
export type Result = z.infer<typeof Result>;
