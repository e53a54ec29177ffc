import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { Backlog } from "../../../backlog/backlog.js";
import { Fault, InputError, messageOf } from "../../../errors.js";
import { Authorship } from "../../../report/authored.js";
import { diffTitle } from "../../../report/diffs.js";
import { withPreviews } from "../../../report/preview.js";
import { kindOfRequest, shownRequest } from "../../../run/request-kinds.js";
import { Run } from "../../../run/run.js";
import type { Invocation } from "../../../swarm/project.js";
import { type Locale, sayIn } from "../../../text/locale.js";
import { clip } from "../../../text/strings.js";
import type { Context } from "../../operation.js";
import type { DecisionList } from "../../view-shapes.js";
import { whole } from "../served/run-index.js";
import { type Card, type Shelf, shelfOf } from "../served/shelf.js";
import { keptPlan, keptTeam } from "./kept.js";
import { relaunch } from "./launch.js";
import { type Paging, pageOf } from "./paging.js";
import { believedCards, rowOf } from "./runs.js";

const MAX_REQUESTS = 50;
const DRIVER_POLL_MS = 100;
const Drafted = z.object({ result: Authorship });

export async function decisionList(
  invocation: Invocation,
  input: { decided?: boolean; locale?: Locale } & Paging,
): Promise<z.infer<typeof DecisionList>> {
  const shelf = shelfOf(invocation);
  const cards = (await believedCards(invocation)).reverse();
  const asking = cards.filter(({ undecided }) => undecided > 0);
  const settled = cards.filter(({ requests, undecided, command }) => requests > 0 && undecided === 0 && command);
  const { plan, diffs } = keptPlan(invocation, input.locale);
  const say = sayIn(input.locale ?? keptTeam(invocation).project.settings.locale);
  const pending = diffs.filter(({ status }) => status === "pending");
  const decided = diffs.filter(({ status }) => status !== "pending").reverse();
  const page = pageOf(input.decided ? decided : pending, input, (diff) => diff);
  const items = withPreviews(page.items, plan, say).map((diff) => {
    const { diff_id: id, reason, risk = null, status, validation, before, after } = diff;
    return { id, title: diffTitle(diff, say), reason, risk, status, validation, before, after };
  });
  return {
    requests: asking
      .slice(0, MAX_REQUESTS)
      .flatMap((card) => requestsOf(shelf, card))
      .slice(0, MAX_REQUESTS),
    request_count: asking.reduce((sum, { undecided }) => sum + undecided, 0),
    answered: settled.filter(({ state }) => ["waiting", "blocked", "interrupted"].includes(state)).map(rowOf),
    resumed: settled.filter(({ state }) => state === "running").map(rowOf),
    counts: { pending: pending.length, decided: decided.length },
    diffs: { ...page, items },
  };
}

function requestsOf(shelf: Shelf, { run_id, goal }: Card): z.infer<typeof DecisionList>["requests"] {
  const { state, path } = shelf.index(run_id);
  // The result that holds a promotion's diff is logged after the request. An older result holds an older draft.
  const changeOf = (request: string) => {
    const result = state.result && Drafted.safeParse(whole(path, state.result).payload).data?.result;
    return result?.requests.some(({ id }) => id === request) ? result.draft.change : null;
  };
  const open = [...state.approvals.values()].filter((it) => it.state === "pending");
  return open.map((request) => {
    const kind = kindOfRequest(request) ?? ("approval" as const);
    return { ...shownRequest(request, kind), run_id, goal, change: kind === "promotion" ? changeOf(request.id) : null };
  });
}

interface Decision {
  readonly id: string;
  readonly run?: string;
  readonly approved: boolean;
  readonly option?: string;
  readonly comment?: string;
}

export async function decide(context: Context, { id, run, approved, option, comment: given }: Decision) {
  const shelf = shelfOf(context);
  const comment = given?.trim() || undefined;
  if (run === undefined) {
    const backlog = Backlog.of({ ...keptTeam(context).project, warn: context.warn });
    const { warnings } = await backlog[approved ? "approve" : "reject"]([id], { comment });
    return { resumed: false, warnings: [...warnings] };
  }
  const runId = shelf.find(run);
  if (!shelf.index(runId).state.approvals.has(id)) {
    throw new InputError("unknown_request", `Run ${runId} has no request "${clip(id, 80)}". Look at its status.`);
  }
  const command = { type: "resolve_approval", request_id: id, approved, option, comment, actor: "user" } as const;
  await new Run(shelf.work, runId, context.warn).send(command);

  const card = shelf.card(runId);
  if (card.undecided > 0 || card.command === null) return { resumed: false, warnings: [] };
  if (card.state === "running") {
    goOnOnceFree(context, shelf, runId).catch((error) => context.warn(`Run ${runId}: ${messageOf(error)}`));
    return { resumed: true, warnings: [] };
  }
  try {
    return { resumed: await goOn(context, card), warnings: [] };
  } catch (error) {
    // The decision stands, whatever keeps the run from going on.
    if (error instanceof Fault) return { resumed: false, warnings: [error.message] };
    throw error;
  }
}

async function goOn(context: Context, { run_id, state, undecided }: Card): Promise<boolean> {
  if (state !== "waiting" || undecided > 0) return false;
  await relaunch(context, { run: run_id });
  return true;
}

/** A quick person answers while the run is still finishing its other work, and it then stops to wait all the same. */
async function goOnOnceFree(context: Context, shelf: Shelf, id: string): Promise<void> {
  while (shelf.card(id).state === "running" && !context.signal?.aborted) await sleep(DRIVER_POLL_MS, 0, { ref: false });
  if (!context.signal?.aborted) await goOn(context, shelf.card(id));
}
