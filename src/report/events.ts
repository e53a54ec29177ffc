import type { LogEvent } from "../log/event.js";
import { Diff } from "../plan/shapes.js";
import { count, sayIn } from "../text/locale.js";
import { clip, listSome } from "../text/strings.js";
import { isRecord } from "../text/values.js";
import { diffTitle, shortId } from "./diffs.js";

type Payload = LogEvent["payload"];

const names = (value: unknown) => listSome(Array.isArray(value) ? value.map(String) : [], 6);
const field = (value: unknown, key: string) => (isRecord(value) ? value[key] : undefined);
const answer = (p: Payload) => [p.selected_option, p.comment].filter(Boolean).join(": ");

const SUMMARIES = new Map<string, (payload: Payload) => unknown>([
  ["step.completed", (p) => (Array.isArray(p.rules) ? `rules: ${names(p.rules) || "none"}` : p.key)],
  ["llm.request", (p) => `${p.model}, ${String(p.key).split("/").at(-1)}`],
  [
    "llm.response",
    (p) =>
      `${p.model}, ${String(p.key).split("/").at(-1)}, ${p.cached ? "cached" : `${p.input_tokens} + ${p.output_tokens} tokens`}`,
  ],
  ["reduce.merged", (p) => `the ${p.swarm}s' work from ${names(p.from)}`],
  ["task.completed", (p) => field(p.result, "answer")],
  ["mail.delivered", (p) => `from ${p.from}: ${p.text}`],
  ["mail.sent", (p) => `to ${p.to}, by way of ${p.next}`],
  ["mail.relayed", (p) => `to ${p.to}, by way of ${p.next}`],
  ["reduce.received", (p) => `${p.swarm} envelopes`],
  ["reduce.settled", (p) => `${p.envelopes} ${p.swarm} envelopes, ${p.duplicates} duplicates removed`],
  ["decision.recorded", (p) => `${p.selected}: ${p.rationale ?? p.title}`],
  ["finding.recorded", (p) => `${p.finding_id} ${field(p.finding, "description") ?? ""}`],
  ["gate.decided", (p) => `${p.result} (${p.p0_count} P0, ${p.p1_count} P1, ${p.p2_count} P2)`],
  ["draft.begun", () => "the map and the requirements, as they stood"],
  ["interview.held", (p) => names(p.questions) || "nothing more to ask"],
  ["map.planned", (p) => `${p.title}: ${names(p.stories)}`],
  ["story.written", (p) => `${p.story_id} ${p.title}`],
  ["draft.sent_back", (p) => `to phase ${p.phase}, by the ${p.by}`],
  ["draft.promoted", (p) => names(p.paths)],
  ["task.progressed", (p) => `${p.progress}% ${p.message ?? ""}`],
  ["requirement.approved", (p) => answer(p) || "approved"],
  ["requirement.rejected", (p) => answer(p) || "rejected"],
  ["stories.synced", (p) => (Array.isArray(p.nodes) ? count(p.nodes.length, "node") : undefined)],
  ["system.silence_detected", (p) => `nothing happened for ${p.threshold_seconds} s`],
  ["system.torn_line", (p) => `line ${p.line} was set aside`],
  ["diffs.transformed", () => "the organizer's report, as diffs"],
  [
    "diff.proposed",
    (p) => {
      const diff = Diff.safeParse(p.diff).data;
      return diff && `${shortId(diff)} ${diffTitle(diff, sayIn("en"))}`;
    },
  ],
]);

/** Tried in order for any other event, ours or not. */
const TELLING_FIELDS =
  "goal title description error message reason assignee verdict summary result name comment diff_id node_id".split(" ");

/** An event's payload in a few words. */
export function summaryOf({ type, payload }: LogEvent): string {
  const told =
    SUMMARIES.get(type)?.(payload) ??
    TELLING_FIELDS.map((key) => payload[key]).find((it) => typeof it === "string" && it);
  return clip(String(told ?? ""), 200);
}
