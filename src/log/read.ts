import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import * as z from "zod";
import { BrokenLogError, InputError, type Warn } from "../errors.js";
import { withLargeFields } from "./blobs.js";
import { Chain, parseEvent, readHead } from "./chain.js";
import type { LogEvent } from "./event.js";
import { readLines } from "./lines.js";
import { holderOf } from "./lock.js";

export const Verification = z.object({
  ok: z.boolean(),
  /** How many events the log holds. */
  events: z.number(),
  /** The first bad line, counted from 1. For a cut tail, the first line that is missing. */
  error: z.object({ line: z.number(), reason: z.string() }).nullable(),
  /** The hash of the last sound event. Kept elsewhere, it shows a later rewrite of the whole log. */
  hash: z.string().nullable(),
  warnings: z.array(z.string()),
});
export type Verification = z.infer<typeof Verification>;

/** Recomputes every hash and link, checks the stored payloads, and compares the end with the head file. */
export function verifyLog(path: string): Verification {
  const head = readHead(path);
  if (!head) checkExists(path);
  const chain = new Chain(path);
  let error: Verification["error"] = null;
  const warnings: string[] = [];
  let [lines, events, end] = [0, 0, 0];
  for (const line of existsSync(path) ? readLines(path) : []) {
    lines++;
    if (line.text === "") continue;
    const event = parseEvent(line.text);
    const isBeingWritten = !event && !line.closed && (holderOf(`${path}.lock`) || statSync(path).size !== line.end);
    if (isBeingWritten) break;
    if (event) events++;
    if (error) continue;
    const unreadable = line.closed
      ? "the line is not an event"
      : "the last line is torn: it was cut, or a writer died in it. The next write, such as `resume`, sets it aside";
    const reason = event ? (chain.accept(event, head) ?? payloadFault(path, event)) : unreadable;
    if (reason) error = { line: lines, reason };
    else if (event?.type === "system.torn_line") {
      warnings.push(`Line ${lines} was torn by a crash, and is kept in ${basename(path)}${event.payload.kept_as}.`);
    }
    end = lines;
  }
  const shortfall = chain.shortfall(head) ?? (events === 0 ? "the log holds no event" : undefined);
  error ??= shortfall ? { line: end + 1, reason: shortfall } : null;
  if (!head && !error) {
    const cause = existsSync(`${path}.head`) ? "The head file is unreadable" : "There is no head file beside this log";
    warnings.push(`${cause}, so a cut tail would not show.`);
  }
  return { ok: error === null, events, error, hash: chain.hash, warnings };
}

function payloadFault(path: string, event: LogEvent): string | undefined {
  try {
    withLargeFields(path, event);
    return undefined;
  } catch (error) {
    if (error instanceof BrokenLogError) return error.message;
    throw error;
  }
}

/** The events of any log as they are stored, whether or not its chain holds. Lines that hold none are reported. */
export function* readEvents(path: string, warn: Warn): Generator<LogEvent> {
  checkExists(path);
  let [lines, bad] = [0, 0];
  for (const line of readLines(path)) {
    lines++;
    const event = parseEvent(line.text);
    if (event) yield event;
    else if (line.text !== "" && bad++ < 5) {
      warn(
        `${path}:${lines}: ${line.closed ? "the line is not an event" : "the last line is torn"}, and is passed over.`,
      );
    }
  }
}

/** The events on the whole lines among a log's last `bytes`, or `undefined` if those are all of it. */
export function lastEvents(path: string, bytes: number): LogEvent[] | undefined {
  const from = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) - bytes;
  if (from <= 0) return undefined;
  return [...readLines(path, from)].slice(1).flatMap(({ text }) => parseEvent(text) ?? []);
}

function checkExists(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  throw new InputError("not_found", `${path} is not a log file. Check the path.`);
}
