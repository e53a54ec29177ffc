import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Warn } from "../errors.js";
import type { Draft, LogEvent } from "../log/event.js";
import { Journal } from "../log/journal.js";
import { snapshotOf, type TeamState, teamFold } from "./state.js";

const SEGMENT_EVENTS = 2000;

type Decide = (state: TeamState) => readonly Draft[];

export function segmentPath(folder: string, segment: number): string {
  return join(folder, `${String(segment).padStart(6, "0")}.jsonl`);
}

/** The number of the last segment, or 0 if there is none. */
export function lastSegment(folder: string): number {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.reduce((last, name) => Math.max(last, Number(/^(\d{6,})\.jsonl(?:\.head)?$/.exec(name)?.[1] ?? 0)), 0);
}

/**
 * The team's log: a row of hash-chained segments, each of which opens with the state so far and the hash that closed
 * the one before. Only the last is read, so a year of it opens as fast as a day.
 */
export class SegmentedLog {
  #segment: number;
  #latest: Promise<unknown> = Promise.resolve();
  #journal: Journal<TeamState>;
  /** The state of the segment before, while this one has yet to open. */
  #before: TeamState | undefined;

  constructor(
    private readonly folder: string,
    private readonly warn: Warn,
    private readonly segmentEvents = SEGMENT_EVENTS,
  ) {
    this.#segment = Math.max(1, lastSegment(folder));
    this.#journal = this.#open(this.#segment);
    // Its maker died before the first event.
    if (this.#journal.state.events === 0 && this.#segment > 1) this.#before = this.#open(this.#segment - 1).state;
  }

  /** With what other processes have added. */
  get state(): TeamState {
    while (this.#journal.refresh().closed) this.#advance(this.#journal);
    return this.#journal.state.events > 0 ? this.#journal.state : (this.#before ?? this.#journal.state);
  }

  /** As `Journal.commit`, in whichever segment is open. One at a time, so that none overtakes another at a segment's end. */
  commit(decide: Decide): Promise<LogEvent[]> {
    const commit = this.#latest.then(() => this.#commit(decide));
    this.#latest = commit.catch(() => {});
    return commit;
  }

  async #commit(decide: Decide): Promise<LogEvent[]> {
    for (;;) {
      const [journal, segment, before] = [this.#journal, this.#segment, this.#before];
      let isDecided = false;
      const events = await journal.commit((state) => {
        if (state.closed) return [];
        if (state.events === 0) {
          const payload = { previous: before?.closed ?? null, ...snapshotOf(before ?? state, segment, Date.now()) };
          return [{ type: "team.segment_opened", actor: "system", payload }];
        }
        if (state.events >= this.segmentEvents) return [{ type: "team.segment_closed", actor: "system", payload: {} }];
        isDecided = true;
        return decide(state);
      });
      if (isDecided) return events;
      if (journal.state.closed) this.#advance(journal);
    }
  }

  #advance(closed: Journal<TeamState>): void {
    if (closed !== this.#journal) return;
    this.#before = closed.state;
    this.#journal = this.#open(++this.#segment);
  }

  #open(segment: number): Journal<TeamState> {
    return new Journal(segmentPath(this.folder, segment), teamFold, { warn: this.warn });
  }
}
