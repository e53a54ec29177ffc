import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { Fault } from "../../../errors.js";
import { holderOf } from "../../../log/lock.js";
import { CLIENT } from "../../../run/inspect.js";
import { driverLock, Run } from "../../../run/run.js";
import { text } from "../../../run/state.js";
import type { Work } from "../../../run/work.js";
import { type Invocation, openWork } from "../../../swarm/project.js";
import type { RunSummary } from "../../run-views.js";
import { type Digest, digestOf } from "./digest.js";
import { Recent } from "./recent.js";
import { RunIndex } from "./run-index.js";

const MAX_OPEN = 128;
/** The coarsest clock that a file system stamps its files with. */
export const MTIME_GRAIN_MS = 2000;

/** A summary as the log alone gives it, with the size of the log at that time. */
interface Entry {
  readonly size: number;
  readonly isClients: boolean;
  readonly summary: RunSummary;
  readonly digest: Digest;
}

/** A run's summary, and what else a view of many runs needs of it. */
export type Card = RunSummary & Digest;

export function hasEnded({ state }: RunSummary): boolean {
  return state === "completed" || state === "failed" || state === "aborted";
}

const shelves = new Recent<Shelf>(8);

export function shelfOf(invocation: Invocation): Shelf {
  const key = JSON.stringify([invocation.root, invocation.work]);
  const shelf = shelves.get(key, () => new Shelf(openWork(invocation)));
  // Opening a work folder looks through all of it for links. After that, only the way to the runs is looked at again.
  const isOdd = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  if (isOdd(shelf.work.folder) || isOdd(shelf.work.path("runs"))) openWork(invocation);
  return shelf;
}

/**
 * What a long-lived process keeps at hand of a work folder's runs, so that a request costs the same however many runs
 * and events there are. Everything is checked against the disk before it is used, as other processes write there too.
 */
export class Shelf {
  readonly #writers = new Recent<Run>(MAX_OPEN);
  readonly #indexes = new Recent<RunIndex>(MAX_OPEN);
  readonly #entries = new Map<string, Entry>();
  #listing: { stamp: number | undefined; names: readonly string[] } | undefined;

  constructor(readonly work: Work) {}

  /** As `Work.findRun`, but a whole id is found without listing the others. */
  find(name: string): string {
    const folder = this.work.path("runs", name);
    const isWhole =
      /^[0-9A-Z]{26}$/.test(name) &&
      lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() &&
      existsSync(this.work.path("runs", name, "events.jsonl"));
    return isWhole ? name : this.work.findRun(name);
  }

  writer(id: string, warn: Invocation["warn"]): Run {
    this.work.runLog(id);
    return this.#writers.get(id, () => new Run(this.work, id, warn));
  }

  dropWriter(id: string): void {
    this.#writers.delete(id);
  }

  index(id: string): RunIndex {
    const path = this.work.runLog(id);
    const index = this.#indexes.get(id, () => new RunIndex(path));
    if (index.catchUp()) return index;
    this.#indexes.delete(id);
    return this.index(id);
  }

  /** The folders in `runs/`, oldest first: the very same list for as long as that folder is untouched. */
  names(): readonly string[] {
    const now = Date.now();
    const stamp = statSync(this.work.path("runs"), { throwIfNoEntry: false })?.mtimeMs;
    if (stamp === undefined) return [];
    if (this.#listing?.stamp === stamp) return this.#listing.names;
    const entries = readdirSync(this.work.path("runs"), { withFileTypes: true });
    const names = entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
    // A folder that changed a moment ago may change again under the same stamp.
    this.#listing = { stamp: now - stamp > MTIME_GRAIN_MS ? stamp : undefined, names };
    if (this.#entries.size > names.length) {
      const present = new Set(names);
      for (const id of this.#entries.keys()) if (!present.has(id)) this.#entries.delete(id);
    }
    return names;
  }

  /** Oldest first. A run that cannot be read is passed over with a warning. */
  async summaries(warn: Invocation["warn"]): Promise<RunSummary[]> {
    const summaries: RunSummary[] = [];
    let unread = 0;
    for (const id of this.names()) {
      // The first listing reads every log, and must not hold up other requests meanwhile.
      if (!this.#entries.has(id) && ++unread % 20 === 0) await breathe();
      try {
        const summary = this.summary(id);
        if (summary.event_count > 0) summaries.push(summary);
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        warn(`Run ${id}: ${error.message}`);
      }
    }
    return summaries;
  }

  summary(id: string): RunSummary {
    const known = this.#entries.get(id);
    if (known && hasEnded(known.summary)) return known.summary;
    // Asked first: a driver that ends meanwhile has logged how.
    const isDriven = !known?.isClients && holderOf(driverLock(this.work, id)) !== undefined;
    const size = statSync(this.work.path("runs", id, "events.jsonl"), { throwIfNoEntry: false })?.size ?? 0;
    const entry = known?.size === size ? known : entryOf(id, size, this.index(id));
    this.#entries.set(id, entry);
    return isDriven && !hasEnded(entry.summary) ? { ...entry.summary, state: "running" } : entry.summary;
  }

  card(id: string): Card {
    const summary = this.summary(id);
    return { ...summary, ...(this.#entries.get(id)?.digest ?? digestOf(this.index(id))) };
  }

  /** Newest first. */
  async cards(warn: Invocation["warn"]): Promise<Card[]> {
    const summaries = await this.summaries(warn);
    return summaries.reverse().flatMap((summary) => {
      const entry = this.#entries.get(summary.run_id);
      return entry ? { ...summary, ...entry.digest } : [];
    });
  }

  isClients(id: string): boolean {
    return this.#entries.get(id)?.isClients ?? false;
  }
}

function entryOf(id: string, size: number, index: RunIndex): Entry {
  const { state, lastHeartbeat } = index;
  const { status, started, pause, events } = state;
  const isClients = started?.payload.driver === CLIENT;
  const undriven = isClients ? "running" : (pause?.reason ?? "interrupted");
  const summary: RunSummary = {
    run_id: id,
    goal: text(started?.payload.goal) ?? "",
    state: status === "new" || status === "running" ? undriven : status,
    started_at: started?.timestamp ?? "",
    event_count: events,
    last_heartbeat: lastHeartbeat,
  };
  return { size, isClients, summary, digest: digestOf(index) };
}
