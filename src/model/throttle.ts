import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";

/**
 * The one queue of a run. Only model calls go in it: a supervisor that waited here for its subordinates would deadlock.
 * A 429 pauses everyone and halves the pace, and each success wins a little of it back.
 */
export class Throttle {
  readonly #queue: PQueue;
  #pausedUntil = 0;
  #pace: number;
  /** How many calls have been answered. */
  successes = 0;

  constructor(
    private concurrency: number,
    private readonly signal: AbortSignal,
  ) {
    this.#queue = new PQueue({ concurrency });
    this.#pace = concurrency;
  }

  run<T>(call: () => Promise<T>): Promise<T> {
    return this.#queue.add(call);
  }

  /** Resolves when no pause is in force. */
  async clear(): Promise<void> {
    while (performance.now() < this.#pausedUntil) {
      await sleep(this.#pausedUntil - performance.now() + 1, undefined, { signal: this.signal });
    }
    this.signal.throwIfAborted();
  }

  slowDown(pauseMs: number): void {
    // The 429s of one burst are one signal. What was too much is the load, which may be far below the limit.
    if (performance.now() >= this.#pausedUntil) this.#setPace(Math.min(this.#pace, this.#queue.pending) / 2);
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + pauseMs);
  }

  /** Changes the limit. A pace that a 429 has lowered still has to win its way back. */
  resize(concurrency: number): void {
    const pace = this.#pace < this.concurrency ? this.#pace : concurrency;
    this.concurrency = concurrency;
    this.#setPace(pace);
  }

  speedUp(): void {
    this.successes++;
    if (this.#pace < this.concurrency) this.#setPace(this.#pace + 0.5);
  }

  #setPace(pace: number): void {
    this.#pace = Math.min(this.concurrency, Math.max(1, pace));
    this.#queue.concurrency = Math.floor(this.#pace);
  }
}
