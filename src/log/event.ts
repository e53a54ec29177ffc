import canonicalize from "canonicalize";
import * as z from "zod";
import { sha256 } from "../text/strings.js";

/** The version of the envelope and its hash. The first event of every log carries it as `payload.format_version`. */
export const LOG_FORMAT_VERSION = 1;

/** Reading is lenient: unknown types and fields are kept. */
export const LogEvent = z.looseObject({
  id: z.string(),
  type: z.string(),
  timestamp: z.string(),
  run_id: z.string().nullable(),
  task_id: z.string().nullable(),
  actor: z.string(),
  payload: z.record(z.string(), z.unknown()),
  prev_hash: z.string().nullable(),
  parents: z.array(z.string()),
  hash: z.string(),
});
export type LogEvent = z.infer<typeof LogEvent>;

/** An event before the log gives it its time and its place in the chain. */
export interface Draft {
  /** Given only when a later draft of the same commit names this one as a parent. */
  readonly id?: string;
  readonly type: string;
  readonly actor: string;
  readonly payload: Record<string, unknown>;
  readonly parents?: readonly string[];
  readonly task_id?: string | null;
  /** Defaults to the run that the log belongs to, if any. */
  readonly run_id?: string | null;
}

/** SHA-256 of the RFC 8785 form of every field but `hash`. */
export function hashEvent({ hash: _hash, ...fields }: Record<string, unknown>): string {
  return sha256(canonicalize(fields) ?? "");
}

/** Six digits and `+00:00`: the form that HiveForge hashes, so its tools can check our logs too. */
export function timestampOf(time: Date): string {
  const iso = time.toISOString();
  return time.getUTCMilliseconds() === 0 ? `${iso.slice(0, -5)}+00:00` : `${iso.slice(0, -1)}000+00:00`;
}

/** JSON text that RFC 8785 accepts: half of an emoji becomes U+FFFD. */
export function wellFormedJson(value: unknown): string {
  // JSON.stringify writes a lone surrogate, and nothing else, as a \ud800-\udfff escape.
  const json = JSON.stringify(value);
  return json.includes("\\ud") ? json.replace(/\\(?:\\|ud[89a-f]..)/g, (it) => (it.length > 2 ? "\uFFFD" : it)) : json;
}

/** The value as a log would give it back. */
export function asStored<T>(value: T): T {
  return JSON.parse(wellFormedJson(value));
}
