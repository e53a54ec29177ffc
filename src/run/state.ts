import type { LogEvent } from "../log/event.js";
import type { Fold } from "../log/journal.js";
import { evolveLedger, type Ledger, newLedger } from "./ledger.js";

export type TaskState = "pending" | "in_progress" | "blocked" | "completed" | "failed";

export interface Task {
  readonly id: string;
  readonly title: string;
  /** The id of its first `task.created`. */
  readonly created: string;
  /** What the work was given. A finished task whose input has changed is followed by a new one. */
  readonly input: string;
  readonly retries: number;
  state: TaskState;
  assignee?: string;
  retryable?: boolean;
  error?: string;
  /** The id of the event that last changed its state. */
  changed: string;
}

/** A question put to a person. The user's own goal is no approval request: it is the run's `goal`. */
export interface ApprovalRequest {
  readonly id: string;
  readonly key: string;
  readonly description: string;
  readonly options: readonly string[] | null;
  readonly created: string;
  state: "pending" | "approved" | "rejected";
  decision?: {
    readonly event: string;
    readonly actor: string;
    readonly selected_option: string | null;
    readonly comment: string | null;
  };
}

/** Why nobody drives a run that has not ended. */
export type Pause = "blocked" | "waiting" | "interrupted";

export interface RunState {
  status: "new" | "running" | "completed" | "failed" | "aborted";
  started?: LogEvent;
  last?: LogEvent;
  events: number;
  pause?: { readonly reason: Pause; readonly message: string };
  /** Why it failed or was aborted. */
  ending?: string;
  /** The payload of the last `run.resumed`. */
  resumed?: LogEvent["payload"];
  /** The last `result.recorded`. */
  result?: LogEvent;
  readonly tasks: Map<string, Task>;
  readonly taskByKey: Map<string, Task>;
  readonly approvals: Map<string, ApprovalRequest>;
  /** By `stepId`. */
  readonly steps: Map<string, { readonly output: unknown; readonly event: string }>;
  readonly ledger: Ledger;
}

export function stepId(key: unknown, inputHash: unknown): string {
  return `${inputHash} ${key}`;
}

export function isOpen(task: Task): boolean {
  return task.state !== "completed" && task.state !== "failed";
}

const TASK_STATES = new Map<string, TaskState>([
  ["task.assigned", "in_progress"],
  ["task.unblocked", "in_progress"],
  ["task.blocked", "blocked"],
  ["task.completed", "completed"],
  ["task.failed", "failed"],
]);

const ENDINGS = new Map<string, RunState["status"]>([
  ["run.completed", "completed"],
  ["run.failed", "failed"],
  ["run.aborted", "aborted"],
  ["system.emergency_stop", "aborted"],
]);

/** Reading is lenient: the rules are enforced by `decide`, and an event that breaks them here is taken as it comes. */
export const runFold: Fold<RunState> = {
  initial: () => ({
    status: "new",
    events: 0,
    tasks: new Map(),
    taskByKey: new Map(),
    approvals: new Map(),
    steps: new Map(),
    ledger: newLedger(),
  }),

  evolve(state, event) {
    const { type, payload } = event;
    state.events++;
    state.last = event;
    if (type.startsWith("task.")) evolveTask(state, event);
    else if (type.startsWith("requirement.")) evolveApproval(state, event);
    else if (type.startsWith("llm.")) evolveLedger(state.ledger, event);
    else evolveRun(state, event);
    if (typeof payload.step_hash === "string") {
      state.steps.set(stepId(payload.key, payload.step_hash), { output: payload.output, event: event.id });
    }
    return state;
  },
};

function evolveRun(state: RunState, event: LogEvent): void {
  const { type, payload } = event;
  const ending = ENDINGS.get(type);
  if (ending) {
    state.status = ending;
    state.ending = text(payload.reason ?? payload.error);
    state.pause = undefined;
  } else if (type === "run.started") {
    state.status = "running";
    state.started = event;
  } else if (type === "run.paused") {
    const reason = payload.reason === "blocked" || payload.reason === "waiting" ? payload.reason : "interrupted";
    state.pause = { reason, message: text(payload.message) ?? "" };
  } else if (type === "run.resumed") {
    state.pause = undefined;
    state.resumed = payload;
  } else if (type === "result.recorded") state.result = event;
}

function evolveTask(state: RunState, { id, type, task_id, payload }: LogEvent): void {
  const known = state.tasks.get(task_id ?? "");
  if (type === "task.created" && task_id) {
    const task: Task = {
      id: task_id,
      title: text(payload.title) ?? "",
      created: known?.created ?? id,
      input: text(payload.input_hash) ?? "",
      retries: known ? known.retries + 1 : 0,
      state: "pending",
      changed: id,
    };
    state.tasks.set(task_id, task);
    if (typeof payload.key === "string") state.taskByKey.set(payload.key, task);
    return;
  }
  const next = TASK_STATES.get(type);
  if (!known || !next) return;
  known.state = next;
  known.changed = id;
  known.assignee = text(payload.assignee) ?? known.assignee;
  known.error = text(payload.error ?? payload.reason);
  known.retryable = payload.retryable !== false;
}

// The event types keep HiveForge's word "requirement", so that either program can read the other's logs.
function evolveApproval(state: RunState, { id, type, actor, payload }: LogEvent): void {
  const requestId = text(payload.requirement_id) ?? "";
  const known = state.approvals.get(requestId);
  if (type === "requirement.created") {
    state.approvals.set(requestId, {
      id: requestId,
      key: text(payload.key) ?? "",
      description: text(payload.description) ?? "",
      options: Array.isArray(payload.options)
        ? payload.options.map((option) => text(option) ?? JSON.stringify(option))
        : null,
      created: id,
      state: "pending",
    });
  } else if (known && (type === "requirement.approved" || type === "requirement.rejected")) {
    known.state = type === "requirement.approved" ? "approved" : "rejected";
    known.decision = {
      event: id,
      actor,
      selected_option: text(payload.selected_option) ?? null,
      comment: text(payload.comment) ?? null,
    };
    if (state.pause?.reason === "waiting" && ![...state.approvals.values()].some((it) => it.state === "pending")) {
      state.pause = { reason: "waiting", message: "Every request is decided." };
    }
  }
}

export function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
