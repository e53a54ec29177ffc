import { existsSync } from "node:fs";
import * as z from "zod";
import { attempt, InputError } from "../errors.js";
import { MB, readText } from "../text/file.js";
import { isRecord, parseOrUndefined } from "../text/values.js";
import { writeWhole } from "./atomic.js";
import { hashEvent, LOG_FORMAT_VERSION, type LogEvent } from "./event.js";

const Head = z.object({ count: z.int().nonnegative(), hash: z.string().nullable() });
/** How far the log had got at its last fsync. A log may be ahead of its head, never behind. */
export type Head = z.infer<typeof Head>;

export function readHead(log: string): Head | undefined {
  const path = `${log}.head`;
  return existsSync(path)
    ? Head.safeParse(parseOrUndefined(attempt(() => readText(path, path, MB)) ?? "")).data
    : undefined;
}

export function writeHead(log: string, head: Head): void {
  writeWhole(`${log}.head`, `${JSON.stringify(head)}\n`);
}

/** The event on a line, or `undefined` if the line holds none. The fields stay exactly as stored, for hashing. */
export function parseEvent(text: string): LogEvent | undefined {
  const value = parseOrUndefined(text);
  return isEvent(value) ? value : undefined;
}

// Checked by hand because a million events pass through here, and a schema would copy each.
function isEvent(value: unknown): value is LogEvent {
  return (
    isRecord(value) &&
    [value.id, value.type, value.timestamp, value.actor, value.hash].every((field) => typeof field === "string") &&
    isRecord(value.payload) &&
    Array.isArray(value.parents) &&
    value.parents.every((parent) => typeof parent === "string")
  );
}

/** Follows a hash chain event by event. */
export class Chain {
  count = 0;
  hash: string | null = null;
  /** False for a log that HiveForge wrote. */
  ours = true;

  constructor(private readonly path: string) {}

  /** Takes the next event, or says why it cannot be next. */
  accept(event: LogEvent, head: Head | undefined): string | undefined {
    if (this.count === 0) this.ours = "format_version" in event.payload;
    if (!this.#matchesItsHash(event)) return "the event does not match its hash: it was edited";
    if (this.count === 0) this.#checkVersion(event.payload.format_version);
    if (event.prev_hash !== this.hash) {
      return this.count === 0
        ? "prev_hash is not null on the first event: what came before it is missing"
        : "prev_hash is not the hash of the event before it: an event was removed, inserted or moved";
    }
    if (head?.count === this.count + 1 && head.hash !== event.hash) {
      return "the event is not the one that the head file records: the log was rewritten";
    }
    this.advance(event);
    return undefined;
  }

  advance(event: LogEvent): void {
    this.count++;
    this.hash = event.hash;
  }

  /** At the end of the log: says so if events are missing from its tail. */
  shortfall(head: Head | undefined): string | undefined {
    return head && head.count > this.count
      ? `the log ends after ${this.count} events, but its head file records ${head.count}: the tail was cut`
      : undefined;
  }

  #matchesItsHash(event: LogEvent): boolean {
    try {
      // HiveForge stores "Z" but hashes "+00:00". In our own logs that swap would hide an edit.
      const swapped = !this.ours && event.timestamp.endsWith("Z");
      if (swapped && hashEvent({ ...event, timestamp: `${event.timestamp.slice(0, -1)}+00:00` }) === event.hash) {
        return true;
      }
      return hashEvent(event) === event.hash;
    } catch {
      return false; // It has no RFC 8785 form, so it was never hashed.
    }
  }

  #checkVersion(version: unknown): void {
    if (typeof version === "number" && version > LOG_FORMAT_VERSION) {
      throw new InputError(
        "newer_format",
        `${this.path} has log format ${version}, and this AnimaWorks reads up to ${LOG_FORMAT_VERSION}. Upgrade it.`,
      );
    }
  }
}
