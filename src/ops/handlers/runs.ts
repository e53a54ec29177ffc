import { setTimeout as sleep } from "node:timers/promises";
import { Fault, InputError, type Warn } from "../../errors.js";
import { holderOf } from "../../log/lock.js";
import { inspectRun, type Outline, outlineRuns } from "../../run/inspect.js";
import { lostOf, totalOf } from "../../run/ledger.js";
import { presenceOf, urlOf } from "../../run/presence.js";
import { driverLock, Run } from "../../run/run.js";
import { type TaskState, text } from "../../run/state.js";
import type { Work } from "../../run/work.js";
import { type Invocation, openWork } from "../../swarm/project.js";
import { byText } from "../../text/strings.js";
import type { CostView, RunView, StatusView } from "../shapes.js";

const DRIVER_EXIT_WAIT_MS = 3000;

function viewOf({ id, state, standing }: Outline): RunView {
  const { started, result } = state;
  return {
    run_id: id,
    goal: text(started?.payload.goal) ?? "",
    command: text(started?.payload.command) ?? null,
    state: standing,
    verdict:
      (standing === "completed" || standing === "blocked") && result ? (text(result.payload.verdict) ?? null) : null,
    started_at: started?.timestamp ?? "",
  };
}

/** Newest first. */
export function list(invocation: Invocation) {
  return { runs: outlineRuns(openWork(invocation), invocation.warn).map(viewOf).reverse() };
}

export function status(invocation: Invocation, { run }: { run?: string }): StatusView {
  const work = openWork(invocation);
  const alive = presenceOf(work);
  const daemon = {
    running: alive !== undefined,
    pid: alive?.pid ?? null,
    url: alive ? urlOf(alive) : null,
    error: alive?.error ?? null,
  };
  if (run === undefined && work.runIds().length === 0) return { daemon, run_id: null };
  const inspected = inspectRun(work, work.findRun(run), invocation.warn);
  const { tasks, approvals, ledger, pause, ending, events } = inspected.state;
  const tasksIn = (state: TaskState) =>
    [...tasks.values()]
      .filter((task) => task.state === state)
      .map(({ id, title, assignee = null, error = null }) => ({ id, title, assignee, error }));
  return {
    ...viewOf(inspected),
    daemon,
    ...(run === undefined && refreshAfter(work, inspected.id, invocation.warn)),
    message: pause?.message ?? ending ?? null,
    event_count: events,
    tasks: {
      pending: tasksIn("pending"),
      in_progress: tasksIn("in_progress"),
      blocked: tasksIn("blocked"),
      completed: tasksIn("completed"),
      failed: tasksIn("failed"),
    },
    pending_requirements: [...approvals.values()]
      .filter((request) => request.state === "pending")
      .map(({ id, description, options }) => ({ id, description, options: options && [...options] })),
    usage: totalOf(ledger.rows.values()),
  };
}

function refreshAfter(work: Work, id: string, warn: Warn) {
  const newest = work.runIds().at(-1);
  if (newest === undefined || newest === id || !work.isRefresh(newest)) return undefined;
  const { run_id, verdict } = viewOf(inspectRun(work, newest, warn));
  return { refreshed: { run_id, verdict } };
}

export function cost(invocation: Invocation, { run }: { run?: string }): CostView {
  const work = openWork(invocation);
  const { id, state } = inspectRun(work, work.findRun(run), invocation.warn);
  const { rows, lost, estimated } = state.ledger;
  return {
    run_id: id,
    usage: totalOf(rows.values()),
    rows: [...rows.values()].sort((a, b) => byText(a.anima, b.anima) || byText(a.model, b.model)),
    estimated_calls: estimated,
    unanswered: { calls: lost.size, ...lostOf(state.ledger) },
  };
}

/** Logs the stop, which each driver sees within a tenth of a second, and waits until they have let go. */
export async function abort(
  invocation: Invocation,
  { run, all, reason, actor }: { run?: string; all?: boolean; reason: string; actor: string },
) {
  if (all && run !== undefined) throw new InputError("usage", "Name one run, or give --all, but not both.");
  const work = openWork(invocation);
  const stop = async (id: string) => {
    try {
      await new Run(work, id, invocation.warn).send({
        type: "abort",
        reason,
        scope: all ? "system" : "run",
        actor,
      });
    } catch (error) {
      // One run that has just ended, or whose log is broken, must not keep the others going.
      if (!all || !(error instanceof Fault)) throw error;
      invocation.warn(`Run ${id}: ${error.message}`);
      return [];
    }
    const deadline = performance.now() + DRIVER_EXIT_WAIT_MS;
    while (holderOf(driverLock(work, id)) !== undefined && performance.now() < deadline) await sleep(20);
    return [id];
  };
  const stopAll = async (ids: readonly string[]) => (await Promise.all(ids.map(stop))).flat();
  if (!all) return { aborted: await stopAll([work.findRun(run)]) };
  // Those that are spending go first: finding the others means reading every log.
  const driven = await stopAll(work.runIds().filter((id) => holderOf(driverLock(work, id)) !== undefined));
  const idle = outlineRuns(work, invocation.warn).filter(({ state }) => state.status === "running");
  return { aborted: [...driven, ...(await stopAll(idle.map(({ id }) => id)))].sort() };
}
