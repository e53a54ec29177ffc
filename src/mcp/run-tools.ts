import * as z from "zod";
import { Fault, InputError } from "../errors.js";
import type { Context } from "../ops/operation.js";
import { type RunCommand, RunCommands } from "../ops/run-commands.js";
import { LineageQuery, TaskView } from "../ops/run-views.js";
import { operations } from "../ops/table.js";
import { type Session, type Tool, tool } from "./tool.js";

/** Every command but `resolve_approval`, which is a person's. */
type AgentCommand = Exclude<RunCommand, { type: "resolve_approval" }>;

function runOf(session: Session): string {
  if (session.run !== undefined) return session.run;
  throw new InputError("no_run", "This connection has started no run. Call start_run first.");
}

function command(given: AgentCommand, context: Context, session: Session) {
  return operations.commandRun.call(context, { run: runOf(session), command: given, actor: session.actor });
}

async function send(...args: Parameters<typeof command>) {
  return (await command(...args)).event;
}

const PARENTS = "`parents` takes the event_id of each earlier event that caused this one.";

/** The tools with which an agent records work of its own. Their arguments are those of the run's commands. */
export const RUN_TOOLS: Readonly<Record<string, Tool>> = {
  start_run: tool(
    "records",
    "Starts a run: a tamper-evident log of your own work towards a goal. The task, approval and decision tools then act on it.",
    { goal: operations.startRun.input.shape.goal },
    async ({ goal }, context, session) => {
      const { run_id, event } = await operations.startRun.call(context, { goal, actor: session.actor });
      session.run = run_id;
      return { status: "started", run_id, goal: event.payload.goal, event_id: event.id };
    },
  ),

  get_run_status: tool(
    "reads",
    "Gives a run's state, its tasks and the requests that still await a person. Without run_id, the run that you last started.",
    { run_id: z.string().min(1).optional() },
    async (input, context, session) => {
      const detail = await operations.runDetail.call(context, { run: input.run_id ?? runOf(session) });
      const { run_id, goal, state, event_count, tasks, requirements, last_heartbeat } = detail;
      const tasksIn = (wanted: string) =>
        tasks.filter((task) => task.state === wanted).map(({ task_id, title }) => ({ id: task_id, title }));
      const requests = requirements.map(({ requirement_id, ...request }) => ({ id: requirement_id, ...request }));
      return {
        run_id,
        goal,
        state,
        event_count,
        tasks: Object.fromEntries(TaskView.shape.state.options.map((name) => [name, tasksIn(name)])),
        pending_requirements: requests
          .filter((request) => request.state === "pending")
          .map(({ id, description, options }) => ({ id, description, options })),
        resolved_requirements: requests.filter((request) => request.state !== "pending"),
        last_heartbeat,
      };
    },
  ),

  create_task: tool(
    "records",
    `Adds a pending task to your run. ${PARENTS}`,
    RunCommands.create_task.pick({ title: true, description: true, parents: true }).shape,
    async (input, ...caller) => {
      const { id, task_id, payload } = await send({ type: "create_task", ...input }, ...caller);
      return { status: "created", task_id, title: payload.title, event_id: id };
    },
  ),

  assign_task: tool(
    "records",
    `Takes a pending task, which is then in progress. Call it before you report on the task, complete it or fail it. ${PARENTS}`,
    RunCommands.assign_task.pick({ task_id: true, parents: true }).shape,
    async (input, context, session) => {
      const { id, task_id } = await send({ type: "assign_task", ...input, assignee: session.actor }, context, session);
      return { status: "assigned", task_id, event_id: id };
    },
  ),

  report_progress: tool(
    "records",
    `Records how far a task in progress has come, from 0 to 100. ${PARENTS}`,
    RunCommands.report_progress.omit({ type: true }).shape,
    async (input, ...caller) => {
      const { id, task_id } = await send({ type: "report_progress", ...input }, ...caller);
      return { status: "progressed", task_id, progress: input.progress, event_id: id };
    },
  ),

  complete_task: tool(
    "records",
    `Completes a task in progress. ${PARENTS}`,
    {
      ...RunCommands.complete_task.omit({ type: true }).shape,
      result: z.union([z.string(), z.record(z.string(), z.unknown())]).optional(),
    },
    async ({ result = "", ...input }, ...caller) => {
      const { id, task_id } = await send({ type: "complete_task", ...input, result }, ...caller);
      return { status: "completed", task_id, event_id: id };
    },
  ),

  fail_task: tool(
    "records",
    `Records that a task in progress failed, and why. ${PARENTS}`,
    RunCommands.fail_task.omit({ type: true }).shape,
    async (input, ...caller) => {
      const { id, task_id, payload } = await send({ type: "fail_task", ...input }, ...caller);
      return { status: "failed", task_id, error: payload.error, event_id: id };
    },
  ),

  create_requirement: tool(
    "records",
    "Asks a person to approve something, or to choose among options. Only a person can answer, with `animaworks approve ID` or `reject ID`; get_run_status shows the answer.",
    RunCommands.request_approval.pick({ description: true, options: true }).shape,
    async (input, ...caller) => {
      const { id, payload } = await send({ type: "request_approval", ...input }, ...caller);
      const { requirement_id, description } = payload;
      return { status: "created", requirement_id, description, event_id: id };
    },
  ),

  record_decision: tool(
    "records",
    "Records a choice that you made: `key` is a short name such as D1, `selected` the option taken, and `supersedes` the keys of decisions that it replaces. It approves nothing.",
    RunCommands.record_decision.omit({ type: true }).shape,
    async (input, ...caller) => {
      const { id, payload } = await send({ type: "record_decision", ...input }, ...caller);
      const { decision_id, key, title, selected } = payload;
      return { status: "recorded", decision_id, key, title, selected, event_id: id };
    },
  ),

  complete_run: tool(
    "ends",
    "Ends your run. It is refused while tasks or approval requests are open, unless `force` is true, which cancels them.",
    RunCommands.complete.omit({ type: true }).shape,
    async (input, ...caller) => {
      const { id, run_id, payload } = await send({ type: "complete", ...input }, ...caller);
      return { status: "completed", run_id, ...payload, event_id: id };
    },
  ),

  heartbeat: tool(
    "records",
    "Records that you are still at work on your run.",
    RunCommands.heartbeat.omit({ type: true }).shape,
    async (input, ...caller) => {
      const { id, timestamp } = await send({ type: "heartbeat", ...input }, ...caller);
      return { status: "ok", timestamp, event_id: id };
    },
  ),

  emergency_stop: tool(
    "ends",
    "Stops your run for good, and cancels its open tasks and requests. With scope `system`, stops every open run of the project, whoever started it.",
    RunCommands.abort.omit({ type: true }).shape,
    async ({ reason, scope }, context, session) => {
      try {
        const { event, aborted } = await command({ type: "abort", reason, scope }, context, session);
        const { id, run_id, payload, timestamp } = event;
        return { status: "aborted", run_id, ...payload, stopped_at: timestamp, aborted_run_ids: aborted, event_id: id };
      } catch (error) {
        if (scope === "run" || !(error instanceof Fault)) throw error;
      }
      // Stopping everything must work without an open run of one's own.
      const note = `${reason} (${session.actor})`;
      const { aborted } = await operations.abort.call(context, { all: true, reason: note, actor: session.actor });
      const stopped_at = new Date().toISOString();
      return { status: "aborted", run_id: null, reason, scope, stopped_at, aborted_run_ids: aborted };
    },
  ),

  get_lineage: tool(
    "reads",
    "Gives the ids of the events that led to an event (ancestors) and that followed from it (descendants), nearest first.",
    { event_id: z.string().trim().min(1).max(200), ...LineageQuery.shape },
    async ({ event_id: id, direction, max_depth: maxDepth }, context) => {
      const lineage = await operations.why.call(context, { id, direction, maxDepth });
      const { event_id, ancestors, descendants, truncated } = lineage;
      return { event_id, ancestors, descendants, truncated };
    },
  ),
};
