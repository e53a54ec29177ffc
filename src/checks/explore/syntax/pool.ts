import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate as breathe } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { GrammarName } from "./languages.js";
import { type Lowered, loadGrammar, lowerText } from "./lower-text.js";

export interface Text {
  readonly grammar: GrammarName;
  readonly text: string;
}

interface Task extends Text {
  resolve(lowered: Lowered | undefined): void;
  reject(error: unknown): void;
}

/** Beside this module both in the bundle and in the library. Absent when the sources are run as they are. */
const WORKER = new URL("./parse-worker.js", import.meta.url);
/** A thread takes about as long to start and warm up as this much text takes to parse. */
const TEXT_PER_THREAD = 750_000;
/** Each holds its own grammars in memory. */
const MAX_THREADS = 6;
const BATCH = 40_000;
/** So that a thread has work while this one is busy with a rule. */
const BATCHES_AHEAD = 3;

/** Lowers texts in this thread, and in others while much is waiting. What a thread fails to do is done here. */
export class Pool {
  readonly #queue: Task[] = [];
  #waiting = 0;
  #isWorking = false;
  /** How many more may be started. One that fails is not replaced. */
  #spare = existsSync(WORKER) ? Math.min(MAX_THREADS, availableParallelism() - 1) : 0;
  #threads = 0;

  lower(text: Text): Promise<Lowered | undefined> {
    return new Promise((resolve, reject) => this.#add({ ...text, resolve, reject }));
  }

  #add(task: Task): void {
    this.#queue.push(task);
    this.#waiting += task.text.length;
    if (this.#spare > 0 && this.#waiting > (this.#threads + 1) * TEXT_PER_THREAD) this.#startThread();
    if (!this.#isWorking) void this.#work();
  }

  #take(): Task[] {
    const batch: Task[] = [];
    for (const left = this.#waiting - BATCH; this.#waiting > left; ) {
      const task = this.#queue.pop();
      if (!task) break;
      batch.push(task);
      this.#waiting -= task.text.length;
    }
    return batch;
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    do {
      // Lets the threads be fed, and an interrupt be heard.
      await breathe();
      for (const { grammar, text, resolve, reject } of this.#take()) {
        await loadGrammar(grammar)
          .then(() => lowerText(grammar, text))
          .then(resolve, reject);
      }
    } while (this.#queue.length > 0);
    this.#isWorking = false;
  }

  #startThread(): void {
    this.#spare--;
    let worker: Worker;
    try {
      worker = new Worker(WORKER, { execArgv: [] });
    } catch {
      return;
    }
    this.#threads++;
    const sent = new Map<number, Task[]>();
    let serial = 0;
    const feed = () => {
      while (sent.size < BATCHES_AHEAD && this.#queue.length > 0) {
        const batch = this.#take();
        sent.set(++serial, batch);
        worker.postMessage({ id: serial, texts: batch.map(({ grammar, text }) => ({ grammar, text })) });
      }
      if (sent.size > 0) return;
      this.#spare++;
      void worker.terminate();
    };
    worker.on("message", ({ id, lowered }: { id: number; lowered: Lowered[] }) => {
      for (const [i, task] of sent.get(id)?.entries() ?? []) task.resolve(lowered[i]);
      sent.delete(id);
      feed();
    });
    worker.on("error", () => {});
    worker.on("exit", () => {
      this.#threads--;
      for (const task of [...sent.values()].flat()) this.#add(task);
    });
    feed();
  }
}
