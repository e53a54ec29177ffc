import { statSync } from "node:fs";
import { withLargeFields } from "../../../log/blobs.js";
import { parseEvent } from "../../../log/chain.js";
import type { LogEvent } from "../../../log/event.js";
import { CausalGraph } from "../../../log/lineage.js";
import { readLines } from "../../../log/lines.js";
import { runFold } from "../../../run/state.js";
import { Stints } from "./stints.js";

/** A page of events ends early past this many characters, so that no request holds a whole log. */
const MAX_PAGE = 4_000_000;

/** With its large fields in place. If one is lost, the reference stays, and `verify` says so. */
export function whole(path: string, event: LogEvent): LogEvent {
  try {
    return withLargeFields(path, event);
  } catch {
    return event;
  }
}

/** A run's state, and where each of its events lies. It reads only what is new, and as leniently as `inspectRun`. */
export class RunIndex {
  readonly state = runFold.initial();
  readonly graph = new CausalGraph();
  /** Each event's place in the log, counted from 0. */
  readonly places = new Map<string, number>();
  readonly times: number[] = [];
  readonly progress = new Map<string, number>();
  /** Who made each approval request. */
  readonly askers = new Map<string, string>();
  /** The event of each finding, by its id. `null` if a resumed run has given that id twice. */
  readonly findings = new Map<unknown, string | null>();
  readonly stints = new Stints();
  lastHeartbeat: string | null = null;
  readonly #starts: number[] = [];
  #offset = 0;
  #seen: { size: number; ino: number } | undefined;

  constructor(readonly path: string) {}

  /** False if the log was cut or replaced, so that this index no longer fits it. */
  catchUp(): boolean {
    const { size, ino } = statSync(this.path, { throwIfNoEntry: false }) ?? { size: 0, ino: 0 };
    if (this.#seen && (ino !== this.#seen.ino || size < this.#offset)) return false;
    // A log saved as UTF-16 has no offsets, and is read whole or not at all.
    if (this.#offset < 0) return size === this.#seen?.size;
    this.#seen = { size, ino };
    for (const line of size > this.#offset ? readLines(this.path, this.#offset) : []) {
      const event = parseEvent(line.text);
      if (!event && !line.closed) break;
      if (event) this.#take(event);
      this.#offset = line.end;
    }
    return true;
  }

  page(from: number, limit: number, raw = false): LogEvent[] {
    const events: LogEvent[] = [];
    const wanted = Math.min(limit, this.#starts.length - from);
    if (wanted <= 0) return events;
    const start = this.#starts[from] ?? 0;
    let [skipped, size] = [start < 0 ? 0 : from, 0];
    for (const line of readLines(this.path, Math.max(0, start))) {
      const stored = parseEvent(line.text);
      if (!stored || skipped++ < from) continue;
      const event = raw ? stored : whole(this.path, stored);
      size += event === stored ? line.text.length : JSON.stringify(event).length;
      if (events.push(event) === wanted || size > MAX_PAGE) break;
    }
    return events;
  }

  #take(event: LogEvent): void {
    const { id, type, task_id, payload, timestamp } = event;
    this.places.set(id, this.#starts.push(this.#offset) - 1);
    this.times.push(Date.parse(timestamp));
    this.graph.add(event);
    this.stints.take(event, this.times.at(-1) ?? 0);
    runFold.evolve(this.state, /^requirement\.|^task\.failed$/.test(type) ? whole(this.path, event) : event);
    // Only a driver replays steps, and their outputs are most of a job's log.
    if (this.state.steps.size > 0) this.state.steps.clear();
    if (type === "requirement.created") this.askers.set(id, event.actor);
    if (type === "finding.recorded")
      this.findings.set(payload.finding_id, this.findings.has(payload.finding_id) ? null : id);
    if (type === "system.heartbeat") this.lastHeartbeat = timestamp;
    if (task_id && type === "task.created") this.progress.delete(task_id);
    if (task_id && type === "task.progressed") this.progress.set(task_id, Number(payload.progress) || 0);
  }
}
