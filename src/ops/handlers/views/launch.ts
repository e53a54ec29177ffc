/** Starts a job and answers once it has begun, so that no job rests on a request that stays open. */
import { InputError, InterruptedError, messageOf, WaitingError } from "../../../errors.js";
import { newId } from "../../../log/ids.js";
import { type Driver, resumeJob, startJob } from "../../../swarm/drive.js";
import type { BudgetCaps, JobRequest } from "../../../swarm/request.js";
import type { Context } from "../../operation.js";
import { shelfOf } from "../served/shelf.js";
import { checkedText } from "../text.js";

interface Wanted {
  readonly command: "run" | "explore" | "review" | "organize" | "ask" | "chat";
  readonly text?: string;
  readonly to?: string;
}

export async function launch(context: Context, wanted: Wanted) {
  const [id, request] = [newId(), requestOf(wanted)];
  // A person who says the same thing again wants another reply.
  const options = { id, ...(request.command === "chat" && { cache: false }) };
  await begun(context, id, (driver) => startJob(driver, request, options));
  return { run_id: id };
}

function requestOf({ command, text = "", to }: Wanted): JobRequest {
  if (command === "run") return { command, goal: text.trim() ? checkedText(text) : undefined };
  if (command === "review") return { command, files: [] };
  if (command === "ask") return { command, text: checkedText(text), to };
  if (command !== "chat") return { command };
  if (to === undefined) throw new InputError("usage", 'Name the anima to chat with, in "to".');
  return { command, text: checkedText(text), to };
}

export async function relaunch(context: Context, { run, budget }: { run: string; budget?: BudgetCaps }) {
  const id = shelfOf(context).find(run);
  await begun(context, id, (driver) => resumeJob(driver, id, { budget }));
  return { run_id: id };
}

/** A fault before the first event is the caller's to hear. One after it is in the run's log. */
function begun(context: Context, id: string, job: (driver: Driver) => Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    let hasBegun = false;
    const watch = () => {
      hasBegun = true;
      resolve(undefined);
      return () => {};
    };
    const work = job({ ...context, watch });
    (context.track?.(work) ?? work).then(resolve, (error) => {
      if (!hasBegun) reject(error);
      else if (!(error instanceof InterruptedError || error instanceof WaitingError))
        context.warn(`Run ${id}: ${messageOf(error)}`);
    });
  });
}
