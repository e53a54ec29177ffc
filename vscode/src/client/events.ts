import type { LogEvent } from "../../../src/log/event.js";
import type { RunSummary } from "../../../src/ops/run-views.js";
import type { Daemon } from "./daemon.js";

export const PAGE = 100;
/** A read that is longer than this began too early. */
const MAX_READ = 4 * PAGE;

type Source = Pick<Daemon, "events">;

/** A run's events from `since` to its end, oldest first, read only as far as they are asked for. */
export async function* eventsFrom(daemon: Source, run: string, since?: string, { raw = true, limit = MAX_READ } = {}) {
  for (let from = since; ; ) {
    const page = await daemon.events(run, { since: from, limit, raw });
    yield* page;
    from = page.at(-1)?.id;
    if (from === undefined) return;
  }
}

/** With its large fields filled in. */
export async function wholeEvent(daemon: Source, run: string, { id, timestamp }: Pick<LogEvent, "id" | "timestamp">) {
  for await (const event of eventsFrom(daemon, run, timestamp, { raw: false, limit: 20 })) {
    if (event.id === id) return event;
  }
  return undefined;
}

/** The newest events of one run. It costs what it shows, not what the log holds. One call at a time. */
export class EventWindow {
  /** Oldest first. */
  events: readonly LogEvent[] = [];

  constructor(private readonly daemon: Source) {}

  /** Brings it up to date, and to `size` events if the run has so many. */
  async fill(run: RunSummary, size: number): Promise<void> {
    const newest = this.events.at(-1);
    const added = newest && (await this.#read(run, newest.id, undefined, MAX_READ));
    let events = added ? [...this.events, ...added] : await this.#before(run, undefined);
    while (events.length < Math.min(size, run.event_count)) {
      const older = await this.#before(run, events[0]);
      if (older.length === 0) break;
      events = [...older, ...events];
    }
    this.events = events.slice(-size);
  }

  /** A page or more that ends before `end`, or with the log. The API reads only forward, so its start is found by time. */
  async #before(run: RunSummary, end: LogEvent | undefined): Promise<LogEvent[]> {
    const whole = run.event_count <= MAX_READ && (await this.#read(run, undefined, end, MAX_READ));
    if (whole) return whole;
    let early = Date.parse(run.started_at);
    let late = (end ? Date.parse(end.timestamp) : Date.now()) + 1;
    while (late - early > 1) {
      const middle = Math.floor((early + late) / 2);
      const events = await this.#read(run, new Date(middle).toISOString(), end, MAX_READ);
      if (events && events.length >= PAGE) return events;
      if (events) late = middle;
      else early = middle;
    }
    // The log's first page, or a burst within one millisecond.
    const since = Number.isNaN(early) ? undefined : new Date(early).toISOString();
    return (await this.#read(run, since, end, Number.POSITIVE_INFINITY)) ?? [];
  }

  /** Gives up past `most` events. */
  async #read({ run_id }: RunSummary, since: string | undefined, end: LogEvent | undefined, most: number) {
    const events: LogEvent[] = [];
    for await (const event of eventsFrom(this.daemon, run_id, since, { limit: MAX_READ + 1 })) {
      if (event.id === end?.id) break;
      if (events.push(event) > most) return undefined;
    }
    return events;
  }
}
