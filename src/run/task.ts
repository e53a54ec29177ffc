import { newId } from "../log/ids.js";
import type { Cause } from "../model/recorder.js";
import { sha256 } from "../text/strings.js";
import { MAX_RETRIES, mayRetry } from "./decide.js";
import type { Run } from "./run.js";
import { isOpen, type Task } from "./state.js";

export interface TaskSpec {
  /** Finds the task again when the run is resumed. */
  readonly key: string;
  readonly title: string;
  /** Who hands it out, and who does it. */
  readonly from: string;
  readonly to: string;
  /** A digest of what the work is given. */
  readonly input: unknown;
  readonly description?: string;
  /** What brought it about, if not the run's goal. */
  readonly parents?: readonly string[];
}

type Outcome =
  | { readonly state: "completed"; readonly result: unknown }
  | { readonly state: "failed" | "blocked"; readonly error: string };

export interface OpenTask {
  /** For the steps of this task. */
  readonly cause: Required<Cause>;
  /** The id of its first `task.created`. */
  readonly created: string;
  readonly retries: number;
  /** Set if it has failed too often to be tried again. */
  readonly refusal: string | undefined;
  /** Gives the id of the event that closed it. */
  close(outcome: Outcome, causes?: readonly string[]): Promise<string>;
}

/** Creates and assigns a task, or on resume takes up the one with this key from whatever state it was left in. */
export function openTask(run: Run, spec: TaskSpec): Promise<OpenTask> {
  const earlier = run.state.taskByKey.get(spec.key);
  const isStale = earlier && !isOpen(earlier) && earlier.input !== hashOf(spec);
  return takeUp(run, spec, isStale ? undefined : earlier);
}

function hashOf({ input }: TaskSpec): string {
  return sha256(JSON.stringify(input));
}

async function takeUp(run: Run, spec: TaskSpec, known: Task | undefined): Promise<OpenTask> {
  const { key, title, from, to, description, parents } = spec;
  const input_hash = hashOf(spec);
  const task_id = known?.id ?? newId();

  const needsCreating = !known || (known.state === "failed" && mayRetry(known));
  // Sent together, so that they share one write.
  await Promise.all([
    needsCreating &&
      run.send({
        type: "create_task",
        task_id,
        title,
        description,
        details: { key, input_hash },
        actor: from,
        parents,
      }),
    (needsCreating || known.state === "pending") &&
      run.send({ type: "assign_task", task_id, assignee: to, actor: from }),
    known?.state === "blocked" && run.send({ type: "unblock_task", task_id, actor: from }),
  ]);

  const task = run.state.tasks.get(task_id);
  if (!task) throw new Error(`The task ${key} was logged but is not in the state.`);
  return {
    cause: { actor: to, task_id, parents: [task.created] },
    created: task.created,
    retries: task.retries,
    refusal:
      task.state === "failed" ? `${task.error}; given up after ${MAX_RETRIES} retries (Start a new run)` : undefined,
    async close(outcome, causes = []) {
      // Done again because something beyond its input changed, such as a prompt, and this time it went wrong.
      if (task.state === "completed" && outcome.state !== "completed") {
        return (await takeUp(run, spec, undefined)).close(outcome, causes);
      }
      if (task.state !== "in_progress") return task.changed;
      const base = { task_id, actor: to, parents: [...new Set([task.created, ...causes])] };
      const event = await run.send(
        outcome.state === "completed"
          ? { type: "complete_task", result: outcome.result, ...base }
          : outcome.state === "blocked"
            ? { type: "block_task", reason: outcome.error, ...base }
            : { type: "fail_task", error: outcome.error, retryable: true, ...base },
      );
      return event.id;
    },
  };
}
