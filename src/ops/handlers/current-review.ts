import type * as z from "zod";
import { withChanges } from "../../reduce/changes.js";
import type { Invocation } from "../../swarm/project.js";
import { draftsStories, JobRequest } from "../../swarm/request.js";
import { Result } from "../../swarm/result.js";
import type { CurrentReview } from "../view-table.js";
import { whole } from "./served/run-index.js";
import { shelfOf } from "./served/shelf.js";

/** The newest verdict on the project's own requirements, whether a command or a refresh gave it. */
export function currentReview(invocation: Invocation): z.infer<typeof CurrentReview> {
  const shelf = shelfOf(invocation);
  const { work } = shelf;
  for (const id of shelf.names().toReversed()) {
    if (shelf.isClients(id) || !work.believes(work.runLog(id))) continue;
    const { state, path } = shelf.index(id);
    const request = JobRequest.safeParse(state.started?.payload.request).data;
    if (!state.result || !request || draftsStories(request) || request.command === "aggregate") continue;
    const result = Result.safeParse(whole(path, state.result).payload.result).data;
    if (!result?.gate_decision) continue;
    const { run_id, gate_decision, features, changes, blockers, models, findings } = withChanges(result);
    return { root: work.root, review: { run_id, gate_decision, features, changes, blockers, models, findings } };
  }
  return { root: work.root, review: null };
}
