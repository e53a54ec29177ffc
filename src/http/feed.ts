import { unescape as unescapeId } from "node:querystring";
import { Fault } from "../errors.js";
import type { LogEvent } from "../log/event.js";
import { lastSegment, segmentPath } from "../mail/segments.js";
import { whole } from "../ops/handlers/served/run-index.js";
import { hasEnded, type Shelf } from "../ops/handlers/served/shelf.js";
import { clip } from "../text/strings.js";
import { Refusal } from "./faults.js";
import { isBefore, type Place, Tail } from "./tail.js";

export interface Item {
  /** What a reader sends back to go on after this event. */
  readonly id: string;
  readonly event: LogEvent;
}

/** Events as a stream asks for them. Nothing is read until it does, so a slow reader's backlog stays on the disk. */
export interface Feed {
  /** Where the reader stands before its first event, if it could not know. */
  readonly start?: string;
  /** The next event, `quiet` if there is none for now, or `ended`. */
  next(): Item | "quiet" | "ended";
}

const idOf = ({ at, log, end }: Place) => `${at}:${encodeURIComponent(log)}:${end}`;

function placeOf(id: string | undefined): Place {
  if (id === undefined) return { at: Date.now(), log: "", end: 0 };
  if (id === "0") return { at: -1, log: "", end: 0 };
  const [, at, log, end] = /^(-1|\d{1,15}):([^:]{0,800}):(\d{1,15})$/.exec(id) ?? [];
  if (log !== undefined) return { at: Number(at), log: unescapeId(log), end: Number(end) };
  throw new Refusal(
    422,
    "invalid_request",
    `"${clip(id, 80)}" is not an id of this stream. Send the last "id:" that it gave, or 0 for every event.`,
  );
}

/** One run's events after the one named, or from its first. It ends with the run. */
export function runFeed(shelf: Shelf, id: string, from: number): Feed {
  let page: LogEvent[] = [];
  let place = from;
  return {
    next() {
      if (page.length === 0) {
        const index = shelf.index(id);
        page = index.page(place, 100);
        place += page.length;
        if (page.length === 0 && index.state.status !== "running") return "ended";
      }
      const event = page.shift();
      return event ? { id: encodeURIComponent(event.id), event } : "quiet";
    },
  };
}

/**
 * Every log of the work folder, merged by time. An event is held back until no log can still gain an earlier one, so
 * all readers see one order, and a place in it is enough to resume from, even in another process.
 */
export class WorkFeed implements Feed {
  readonly start: string;
  readonly #from: Place;
  #place: Place;
  readonly #tails = new Map<string, Tail>();
  /** Runs and segments that have been read to their end. */
  #finished = new Set<string>();
  #names: readonly string[] = [];
  #segments = 0;
  #lookedAt = 0;
  /** The tails that hold an event, earliest first. */
  #queue: Tail[] = [];
  /** No event older than this is still to come. */
  #horizon = 0;

  constructor(
    private readonly shelf: Shelf,
    after: string | undefined,
    /** Leaves large fields as references. */
    private readonly raw = false,
  ) {
    this.#from = this.#place = placeOf(after);
    this.start = idOf(this.#from);
    this.#follow("plan", shelf.work.planLog);
  }

  next(): Item | "quiet" {
    if (!this.#isDue() && (this.#queue.length > 0 || this.#hasChanged())) this.#look();
    const tail = this.#isDue() ? this.#queue.shift() : undefined;
    const first = tail?.held.shift();
    if (!tail || !first) return "quiet";
    if (tail.held.length === 0) tail.read();
    this.#enqueue(tail);
    const { event, ...place } = first;
    if (isBefore(this.#place, place)) this.#place = place;
    return { id: idOf(this.#place), event: this.raw ? event : whole(tail.path, event) };
  }

  #isDue(): boolean {
    return (this.#queue[0]?.held[0]?.at ?? Number.POSITIVE_INFINITY) < this.#horizon;
  }

  /** All that an idle stream does: one stat for each log that is still open. */
  #hasChanged(): boolean {
    const names = this.shelf.names();
    const isSame = names === this.#names || (names.length === 0 && this.#names.length === 0);
    if (!isSame || lastSegment(this.shelf.work.teamFolder) !== this.#segments) return true;
    return [...this.#tails.values()].some((tail) => tail.hasGrown);
  }

  #look(): void {
    const { work } = this.shelf;
    // Taken first: a log that the listing misses is made later, and so are its events.
    const now = Date.now();
    this.#names = this.shelf.names();
    this.#segments = lastSegment(work.teamFolder);
    const finished = new Set<string>();
    const present = new Set(["plan"]);
    const visit = (name: string, path: () => string, isClosed: () => boolean) => {
      if (this.#finished.has(name)) return void finished.add(name);
      const tail = this.#tails.get(name) ?? this.#follow(name, path());
      tail.isClosed ||= isClosed();
      tail.look(now);
      (tail.isClosed && tail.isDrained ? finished : present).add(name);
    };
    for (const id of this.#names) {
      try {
        visit(
          `runs/${id}`,
          () => work.runLog(id),
          () => hasEnded(this.shelf.summary(id)),
        );
      } catch (error) {
        // One run that cannot be read must not end the stream of the others.
        if (!(error instanceof Fault)) throw error;
        finished.add(`runs/${id}`);
      }
    }
    for (let n = 1; n <= this.#segments; n++) {
      const name = `team/${String(n).padStart(6, "0")}`;
      visit(
        name,
        () => segmentPath(work.teamFolder, n),
        () => n < this.#segments,
      );
    }
    this.#tails.get("plan")?.look(now);
    [this.#finished, this.#lookedAt, this.#horizon, this.#queue] = [finished, now, now, []];
    for (const tail of this.#tails.values()) {
      // A run that was removed still owes what was read of it.
      if (present.has(tail.name) || tail.held.length > 0) this.#enqueue(tail);
      else this.#tails.delete(tail.name);
    }
  }

  #follow(name: string, path: string): Tail {
    const tail = new Tail(name, path, this.#from, this.#lookedAt);
    this.#tails.set(name, tail);
    return tail;
  }

  #enqueue(tail: Tail): void {
    const first = tail.held[0];
    if (!first) {
      this.#horizon = Math.min(this.#horizon, tail.settled);
      return;
    }
    let [low, high] = [0, this.#queue.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(this.#queue[middle]?.held[0] ?? first, first)) low = middle + 1;
      else high = middle;
    }
    this.#queue.splice(low, 0, tail);
  }
}
