import { loadSettings } from "../../../config/settings.js";
import { Fault, messageOf } from "../../../errors.js";
import { Journal } from "../../../log/journal.js";
import { type RunState, runFold } from "../../../run/state.js";
import type { Context } from "../../operation.js";
import { hasEnded, type Shelf, shelfOf } from "./shelf.js";

const SILENCE = "system.silence_detected";
const DEFAULT_SECONDS = 60;

/** The runs whose timer is set, each with its latest caller. The timer finds any new report when it fires. */
const watched = new Map<string, Context>();

/** Logs one event when a client's run has gone quiet, and then lets go of it until the client reports again. */
export function watchClient(context: Context, shelf: Shelf, id: string, afterMs?: number): void {
  const key = shelf.work.path("runs", id);
  const isSet = watched.has(key);
  watched.set(key, context);
  if (isSet) return;
  const fire = () => {
    const latest = watched.get(key) ?? context;
    watched.delete(key);
    if (latest.signal?.aborted) return;
    check(latest, shelf, id).catch((error) => latest.warn(`Run ${id}: cannot log its silence. ${messageOf(error)}`));
  };
  setTimeout(fire, afterMs ?? secondsOf(context, shelf) * 1000).unref();
}

async function check(context: Context, shelf: Shelf, id: string): Promise<void> {
  const { state, path } = shelf.index(id);
  const { last, started } = state;
  if (state.status !== "running" || !last || !started || last.type === SILENCE) return;
  // Still watched, since the answer may come through another process.
  if (awaitsPerson(state)) return watchClient(context, shelf, id);
  const seconds = secondsOf(context, shelf);
  const left = Date.parse(last.timestamp) + seconds * 1000 - Date.now();
  if (left > 0) return watchClient(context, shelf, id, Math.min(left, seconds * 1000));
  const payload = { last_activity: last.timestamp, detected_at: new Date().toISOString(), threshold_seconds: seconds };
  // Decided under the log's lock, since another process may be watching the same run.
  const written = await new Journal(path, runFold, { runId: id, warn: context.warn }).commit((now) =>
    now.last?.id === last.id ? [{ type: SILENCE, actor: "system", payload, parents: [started.id] }] : [],
  );
  if (written.length === 0) watchClient(context, shelf, id);
}

/** Takes over the runs that clients had open when the last server stopped. */
export async function watchOpenClients(context: Context): Promise<void> {
  const shelf = shelfOf(context);
  for (const run of await shelf.summaries(context.warn)) {
    if (!hasEnded(run) && shelf.isClients(run.run_id)) watchClient(context, shelf, run.run_id);
  }
}

function awaitsPerson({ approvals }: RunState): boolean {
  return [...approvals.values()].some(({ state }) => state === "pending");
}

function secondsOf(context: Context, { work }: Shelf): number {
  try {
    return loadSettings(work.root, context, () => {}).silenceSeconds;
  } catch (error) {
    // A broken config must not keep a client from reporting.
    if (error instanceof Fault) return DEFAULT_SECONDS;
    throw error;
  }
}
