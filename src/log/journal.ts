import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeFault } from "../errors.js";
import type { Draft, LogEvent } from "./event.js";
import { acquire, type Lock } from "./lock.js";
import { LogFile, type LogFileOptions } from "./log-file.js";
import { sweep } from "./owner.js";

/** State as a fold over events. `evolve` may update the state in place, and must ignore types that it does not know. */
export interface Fold<State> {
  initial(): State;
  evolve(state: State, event: LogEvent): State;
}

export interface JournalOptions extends LogFileOptions {
  /** True while more commits are sure to follow, so that the lock is worth keeping for a moment. */
  readonly isBusy?: () => boolean;
}

interface Commit<State> {
  readonly decide: (state: State) => readonly Draft[];
  readonly resolve: (events: LogEvent[]) => void;
  readonly reject: (error: unknown) => void;
}

/** Batches that follow one another share one hold of the lock and one write of the head. Each has its own fsync. */
interface Spell {
  readonly lock: Lock;
  /** Ends it. */
  readonly timer: NodeJS.Timeout;
  isOver: boolean;
}

const MAX_SPELL_MS = 100;

/**
 * A hash-chained log that many processes may append to, and the state that its events fold into.
 * Opening one reads and checks the chain, and creates nothing until the first commit.
 */
export class Journal<State> {
  #state: State;
  readonly #file: LogFile;
  #waiting: Commit<State>[] = [];
  #flushing = false;
  #writing = false;
  #broken: unknown;
  #swept = false;
  /** Set between two of its batches. */
  #spell: Spell | undefined;

  constructor(
    readonly path: string,
    fold: Fold<State>,
    private readonly options: JournalOptions = {},
  ) {
    this.#state = fold.initial();
    const evolve = (event: LogEvent) => {
      this.#state = fold.evolve(this.#state, event);
    };
    this.#file = new LogFile(path, evolve, options);
    this.#file.catchUp();
  }

  /** As of the last commit or `refresh`. */
  get state(): State {
    return this.#state;
  }

  /** Takes in what other processes have appended. */
  refresh(): State {
    if (!this.#writing && this.#broken === undefined) this.#file.catchUp();
    return this.#state;
  }

  /**
   * Appends what `decide` makes of the latest state, and resolves once that is on the disk. `decide` runs under the
   * lock, so its checks hold across processes; if it throws, nothing of it is written. Commits that arrive together
   * share one write and one fsync.
   */
  commit(decide: (state: State) => readonly Draft[]): Promise<LogEvent[]> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ decide, resolve, reject });
      if (this.#flushing) return;
      this.#flushing = true;
      setImmediate(() => void this.#flushAll());
    });
  }

  /** Sets a torn last line aside, as any commit would. A whole log is not touched. */
  async mend(): Promise<void> {
    if (this.#writing || this.#file.catchUp()) await this.commit(() => []);
  }

  async #flushAll(): Promise<void> {
    while (this.#waiting.length > 0) {
      const [batch, spell] = [this.#waiting, this.#spell];
      this.#waiting = [];
      try {
        if (this.#broken !== undefined) throw this.#broken;
        for (const acknowledge of await this.#flush(batch)) acknowledge();
      } catch (error) {
        const fault = writeFault(this.path, error);
        for (const commit of batch) commit.reject(fault);
      }
      // Lets those just acknowledged add their next events to one batch.
      await new Promise(setImmediate);
      // The lock must stay free for long enough that another process, which polls, can take it.
      if (spell?.isOver && !this.#spell) await sleep(1);
    }
    this.#flushing = false;
  }

  async #flush(batch: readonly Commit<State>[]): Promise<(() => void)[]> {
    // Outside the `try`: a lock that cannot be had changes nothing, so a later commit may ask again.
    const spell = this.#spell ?? (await this.#beginSpell());
    this.#spell = undefined;
    this.#writing = true;
    try {
      await this.#file.prepare();
      const acknowledgements = batch.map((commit) => {
        let drafts: readonly Draft[];
        try {
          drafts = commit.decide(this.#state);
        } catch (refusal) {
          return () => commit.reject(refusal);
        }
        const events = drafts.map((draft) => this.#file.add(draft));
        return () => commit.resolve(events);
      });
      await this.#file.write();
      if (!spell.isOver && (this.#waiting.length > 0 || this.options.isBusy?.())) this.#spell = spell;
      else this.#file.writeHead();
      return acknowledgements;
    } catch (error) {
      // The state may now be ahead of the disk, so this journal takes no more commits.
      this.#broken = error;
      throw error;
    } finally {
      this.#writing = false;
      if (!this.#spell) {
        clearTimeout(spell.timer);
        spell.lock.release();
      }
    }
  }

  async #beginSpell(): Promise<Spell> {
    if (this.#file.isEmpty) mkdirSync(dirname(this.path), { recursive: true });
    if (!this.#swept) sweep(dirname(this.path));
    this.#swept = true;
    const end = () => {
      spell.isOver = true;
      // A fault here also fails the next commit, which has someone to tell.
      if (this.#spell === spell) this.commit(() => []).catch(() => {});
    };
    const spell = { lock: await acquire(`${this.path}.lock`), timer: setTimeout(end, MAX_SPELL_MS), isOver: false };
    return spell;
  }
}
