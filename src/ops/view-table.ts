import * as z from "zod";
import { Result } from "../swarm/result.js";
import { operation } from "./operation.js";

export const CurrentReview = z.object({
  /** The project's folder, which the paths of the evidence are relative to. */
  root: z.string(),
  /** `null` before the first one. Each finding has its `change`. */
  review: Result.pick({
    run_id: true,
    gate_decision: true,
    features: true,
    changes: true,
    blockers: true,
    models: true,
    findings: true,
  }).nullable(),
});

/** What the dashboard and the editor show. These have no command. */
export const viewOperations = {
  currentReview: operation({}, CurrentReview, async () => (await import("./handlers/current-review.js")).currentReview),
};
