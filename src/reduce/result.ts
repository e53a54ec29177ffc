import * as z from "zod";
import { Changes, Since } from "./changes.js";
import { Conflict } from "./envelope.js";
import { FeatureVerdict, GateDecision } from "./gate.js";
import { type Context, featureVerdicts, type Review } from "./settle.js";
import { Fact, Finding } from "./shapes.js";

/** The aggregator's handoff envelope, as far as the reduce alone decides it. */
export const Aggregate = z.object({
  kind: z.literal("aggregator"),
  agent_id: z.string(),
  /** Only a run that waits for a person is `needs_input`. */
  status: z.enum(["ok", "blocked", "needs_input"]),
  summary: z.object({
    inputs_count: z.number(),
    conflicts_found: z.number(),
    conflicts_resolved: z.number(),
    duplicates_removed: z.number(),
  }),
  /** Only where there was a review. */
  gate_decision: GateDecision.optional(),
  /** These three only where the project's own files were reviewed. */
  features: z.array(FeatureVerdict).optional(),
  changes: Changes.optional(),
  since: Since.optional(),
  open_questions: z.array(z.string()),
  /** Who takes the work from here. `null` while it is blocked. */
  next: z.enum(["interviewer", "planner", "writer", "done"]).nullable(),
  conflicts: z.array(Conflict),
  warnings: z.array(z.string()),
  facts: z.array(Fact),
  findings: z.array(Finding),
});
export type Aggregate = z.infer<typeof Aggregate>;

const PHASE_ROLES = { 2: "interviewer", 3: "planner", 4: "writer" } as const;

export function aggregateOf(context: Context | undefined, review: Review | undefined): Aggregate {
  const swarms = [context ?? [], review ?? []].flat();
  const conflicts = swarms.flatMap((swarm) => swarm.conflicts);
  const status = (review ?? context)?.status ?? "ok";
  const phase = review?.gate.return_phase;
  return {
    kind: "aggregator",
    agent_id: "req:aggregator",
    status,
    summary: {
      inputs_count: swarms.reduce((sum, swarm) => sum + swarm.envelopes.length, 0),
      conflicts_found: conflicts.length,
      conflicts_resolved: conflicts.filter((conflict) => conflict.resolution !== null).length,
      duplicates_removed: swarms.reduce((sum, swarm) => sum + swarm.duplicates, 0),
    },
    ...(review && { gate_decision: review.gate }),
    ...(review?.documents && { features: featureVerdicts(review) }),
    ...(review?.changes && { changes: review.changes }),
    ...(review?.since && { since: review.since }),
    open_questions: [...new Set(swarms.flatMap((swarm) => swarm.open_questions))],
    next: status === "blocked" ? null : phase ? PHASE_ROLES[phase] : context && !review ? "interviewer" : "done",
    conflicts,
    warnings: swarms.flatMap((swarm) => swarm.gaps),
    facts: [...(context?.facts ?? [])],
    findings: [...(review?.findings ?? [])],
  };
}
