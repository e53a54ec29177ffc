/** Runs that a client does itself and reports here, over HTTP or MCP. We keep the log and enforce the states. */
import { InputError } from "../../errors.js";
import { asStored, type LogEvent } from "../../log/event.js";
import { newId } from "../../log/ids.js";
import type { Command } from "../../run/decide.js";
import { CLIENT } from "../../run/inspect.js";
import type { RunState } from "../../run/state.js";
import { maskDeep } from "../../text/secrets.js";
import { clip } from "../../text/strings.js";
import type { Context } from "../operation.js";
import type { RunCommand } from "../run-commands.js";
import { abort } from "./runs.js";
import { hasEnded, type Shelf, shelfOf } from "./served/shelf.js";
import { watchClient } from "./served/silence.js";

export async function startRun(context: Context, input: { goal: string; metadata?: object; actor: string }) {
  const shelf = shelfOf(context);
  shelf.work.prepare();
  const { goal, metadata, actor } = loggable(input);
  const run_id = newId();
  const details = { metadata, driver: CLIENT };
  return { run_id, event: await send(context, shelf, run_id, { type: "start", goal, details, actor }) };
}

export async function commandRun(
  context: Context,
  input: { run: string; actor: string; command: RunCommand },
): Promise<{ event: LogEvent; aborted?: string[] }> {
  const shelf = shelfOf(context);
  const id = shelf.find(input.run);
  const { actor, command } = loggable(input);
  const summary = shelf.summary(id);
  if (hasEnded(summary)) throw ended(id, summary.state);
  // Anyone may stop one of our own jobs or answer its question, but only its driver moves its tasks.
  if (!shelf.isClients(id) && command.type !== "abort" && command.type !== "resolve_approval") {
    throw new InputError(
      "illegal_transition",
      `Run ${id} is a job of AnimaWorks' own. Start a run of yours to report work in.`,
    );
  }
  const event = await send(context, shelf, id, { ...completed(command), actor });
  if (command.type !== "abort" || command.scope !== "system") return { event };
  const others = await abort(context, { all: true, reason: command.reason, actor });
  return { event, aborted: [id, ...others.aborted].sort() };
}

/** Half an emoji in an id cannot be hashed, and would fail every report that is written along with it. */
function loggable<T>(input: T): T {
  return asStored(maskDeep(input));
}

async function send(context: Context, shelf: Shelf, id: string, command: Command): Promise<LogEvent> {
  const run = shelf.writer(id, context.warn);
  try {
    const event = await run.send(command);
    if (run.state.status === "running" && run.state.started?.payload.driver === CLIENT) watchClient(context, shelf, id);
    else shelf.dropWriter(id);
    return event;
  } catch (error) {
    if (error instanceof InputError) throw narrowed(error, id, run.state, command);
    // After a failed write a journal takes no more, so the next report opens the log again.
    shelf.dropWriter(id);
    throw error;
  }
}

/** The state machines have one word for every refusal. A client needs to know when the thing itself is gone. */
function narrowed(error: InputError, id: string, { status, approvals }: RunState, command: Command): InputError {
  if (error.code !== "illegal_transition") return error;
  if (status !== "running" && status !== "new") return ended(id, status);
  if (command.type !== "resolve_approval" || approvals.has(command.request_id)) return error;
  return new InputError(
    "unknown_request",
    `Run ${id} has no approval request ${clip(command.request_id, 80)}. Its status lists those that are pending.`,
  );
}

function ended(id: string, state: string): InputError {
  return new InputError("run_ended", `Run ${id} is ${state}, so it takes nothing more. Start a new run.`);
}

type Unsigned<C> = C extends unknown ? Omit<C, "actor"> : never;

function completed(command: RunCommand): Unsigned<Command> {
  switch (command.type) {
    case "create_task": {
      const { metadata, task_id = newId(), ...rest } = command;
      return { ...rest, task_id, details: { metadata } };
    }
    case "request_approval":
      return { ...command, request_id: newId() };
    case "heartbeat":
      return { type: "record", event: "system.heartbeat", payload: { message: command.message } };
    case "record_decision": {
      const { type: _type, parents, ...decision } = command;
      return { type: "record", event: "decision.recorded", payload: { decision_id: newId(), ...decision }, parents };
    }
    default:
      return command;
  }
}
