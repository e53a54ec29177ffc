import { Fault, type Warn } from "../errors.js";
import type { LogEvent } from "../log/event.js";
import { holderOf } from "../log/lock.js";
import { lastEvents, readEvents } from "../log/read.js";
import { driverLock } from "./run.js";
import { type Pause, type RunState, runFold } from "./state.js";
import type { Work } from "./work.js";

/** The `driver` of a run that a client does itself, and only reports. It holds no lock. */
export const CLIENT = "client";

export interface Inspected {
  readonly id: string;
  readonly state: RunState;
  /** A run that has not ended is `running` only while its driver lives. */
  readonly standing: Exclude<RunState["status"], "new"> | Pause;
}

/** How a run began and how it stands, without its tasks, requests or spend. */
export interface Outline extends Omit<Inspected, "state"> {
  readonly state: Pick<RunState, "status" | "started" | "result">;
}

/** A result, and an end that names 30,000 tasks. */
const TAIL_BYTES = [64 * 1024, 1024 * 1024];

/** Looks at a run without checking its chain or loading its large payloads, so that even a damaged one can be listed. */
export function inspectRun(work: Work, id: string, warn: Warn): Inspected {
  return inspect(work, id, warn, readEvents);
}

function inspect(work: Work, id: string, warn: Warn, read: (log: string, warn: Warn) => Iterable<LogEvent>): Inspected {
  // Asked first: a driver that ends meanwhile has logged how.
  const isDriven = holderOf(driverLock(work, id)) !== undefined;
  const state = runFold.initial();
  try {
    for (const event of read(work.runLog(id), warn)) runFold.evolve(state, event);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    warn(`Run ${id}: ${error.message}`);
  }
  const { status, pause } = state;
  const isOpen = status === "running" || status === "new";
  return {
    id,
    state,
    standing: isOpen
      ? isDriven || state.started?.payload.driver === CLIENT
        ? "running"
        : (pause?.reason ?? "interrupted")
      : status,
  };
}

export function inspectRuns(work: Work, warn: Warn): Inspected[] {
  return work.runIds().map((id) => inspectRun(work, id, warn));
}

export function outlineRuns(work: Work, warn: Warn): Outline[] {
  return work.runIds().map((id) => inspect(work, id, warn, bothEnds));
}

/** Nothing between a run's start and its last result bears on how it stands. A run without one is read whole. */
function bothEnds(log: string, warn: Warn): Iterable<LogEvent> {
  for (const bytes of TAIL_BYTES) {
    const tail = lastEvents(log, bytes);
    if (!tail?.some(({ type }) => type === "result.recorded")) continue;
    const [first] = readEvents(log, warn);
    if (first?.type === "run.started") return [first, ...tail];
  }
  return readEvents(log, warn);
}
