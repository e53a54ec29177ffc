import type { OutputOf } from "../../../src/ops/table.js";
import type { Daemon } from "./daemon.js";

/** The most that the daemon gives in one answer. */
const MAX_PAGE = 500;

export type EventLine = OutputOf<"runLog">["items"][number];

/** Newest first. It costs what it shows, not what the log holds. */
export async function newestEvents(daemon: Daemon, run: string, count: number): Promise<EventLine[]> {
  // By id, since a log that grows between two pages shifts events from one into the next.
  const lines = new Map<string, EventLine>();
  for (let offset = 0; offset < count; offset += MAX_PAGE) {
    const { items, total } = await daemon.op("runLog", { run, offset, limit: Math.min(MAX_PAGE, count - offset) });
    for (const line of items) lines.set(line.id, line);
    if (offset + MAX_PAGE >= total) break;
  }
  return [...lines.values()];
}

/** A run's events, oldest first, read only as far as they are asked for. */
export async function* eventsOf(daemon: Daemon, run: string, query: { since?: string; limit: number; raw?: boolean }) {
  for (let since = query.since; ; ) {
    const { events } = await daemon.op("runEvents", { run, ...query, since });
    yield* events;
    since = events.at(-1)?.id;
    if (since === undefined) return;
  }
}

/** With its large fields filled in. */
export async function wholeEvent(daemon: Daemon, run: string, { id, timestamp }: Pick<EventLine, "id" | "timestamp">) {
  for await (const event of eventsOf(daemon, run, { since: timestamp, limit: MAX_PAGE })) {
    if (event.id === id) return event;
  }
  return undefined;
}
