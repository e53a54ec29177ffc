import type * as z from "zod";
import type { LogEvent } from "../../../log/event.js";
import { withChanges } from "../../../reduce/changes.js";
import type { Invocation } from "../../../swarm/project.js";
import { Result } from "../../../swarm/result.js";
import type { CurrentReview } from "../../view-shapes.js";
import { whole } from "../served/run-index.js";
import { shelfOf } from "../served/shelf.js";

type Review = z.infer<typeof CurrentReview>["review"];

/** By the event that recorded the result, which an index keeps for as long as it fits its log. */
let last: { readonly event: LogEvent; readonly review: Review } | undefined;

/** The newest verdict on the project's own requirements, whether a command or a refresh gave it. */
export function currentReview(invocation: Invocation): z.infer<typeof CurrentReview> {
  const shelf = shelfOf(invocation);
  const { work } = shelf;
  for (const id of shelf.names().toReversed()) {
    if (!shelf.card(id).isReview || !work.believes(work.runLog(id))) continue;
    const { state, path } = shelf.index(id);
    const event = state.result;
    if (!event) continue;
    if (last?.event !== event) last = { event, review: reviewIn(whole(path, event)) };
    if (last.review) return { root: work.root, review: last.review };
  }
  return { root: work.root, review: null };
}

function reviewIn({ payload }: LogEvent): Review {
  const result = Result.safeParse(payload.result).data;
  if (!result?.gate_decision) return null;
  const { run_id, gate_decision, features, changes, blockers, models, findings } = withChanges(result);
  return { run_id, gate_decision, features, changes, blockers, models, findings };
}
