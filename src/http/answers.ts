/** What the routes of runs, tasks and approvals share. */
import * as z from "zod";
import type { LogEvent } from "../log/event.js";
import type { Context } from "../ops/operation.js";
import type { RunCommand } from "../ops/run-commands.js";
import { RequestView, TaskView } from "../ops/run-views.js";
import { operations } from "../ops/table.js";

const Task = TaskView.extend({ id: z.string() });
export const Request = RequestView.extend({ id: z.string() });
export const Tasks = z.array(Task);

/** The answer to a write: what happened, and the event that says so. */
export function Receipt<const Status extends string, Shape extends z.ZodRawShape>(statuses: Status[], shape: Shape) {
  const status = z.literal(statuses);
  return z.object({ status, run_id: z.string(), event_id: z.string(), timestamp: z.string(), ...shape });
}

export function receipt<const Status extends string>(status: Status, { id, run_id, timestamp }: LogEvent) {
  return { status, run_id: run_id ?? "", event_id: id, timestamp };
}

export const send = (context: Context, run: string, command: RunCommand) =>
  operations.commandRun.call(context, { run, command });

/** Answers are read back from the event, so they show what was kept: with any secret masked. */
export function told<Shape extends z.ZodRawShape>(shape: Shape, { payload }: LogEvent) {
  return z.object(shape).parse(payload);
}

export async function detailOf(context: Context, run: string) {
  const { tasks, requirements, ...summary } = await operations.runDetail.call(context, { run });
  return {
    summary,
    tasks: tasks.map((task) => ({ id: task.task_id, ...task })),
    requests: requirements.map((request) => ({ id: request.requirement_id, ...request })),
  };
}
