import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";

/** Turns under way for each call in flight, so that the next request is always ready. */
const TURNS_PER_CALL = 4;
const MIN_TURNS = 64;

/**
 * The one queue of a run. Only model calls go in it: a supervisor that waited here for its subordinates would deadlock.
 * A 429 pauses everyone and halves the pace, and each success wins a little of it back.
 */
export class Throttle {
  readonly #queue: PQueue;
  readonly #turns = new PQueue();
  #resting = 0;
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
    this.#fitTurns();
  }

  run<T>(call: () => Promise<T>): Promise<T> {
    return this.#queue.add(call);
  }

  /**
   * Begins a turn when the queue will soon have room for its calls. Begun all at once, a large swarm would hold every
   * prompt in memory, and make the first call only after the last was built. The turn must wait for no other turn.
   */
  admit<T>(turn: () => Promise<T>): Promise<T> {
    return this.#turns.add(turn);
  }

  /** Waits before a retry. Another turn may begin meanwhile, so a server that is down holds nobody else up. */
  async rest(ms: number): Promise<void> {
    this.#resting++;
    this.#fitTurns();
    try {
      await sleep(ms, undefined, { signal: this.signal });
    } finally {
      this.#resting--;
      this.#fitTurns();
    }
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
    this.#fitTurns();
  }

  speedUp(): void {
    this.successes++;
    if (this.#pace < this.concurrency) this.#setPace(this.#pace + 0.5);
  }

  #fitTurns(): void {
    this.#turns.concurrency = Math.max(MIN_TURNS, TURNS_PER_CALL * this.concurrency) + this.#resting;
  }

  #setPace(pace: number): void {
    this.#pace = Math.min(this.concurrency, Math.max(1, pace));
    this.#queue.concurrency = Math.floor(this.#pace);
  }
}
