import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BrokenLogError, Fault, messageOf, writeFault } from "../errors.js";
import { clip } from "../text/strings.js";
import { syncFolder, writeWhole } from "./atomic.js";
import { withLargeFields } from "./blobs.js";
import { Chain, parseEvent, readHead, writeHead } from "./chain.js";
import type { Draft, LogEvent } from "./event.js";
import { newId } from "./ids.js";
import { type Line, readLines } from "./lines.js";
import { acquire, type Lock } from "./lock.js";
import { sweep } from "./owner.js";
import { seal } from "./seal.js";

/** State as a fold over events. `evolve` may update the state in place, and must ignore types that it does not know. */
export interface Fold<State> {
  initial(): State;
  evolve(state: State, event: LogEvent): State;
}

export interface JournalOptions {
  /** The `run_id` of events that name none. */
  readonly runId?: string;
  readonly warn?: (message: string) => void;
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
  readonly #chain: Chain;
  #offset = 0;
  #lines = 0;
  /** The last event is whole but lacks its line end, as some editors save it. */
  #unclosed = false;
  #waiting: Commit<State>[] = [];
  #flushing = false;
  #writing = false;
  #broken: unknown;
  #swept = false;
  /** Set between two of its batches. */
  #spell: Spell | undefined;
  #isHeadBehind = false;

  constructor(
    readonly path: string,
    private readonly fold: Fold<State>,
    private readonly options: JournalOptions = {},
  ) {
    this.#state = fold.initial();
    this.#chain = new Chain(path);
    this.#catchUp();
  }

  /** As of the last commit or `refresh`. */
  get state(): State {
    return this.#state;
  }

