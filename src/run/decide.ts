import { InputError } from "../errors.js";
import type { Draft } from "../log/event.js";
import { listSome } from "../text/strings.js";
import { suggest } from "../text/suggest.js";
import { isOpen, type Pause, type RunState, type Task, type TaskState } from "./state.js";

export const MAX_RETRIES = 3;

type Payload = Draft["payload"];

/** What may be asked of a run. `parents`, where given, replace the defaults of the specification's table. */
export type Command = { readonly actor: string; readonly parents?: readonly string[] } & (
  | { type: "start"; goal: string; details: Payload }
  | { type: "resume"; details: Payload }
  | { type: "pause"; reason: Pause; message: string }
  | { type: "complete"; summary?: string; force?: boolean }
  | { type: "fail"; error: string }
  | { type: "abort"; reason: string; scope: "run" | "system" }
  | { type: "create_task"; task_id: string; title: string; description?: string; details?: Payload }
  | { type: "assign_task"; task_id: string; assignee: string }
  | { type: "report_progress"; task_id: string; progress: number; message?: string }
  | { type: "block_task"; task_id: string; reason: string }
  | { type: "unblock_task"; task_id: string }
  | { type: "complete_task"; task_id: string; result: unknown }
  | { type: "fail_task"; task_id: string; error: string; retryable: boolean }
  | { type: "request_approval"; request_id: string; key?: string; description: string; options?: readonly string[] }
  | { type: "resolve_approval"; request_id: string; approved: boolean; option?: string; comment?: string }
  | { type: "record"; event: string; payload: Payload; task_id?: string }
);

/** The state machines. Gives the events that a command adds, or throws if the state does not allow it. */
export function decide(command: Command, state: RunState, newId: () => string): Draft[] {
  const root = state.started ? [state.started.id] : [];
  const draft = (type: string, payload: Payload, parents = root, task_id?: string): Draft => ({
    type,
    actor: command.actor,
    payload,
    parents: command.parents?.length ? command.parents : parents,
    task_id,
  });
  const move = (id: string, from: readonly TaskState[], type: string, payload: Payload) => [
    draft(type, payload, [taskIn(state, id, from).created], id),
  ];

  const expected = command.type === "start" ? "new" : "running";
  if (state.status !== expected) {
    const run = state.started?.run_id ? `Run ${state.started.run_id}` : "The run";
    throw refusal(
      `${run} is ${state.status}, so it takes no "${command.type}". \`animaworks runs\` lists the open ones.`,
    );
  }

  switch (command.type) {
    case "start":
      return [draft("run.started", { goal: command.goal, ...command.details })];
    case "resume":
      return [draft("run.resumed", command.details)];
    case "pause":
      return [draft("run.paused", { reason: command.reason, message: command.message })];
    case "complete": {
      const closing = closeOpenWork(state, "The run was completed by force", newId);
      if (closing.drafts.length > 0 && !command.force) throw new OpenWorkError(closing.tasks, closing.requests);
      const done = [...state.tasks.values()].filter((task) => task.state === "completed").map((task) => task.changed);
      const parents = [...done, ...closing.drafts.map((it) => it.id)];
      const payload = { summary: command.summary ?? null, ...closing.payload };
      return [...closing.drafts, draft("run.completed", payload, parents.length > 0 ? parents : root)];
    }
    case "fail":
      return [...closeOpenWork(state, "The run failed", newId).drafts, draft("run.failed", { error: command.error })];
    case "abort": {
      const { drafts, payload } = closeOpenWork(state, `The run was stopped: ${command.reason}`, newId);
      return [...drafts, draft("system.emergency_stop", { reason: command.reason, scope: command.scope, ...payload })];
    }
    case "create_task": {
      const { task_id, title, description = "", details } = command;
      const failed = state.tasks.has(task_id) ? taskIn(state, task_id, ["failed"]) : undefined;
      if (failed && !mayRetry(failed)) throw refusal(`The task "${failed.title}" may not be tried again.`);
      return [draft("task.created", { title, description, ...details }, root, task_id)];
    }
    case "assign_task":
      return move(command.task_id, ["pending"], "task.assigned", { assignee: command.assignee });
    case "report_progress": {
      const { task_id, progress, message = "" } = command;
      if (!(progress >= 0 && progress <= 100)) throw refusal("Progress goes from 0 to 100.");
      return move(task_id, ["in_progress"], "task.progressed", { progress, message });
    }
    case "block_task":
      return move(command.task_id, ["in_progress"], "task.blocked", { reason: command.reason });
    case "unblock_task":
      return move(command.task_id, ["blocked"], "task.unblocked", {});
    case "complete_task":
      return move(command.task_id, ["in_progress"], "task.completed", { result: command.result });
    case "fail_task": {
      const { task_id, error, retryable } = command;
      return move(task_id, ["in_progress"], "task.failed", { error, retryable });
    }
    case "request_approval": {
      const { request_id: requirement_id, key, description, options = null } = command;
      if (state.approvals.has(requirement_id)) throw refusal(`The approval request ${requirement_id} exists already.`);
      return [draft("requirement.created", { requirement_id, key, description, options })];
    }
    case "resolve_approval": {
      const { request_id: requirement_id, approved, option = null, comment = null } = command;
      const request = state.approvals.get(requirement_id);
      if (request?.state !== "pending") {
        throw refusal(`The approval request ${requirement_id} is ${request?.state ?? "unknown"}, not pending.`);
      }
      if (option !== null && request.options && !request.options.includes(option)) {
        throw new InputError("unknown_option", `"${option}" is not an option. ${suggest(option, request.options)}`);
      }
      const type = approved ? "requirement.approved" : "requirement.rejected";
      return [draft(type, { requirement_id, selected_option: option, comment }, [request.created])];
    }
    case "record":
      if (/^(?:run|task|requirement)\.|^system\.emergency_stop$/.test(command.event)) {
        throw refusal(`"${command.event}" changes a state, so it has a command of its own.`);
      }
      return [draft(command.event, command.payload, root, command.task_id)];
  }
}

