import type { LogEvent } from "../../../log/event.js";
import { text } from "../../../run/state.js";

/** An anima's unbroken work on one task. */
export interface Stint {
  readonly task: string;
  readonly anima: string;
  readonly start: number;
  end?: number;
  state: "working" | "completed" | "failed" | "blocked";
  /** The event that ended it, or else the one that began it. */
  event: string;
}

const ENDS = new Map<string, Stint["state"]>([
  ["task.completed", "completed"],
  ["task.failed", "failed"],
  ["task.blocked", "blocked"],
]);

/** Who worked when in a run. Its clock stands still in a pause, or a night's wait would leave the work no width. */
export class Stints {
  readonly all: Stint[] = [];
  readonly merges: { readonly anima: string; readonly at: number }[] = [];
  /** Who gave each task out, and to whom. */
  readonly handed = new Map<string, { readonly from: string; readonly to: string }>();
  /** The clock at the last event. */
  elapsed = 0;
  /** The most animas that have worked at one time. */
  peak = 0;
  /** How many tasks each busy anima has in hand. */
  readonly #loads = new Map<string, number>();
  readonly #open = new Map<string, Stint>();
  #lastTime: number | undefined;
  #isPaused = false;

  take({ id, type, actor, task_id, payload }: LogEvent, time: number): void {
    if (!this.#isPaused && type !== "run.resumed") this.elapsed = this.clockAt(time);
    if (time > (this.#lastTime ?? 0)) this.#lastTime = time;
    if (type === "run.paused" || type === "run.resumed") this.#isPaused = type === "run.paused";
    if (type === "reduce.merged" || type === "reduce.settled") this.merges.push({ anima: actor, at: this.elapsed });
    if (!task_id) return;

    if (type === "task.assigned") this.handed.set(task_id, { from: actor, to: text(payload.assignee) ?? actor });
    const [open, state, anima] = [this.#open.get(task_id), ENDS.get(type), this.handed.get(task_id)?.to];
    if (open && state) {
      Object.assign(open, { end: this.elapsed, state, event: id });
      this.#open.delete(task_id);
      this.#load(open.anima, -1);
    } else if (!open && anima !== undefined && (type === "task.assigned" || type === "task.unblocked")) {
      const stint: Stint = { task: task_id, anima, start: this.elapsed, state: "working", event: id };
      this.all.push(stint);
      this.#open.set(task_id, stint);
      this.#load(anima, 1);
    }
  }

  #load(anima: string, change: number): void {
    const load = (this.#loads.get(anima) ?? 0) + change;
    if (load > 0) this.#loads.set(anima, load);
    else this.#loads.delete(anima);
    this.peak = Math.max(this.peak, this.#loads.size);
  }

  /** What the clock shows at this time, if the run has gone on since its last event. */
  clockAt(time: number): number {
    return this.elapsed + (Math.max(0, time - (this.#lastTime ?? time)) || 0);
  }
}
