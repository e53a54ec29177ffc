import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BrokenLogError } from "../errors.js";
import { sha256 } from "../text/strings.js";
import { isRecord } from "../text/values.js";
import { writeWhole } from "./atomic.js";
import type { LogEvent } from "./event.js";

/** A payload field longer than this is stored beside the log under its hash, and the event holds `{"$blob": hash}`. */
const MAX_INLINE = 16 * 1024;

type Payload = LogEvent["payload"];

function blobPath(log: string, hash: string): string {
  return join(dirname(log), "blobs", `${hash}.json`);
}

/** Tells from an event's JSON, so that the fields of a small one need not be measured. */
export function mayHaveLargeFields(json: string): boolean {
  return json.length > MAX_INLINE || json.includes('"$blob"');
}

export function storeLargeFields(log: string, payload: Payload): Payload {
  return mapFields(payload, (value) => {
    const json = JSON.stringify(value);
    // A value that merely looks like a reference is stored too, or a reader would take it for one.
    if (json.length <= MAX_INLINE && blobOf(value) === undefined) return value;
    const hash = sha256(json);
    if (!existsSync(blobPath(log, hash))) writeWhole(blobPath(log, hash), json, { durable: true });
    return { $blob: hash };
  });
}

/** The event with its large fields back in place. Throws if one is missing or altered. */
export function withLargeFields(log: string, event: LogEvent): LogEvent {
  if (!Object.values(event.payload).some(blobOf)) return event;
  const payload = mapFields(event.payload, (value) => {
    const hash = blobOf(value);
    if (hash === undefined) return value;
    const path = blobPath(log, hash);
    const bytes = existsSync(path) ? readFileSync(path) : undefined;
    if (bytes && sha256(bytes) === hash) return JSON.parse(bytes.toString());
    const cause = bytes ? "does not match its hash" : "is missing";
    throw new BrokenLogError("broken_log", `the stored payload blobs/${hash}.json ${cause}`);
  });
  return { ...event, payload };
}

function blobOf(value: unknown): string | undefined {
  return isRecord(value) && typeof value.$blob === "string" && /^[0-9a-f]{64}$/.test(value.$blob)
    ? value.$blob
    : undefined;
}

function mapFields(payload: Payload, change: (value: unknown) => unknown): Payload {
  return Object.fromEntries(Object.entries(payload).map(([key, value]) => [key, change(value)]));
}
