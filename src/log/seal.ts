import canonicalize from "canonicalize";
import { sha256 } from "../text/strings.js";
import { mayHaveLargeFields, storeLargeFields } from "./blobs.js";
import { type Draft, LOG_FORMAT_VERSION, type LogEvent, timestampOf, wellFormedJson } from "./event.js";
import { newId } from "./ids.js";

/** Where an event goes. */
interface Place {
  readonly log: string;
  readonly runId: string | undefined;
  /** The hash of the event before it. */
  readonly after: string | null;
}

/** Gives a draft its time and its hash, and stores its large fields. `line` is what the log holds, and `event` is whole. */
export function seal(draft: Draft, { log, runId, after }: Place): { event: LogEvent; line: string } {
  const json = wellFormedJson({
    id: draft.id ?? newId(),
    type: draft.type,
    timestamp: timestampOf(new Date()),
    run_id: draft.run_id ?? runId ?? null,
    task_id: draft.task_id ?? null,
    actor: draft.actor,
    payload: after === null ? { ...draft.payload, format_version: LOG_FORMAT_VERSION } : draft.payload,
    prev_hash: after,
    parents: draft.parents ?? [],
  });
  // Parsed again so that the state holds just what a later reader will find.
  const event: LogEvent = JSON.parse(json);
  const stored = mayHaveLargeFields(json) ? { ...event, payload: storeLargeFields(log, event.payload) } : event;
  const fields = stored === event ? json : JSON.stringify(stored);
  event.hash = hashOf(stored);
  return { event, line: `${fields.slice(0, -1)},"hash":"${event.hash}"}\n` };
}

/** As `hashEvent`. The envelope's keys are known, and in order here, so only the payload has to be sorted. */
function hashOf({ actor, id, parents, payload, prev_hash, run_id, task_id, timestamp, type }: LogEvent): string {
  const before = JSON.stringify({ actor, id, parents }).slice(0, -1);
  const after = JSON.stringify({ prev_hash, run_id, task_id, timestamp, type }).slice(1);
  return sha256(`${before},"payload":${canonicalize(payload)},${after}`);
}
