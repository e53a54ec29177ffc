/** The outputs that only operations have. */
import * as z from "zod";
import { Spend, Usage } from "../run/ledger.js";

const Statement = z.object({ id: z.string().nullable(), text: z.string(), line: z.number() });

export const SpecView = z.object({
  documents: z.array(
    z.object({
      path: z.string(),
      format: z.string(),
      stories: z.array(Statement.extend({ criteria: z.array(Statement) })),
      requirements: z.array(Statement),
    }),
  ),
  warnings: z.array(z.string()),
});
export type SpecView = z.infer<typeof SpecView>;

export const RulesView = z.object({
  rules: z.array(
    z.object({
      name: z.string(),
      /** The heaviest that it gives, or what the config makes it. */
      severity: z.string(),
      on: z.boolean(),
      roles: z.array(z.string()),
      why: z.string(),
      fix: z.string(),
      bad: z.string(),
      good: z.string(),
      /** What the code has, in the examples of a rule that compares with it. */
      code: z.string().optional(),
      /** What is left of it in long requirements, unless the config grades it. */
      when_long: z.enum(["off", "lowered", "heavy-only"]).optional(),
      blocks_in: z.array(z.string()).optional(),
    }),
  ),
});
export type RulesView = z.infer<typeof RulesView>;

export const Waived = z.object({
  fingerprint: z.string(),
  /** False once it is taken back. */
  waived: z.boolean(),
  severity: z.string(),
  rule: z.string(),
  path: z.string(),
  description: z.string(),
  reason: z.string(),
  /** The file that holds it. */
  baseline: z.string(),
});
export type Waived = z.infer<typeof Waived>;

export const RunView = z.object({
  run_id: z.string(),
  goal: z.string(),
  command: z.string().nullable(),
  /** The last three are runs that have not ended, that nobody drives, and that `resume` continues. */
  state: z.enum(["running", "completed", "failed", "aborted", "interrupted", "blocked", "waiting"]),
  verdict: z.string().nullable(),
  started_at: z.string(),
});
export type RunView = z.infer<typeof RunView>;

const Tasks = z.array(
  z.object({ id: z.string(), title: z.string(), assignee: z.string().nullable(), error: z.string().nullable() }),
);

const RunStatus = RunView.extend({
  /** `error` says why it is keeping the last good config, or could not refresh the reports. */
  daemon: z.object({
    running: z.boolean(),
    pid: z.number().nullable(),
    url: z.string().nullable(),
    error: z.string().nullable(),
  }),
  /** The daemon's last refresh, if the reports are of that and no longer of this run. */
  refreshed: RunView.pick({ run_id: true, verdict: true }).optional(),
  /** Why it stopped. */
  message: z.string().nullable(),
  event_count: z.number(),
  tasks: z.object({ pending: Tasks, in_progress: Tasks, blocked: Tasks, completed: Tasks, failed: Tasks }),
  pending_requirements: z.array(
    z.object({ id: z.string(), description: z.string(), options: z.array(z.string()).nullable() }),
  ),
  usage: Usage,
});

/** Before the first run there is only the daemon to tell of. */
export const StatusView = z.union([RunStatus, RunStatus.pick({ daemon: true }).extend({ run_id: z.null() })]);
export type StatusView = z.infer<typeof StatusView>;

export const CostView = z.object({
  run_id: z.string(),
  usage: Usage,
  rows: z.array(Spend),
  /** Calls whose server told no usage, so that their tokens are our estimate. */
  estimated_calls: z.number(),
  /** Requests that got no answer. They may have been billed, so an estimate of them counts against the cap. */
  unanswered: z.object({ calls: z.number(), tokens: z.number(), usd: z.number() }),
});
export type CostView = z.infer<typeof CostView>;

export const Estimate = z.object({
  dry_run: z.literal(true),
  /** For a run that finds nothing in the cache and needs no retry. */
  estimate: Usage,
  rows: z.array(Spend),
  /** What no run exceeds, whatever the estimate. */
  cap: z.object({ usd: z.number(), tokens: z.number() }),
});
export type Estimate = z.infer<typeof Estimate>;
