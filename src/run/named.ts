import { attempt, InputError, type Warn } from "../errors.js";
import { withLargeFields } from "../log/blobs.js";
import type { LogEvent } from "../log/event.js";
import { matchId } from "../log/ids.js";
import { readEvents } from "../log/read.js";
import { isRecord } from "../text/values.js";
import { requestKey } from "./request-kinds.js";

export interface Named {
  readonly event: LogEvent;
  /** The log that holds it. */
  readonly path: string;
}

/** The events that bring nodes into the plan. */
const NODE_EVENTS = ["diff.applied", "stories.synced", "plan.imported", "node.added"];

/** Enough to say that a prefix is ambiguous. */
const MAX_FITTING = 10;

/** The event that stands for a finding, a story, a question, a node, a report, a diff or an event of this name. Earlier logs come first. */
export function findNamed(name: string, paths: readonly string[], warn: Warn): Named {
  const wanted = name.trim().toLowerCase().replaceAll("\\", "/");
  const fitting = new Map<string, Named>();
  for (const path of paths) {
    const bearers: LogEvent[] = [];
    const gates = new Map<string, readonly string[]>();
    let result: LogEvent | undefined;
    for (const stored of readEvents(path, warn)) {
      const event = unfolded(path, stored);
      const { id, type, payload, parents } = event;
      if (type === "gate.decided") gates.set(id, parents);
      if (type === "result.recorded") result = event;
      if (bears(event, wanted)) bearers.push(event);
      for (const key of type === "diff.proposed" && isRecord(payload.diff) ? [id, `${payload.diff.diff_id}`] : [id]) {
        if (!key.toLowerCase().startsWith(wanted)) continue;
        if (key.length === wanted.length) return { event, path };
        if (fitting.size < MAX_FITTING) fitting.set(key, { event, path });
      }
    }
    // A resumed run may have made several. The reports show the one behind its last result, which need not be the newest.
    const current = new Set(result?.parents.flatMap((parent) => [parent, ...(gates.get(parent) ?? [])]));
    const event = bearers.find(({ id }) => current.has(id)) ?? bearers.at(-1);
    if (event) return { event, path };
    // Finding ids start again in every review, so an older run's P1-002 is another finding.
    if (gates.size > 0 && /^(?:p\d|u)-\d+$/.test(wanted)) break;
  }
  const found = fitting.get(matchId(name, fitting.keys(), "event or diff") ?? "");
  if (found) return found;
  throw new InputError(
    "unknown_id",
    `No event, finding, story, diff or report is named "${name}". Take an id from a report or \`animaworks log\`, or name the run with --in.`,
  );
}

/** A finding, diff or answer may be large enough to be stored beside the log. If that copy is lost, `verify` says so. */
export function unfolded(path: string, event: LogEvent): LogEvent {
  const isWanted = ["finding.recorded", "diff.proposed", "task.completed", ...NODE_EVENTS].includes(event.type);
  return (isWanted && attempt(() => withLargeFields(path, event))) || event;
}

function bears({ type, payload }: LogEvent, wanted: string): boolean {
  if (type === "finding.recorded") {
    const fingerprint = isRecord(payload.finding) && payload.finding.fingerprint;
    return String(payload.finding_id).toLowerCase() === wanted || fingerprint === wanted;
  }
  if (type === "story.written") return String(payload.story_id).toLowerCase() === wanted;
  if (NODE_EVENTS.includes(type)) {
    const { nodes } = isRecord(payload.added) ? payload.added : payload;
    return Array.isArray(nodes) && nodes.some((node) => isRecord(node) && String(node.id).toLowerCase() === wanted);
  }
  if (type === "requirement.created") return String(payload.key).toLowerCase() === requestKey("question", wanted);
  if (type !== "report.written") return false;
  if (wanted === "answer") return String(payload.name).startsWith("tasks/");
  // Either may have folders that the other lacks: `.work/07_review_unified.md`, or `quality` for `06_reviewer/quality.md`.
  const [name, given] = [String(payload.name).toLowerCase(), wanted].map(
    (it) => `/${it.replace(/\.(?:md|json)$/, "")}`,
  );
  return name !== undefined && given !== undefined && (given.endsWith(name) || name.endsWith(given));
}
