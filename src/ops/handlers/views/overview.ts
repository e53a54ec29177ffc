import { basename } from "node:path";
import type * as z from "zod";
import { attempt } from "../../../errors.js";
import { presenceOf } from "../../../run/presence.js";
import type { Invocation } from "../../../swarm/project.js";
import type { Overview } from "../../view-shapes.js";
import { shelfOf } from "../served/shelf.js";
import { currentReview } from "./current-review.js";
import { keptPlan, keptTeam } from "./kept.js";
import { believedCards } from "./runs.js";

export async function overview(invocation: Invocation): Promise<z.infer<typeof Overview>> {
  const { work } = shelfOf(invocation);
  const cards = await believedCards(invocation);
  const { project, served } = keptTeam(invocation);
  // A damaged plan is told of where the plan is shown, and must not take every other view with it.
  const diffs = attempt(() => keptPlan(invocation).diffs) ?? [];
  return {
    project: basename(work.root),
    locale: project.settings.locale,
    error: presenceOf(work)?.error ?? null,
    has_model: served.size > 0,
    verdict: currentReview(invocation).review?.gate_decision?.result ?? null,
    running: cards.filter(({ state, command }) => state === "running" && command !== "refresh").length,
    undecided: cards.reduce((sum, it) => sum + it.undecided, diffs.filter((it) => it.status === "pending").length),
  };
}