  /** Takes in what other processes have appended. */
  refresh(): State {
    if (!this.#writing && this.#broken === undefined) this.#catchUp();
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
    if (this.#writing || this.#catchUp()) await this.commit(() => []);
  }

  async #flushAll(): Promise<void> {
    while (this.#waiting.length > 0) {
      const [batch, spell] = [this.#waiting, this.#spell];
      this.#waiting = [];
      try {
        if (this.#broken !== undefined) throw this.#broken;
        for (const acknowledge of await this.#flush(batch)) acknowledge();
      } catch (error) {
        // The state may now be ahead of the disk, so this journal takes no more commits.
        this.#broken = writeFault(this.path, error);
        for (const commit of batch) commit.reject(this.#broken);
      }
      // Lets those just acknowledged add their next events to one batch.
      await new Promise(setImmediate);
      // The lock must stay free for long enough that another process, which polls, can take it.
      if (spell?.isOver && !this.#spell) await sleep(1);
    }
    this.#flushing = false;
  }

  async #flush(batch: readonly Commit<State>[]): Promise<(() => void)[]> {
    const spell = this.#spell ?? (await this.#beginSpell());
    this.#spell = undefined;
    this.#writing = true;
    try {
      const lines: string[] = [];
      const tail = this.#catchUp();
      if (this.#offset < 0) this.#fail("it was saved as UTF-16; save it as UTF-8 again");
      if (tail) await this.#setAside(tail);
      const acknowledgements = batch.map((commit) => {
        let drafts: readonly Draft[];
        try {
          drafts = commit.decide(this.#state);
        } catch (refusal) {
          return () => commit.reject(refusal);
        }
        const events = drafts.map((draft) => this.#seal(draft, lines));
        return () => commit.resolve(events);
      });
      if (lines.length > 0) await this.#write(lines);
      if (!spell.isOver && (this.#waiting.length > 0 || this.options.isBusy?.())) this.#spell = spell;
      else if (this.#isHeadBehind) this.#writeHead();
      return acknowledgements;
    } finally {
      this.#writing = false;
      if (!this.#spell) {
        clearTimeout(spell.timer);
        spell.lock.release();
      }
    }
  }

  async #beginSpell(): Promise<Spell> {
    if (this.#offset === 0) fs.mkdirSync(dirname(this.path), { recursive: true });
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

  #writeHead(): void {
    writeHead(this.path, { count: this.#chain.count, hash: this.#chain.hash });
    this.#isHeadBehind = false;
  }

  #seal(draft: Draft, lines: string[]): LogEvent {
    const { event, line } = seal(draft, { log: this.path, runId: this.options.runId, after: this.#chain.hash });
    lines.push(line);
    this.#chain.advance(event);
    this.#state = this.fold.evolve(this.#state, event);
    return event;
  }

  async #write(lines: readonly string[]): Promise<void> {
    const data = Buffer.from((this.#unclosed ? "\n" : "") + lines.join(""));
    const fd = fs.openSync(this.path, "a");
    try {
      fs.writeFileSync(fd, data);
      await new Promise<void>((resolve, reject) => fs.fdatasync(fd, (error) => (error ? reject(error) : resolve())));
    } catch (error) {
      // A full disk must not leave half an event behind. By its name, as Windows cannot cut a file opened to append.
      fs.truncateSync(this.path, this.#offset);
      throw error;
    } finally {
      fs.closeSync(fd);
    }
    // The log is new, and most often so is its folder.
    if (this.#offset === 0) for (const folder of [".", ".."]) syncFolder(join(dirname(this.path), folder));
    this.#offset += data.length;
    this.#lines += lines.length + (this.#unclosed ? 1 : 0);
    this.#unclosed = false;
    this.#isHeadBehind = true;
  }

  /** Folds the lines not yet seen. Returns a last line that has no line end and holds no event. */
  #catchUp(): Line | undefined {
    const size = fs.statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    if (this.#offset < 0 || (size === this.#offset && size > 0)) return undefined;
    if (size < this.#offset) this.#fail("the log became shorter while it was open");
    // Read before the log: a head is written after its events, so this one cannot be ahead of what follows.
    const head = readHead(this.path);
    let tail: Line | undefined;
    for (const line of fs.existsSync(this.path) ? readLines(this.path, this.#offset) : []) {
      const event = parseEvent(line.text);
      if (!event && !line.closed) {
        tail = line;
        break;
      }
      if (line.text !== "") this.#take(event, event && this.#chain.accept(event, head));
      this.#offset = line.end;
      if (line.closed) this.#lines++;
      this.#unclosed = !line.closed;
    }
    const shortfall = this.#chain.shortfall(head);
    if (shortfall) this.#fail(shortfall);
    return tail;
  }

  #take(event: LogEvent | undefined, fault: string | undefined): void {
    if (!event || fault) this.#fail(fault ?? "the line is not an event");
    let whole: LogEvent;
    try {
      whole = withLargeFields(this.path, event);
    } catch (error) {
      this.#fail(messageOf(error));
    }
    try {
      this.#state = this.fold.evolve(this.#state, whole);
    } catch (error) {
      // Anyone can make a sound chain, so its events may still hold anything.
      if (error instanceof Fault) throw error;
      this.#fail(`the event is not of the shape that "${clip(event.type, 80)}" has`);
    }
  }

  /** Moves what a dying writer left half written into a file of its own, and says so in the log. */
  async #setAside(tail: Line): Promise<void> {
    const bytes = Buffer.alloc(tail.end - this.#offset);
    const fd = fs.openSync(this.path, "r");
    fs.readSync(fd, bytes, 0, bytes.length, this.#offset);
    fs.closeSync(fd);
    const suffix = `.torn-${newId()}`;
    writeWhole(this.path + suffix, bytes, { durable: true });
    fs.truncateSync(this.path, this.#offset);
    this.options.warn?.(
      `${this.path}: line ${this.#lines + 1} was torn by a crash. It is kept in ${this.path}${suffix}.`,
    );
    const payload = { line: this.#lines + 1, bytes: bytes.length, kept_as: suffix };
    // Written on its own, so that the record does not depend on the rest of the batch.
    const lines: string[] = [];
    this.#seal({ type: "system.torn_line", actor: "system", payload }, lines);
    await this.#write(lines);
  }

  #fail(reason: string): never {
    throw new BrokenLogError(
      "broken_log",
      `${this.path}:${this.#lines + 1}: ${reason}. Restore the log from a copy, or move its folder away.`,
    );
  }
}
