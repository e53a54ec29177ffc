import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate as breathe } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type Batch, batchesOf, claim, lowerBatch, type Text } from "./batch.js";
import type { Lowered } from "./lower-text.js";

type Results = (Lowered | undefined)[];

interface Task {
  readonly id: number;
  readonly batch: Batch;
  worker?: Worker;
  resolve(results: Results | Promise<Results>): void;
}

/** Beside this module in the bundle. Absent when the sources are run as they are. */
const WORKER = new URL("./parse-worker.js", import.meta.url);
/** A thread takes about as long to start and warm up as this many batches take to parse. */
const BATCHES_PER_THREAD = 16;
/** Each holds its own grammars in memory. */
const MAX_THREADS = 6;

/**
 * Lowers texts. When there are many, all are dealt to other threads at once, since this one may be busy with a rule
 * for seconds. Whenever it is free, it takes back what they have not begun, and what a failed thread has left.
 */
export class Pool {
  readonly #open = new Map<number, Task>();
  readonly #queue: Task[] = [];
  readonly #workers = new Set<Worker>();
  #most = existsSync(WORKER) ? Math.min(MAX_THREADS, availableParallelism() - 1) : 0;
  #serial = 0;
  #isWorking = false;

  async lower(texts: readonly Text[]): Promise<Results> {
    const results = batchesOf(texts).map(
      (batch) =>
        new Promise<Results>((resolve) => {
          const task = { id: this.#serial++, batch, resolve };
          this.#open.set(task.id, task);
          this.#queue.push(task);
        }),
    );
    this.#deal();
    void this.#work();
    return (await Promise.all(results)).flat();
  }

  #deal(): void {
    while (this.#workers.size < Math.min(this.#most, Math.floor(this.#open.size / BATCHES_PER_THREAD))) this.#start();
    const workers = [...this.#workers];
    if (workers.length === 0) return;
    for (const task of this.#queue.filter(({ worker }) => !worker)) {
      task.worker = workers[task.id % workers.length];
      task.worker?.postMessage({ id: task.id, batch: task.batch });
    }
  }

  /** From the far end, to meet the other threads in the middle. */
  async #work(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    while (this.#queue.length > 0) {
      // Lets rules go on, and an interrupt be heard.
      await breathe();
      const task = this.#queue.pop();
      if (task && claim(task.batch)) await this.#doHere(task);
    }
    this.#isWorking = false;
  }

  async #doHere(task: Task): Promise<void> {
    task.worker = undefined;
    const results = lowerBatch(task.batch);
    await Promise.allSettled([results]);
    this.#finish(task.id, results);
  }

  #finish(id: number, results: Results | Promise<Results>): void {
    this.#open.get(id)?.resolve(results);
    this.#open.delete(id);
    if (this.#open.size > 0) return;
    for (const worker of this.#workers) void worker.terminate();
    this.#workers.clear();
  }

  #start(): void {
    try {
      const worker = new Worker(WORKER, { execArgv: [] });
      worker.on("message", ({ id, lowered }: { id: number; lowered: Results }) => this.#finish(id, lowered));
      worker.on("error", () => {});
      worker.on("exit", () => {
        if (!this.#workers.delete(worker)) return;
        this.#most = 0;
        for (const task of this.#open.values()) {
          if (task.worker !== worker) continue;
          claim(task.batch);
          void this.#doHere(task);
        }
      });
      this.#workers.add(worker);
    } catch {
      this.#most = 0;
    }
  }
}