export function mayRetry(task: Task): boolean {
  return task.retryable === true && task.retries < MAX_RETRIES;
}

export class OpenWorkError extends InputError {
  constructor(
    readonly incomplete_task_ids: readonly string[],
    readonly pending_requirement_ids: readonly string[],
  ) {
    const open = listSome([...incomplete_task_ids, ...pending_requirement_ids], 10);
    super("open_work", `The run still has open tasks or approval requests: ${open}. Finish them, or force it.`);
  }
}

/** Fails each open task and rejects each pending request, as `system`. */
function closeOpenWork(state: RunState, reason: string, newId: () => string) {
  const tasks = [...state.tasks.values()].filter(isOpen);
  const requests = [...state.approvals.values()].filter((request) => request.state === "pending");
  const closing = (type: string, payload: Payload, parent: string, task_id?: string) => ({
    id: newId(),
    type,
    actor: "system",
    payload,
    parents: [parent],
    task_id,
  });
  const [taskIds, requestIds] = [tasks.map((task) => task.id), requests.map((request) => request.id)];
  return {
    tasks: taskIds,
    requests: requestIds,
    drafts: [
      ...tasks.map((task) => closing("task.failed", { error: reason, retryable: false }, task.created, task.id)),
      ...requests.map(({ id, created }) =>
        closing("requirement.rejected", { requirement_id: id, selected_option: null, comment: reason }, created),
      ),
    ],
    payload: {
      ...(tasks.length > 0 && { cancelled_task_ids: taskIds }),
      ...(requests.length > 0 && { cancelled_requirement_ids: requestIds }),
    },
  };
}

function taskIn(state: RunState, id: string, allowed: readonly TaskState[]): Task {
  const task = state.tasks.get(id);
  if (!task) throw new InputError("unknown_task", `The run has no task ${id}.`);
  if (allowed.includes(task.state)) return task;
  throw refusal(`The task "${task.title}" is ${task.state}, and this needs it to be ${allowed.join(" or ")}.`);
}

function refusal(message: string): InputError {
  return new InputError("illegal_transition", message);
}
