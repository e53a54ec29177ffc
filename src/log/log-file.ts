import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { BrokenLogError, Fault, messageOf, type Warn } from "../errors.js";
import { clip } from "../text/strings.js";
import { syncFolder, writeWhole } from "./atomic.js";
import { withLargeFields } from "./blobs.js";
import { Chain, parseEvent, readHead, writeHead } from "./chain.js";
import type { Draft, LogEvent } from "./event.js";
import { newId } from "./ids.js";
import { type Line, readLines } from "./lines.js";
import { seal } from "./seal.js";

export interface LogFileOptions {
  /** The `run_id` of events that name none. */
  readonly runId?: string;
  readonly warn?: Warn;
}

/** A log's file, and how far this process has read it. Only `catchUp` may be called without the log's lock. */
export class LogFile {
  readonly #chain: Chain;
  #offset = 0;
  #lines = 0;
  /** The last event is whole but lacks its line end, as some editors save it. */
  #unclosed = false;
  /** The lines of events that are sealed and not yet written. */
  readonly #unwritten: string[] = [];
  #isHeadBehind = false;

  /** @param onEvent hears each event once and in order, whether it was read or added */
  constructor(
    private readonly path: string,
    private readonly onEvent: (event: LogEvent) => void,
    private readonly options: LogFileOptions,
  ) {
    this.#chain = new Chain(path);
  }

  get isEmpty(): boolean {
    return this.#offset === 0;
  }

  /** Reads the lines not yet seen. Returns a last line that has no line end and holds no event. */
  catchUp(): Line | undefined {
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

  /** Catches up, and leaves the file fit to append to. */
  async prepare(): Promise<void> {
    const tail = this.catchUp();
    if (this.#offset < 0) this.#fail("it was saved as UTF-16; save it as UTF-8 again");
    if (tail) await this.#setAside(tail);
  }

  /** Makes a draft the next event. It is on the disk after `write`. */
  add(draft: Draft): LogEvent {
    const { event, line } = seal(draft, { log: this.path, runId: this.options.runId, after: this.#chain.hash });
    this.#unwritten.push(line);
    this.#chain.advance(event);
    this.onEvent(event);
    return event;
  }

  async write(): Promise<void> {
    const lines = this.#unwritten.splice(0);
    if (lines.length === 0) return;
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
    if (this.isEmpty) for (const folder of [".", ".."]) syncFolder(join(dirname(this.path), folder));
    this.#offset += data.length;
    this.#lines += lines.length + (this.#unclosed ? 1 : 0);
    this.#unclosed = false;
    this.#isHeadBehind = true;
  }

  writeHead(): void {
    if (this.#isHeadBehind) writeHead(this.path, { count: this.#chain.count, hash: this.#chain.hash });
    this.#isHeadBehind = false;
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
      this.onEvent(whole);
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
    this.add({ type: "system.torn_line", actor: "system", payload });
    await this.write();
  }

  #fail(reason: string): never {
    throw new BrokenLogError(
      "broken_log",
      `${this.path}:${this.#lines + 1}: ${reason}. Restore the log from a copy, or move its folder away.`,
    );
  }
}
