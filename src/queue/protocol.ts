/** What coordinators and workers say to each other, and where in Redis they say it. */
import * as z from "zod";
import { Reply, Request } from "../model/shapes.js";
import { sha256 } from "../text/strings.js";

export const JOB_VERSION = 1;

/** How often each side looks at the other. Every patience is counted in beats, so a laptop's sleep is no outage. */
export const BEAT_MS = 500;
/** How long Redis may be away before a run stops, and its workers drop their calls. */
export const OUTAGE_BEATS = 16;
/** A worker that has been silent for this long leaves the roster. */
export const LEASE_MS = 4000;
/** After this long its calls are given up too. That costs money, so a machine that only stumbles gets more time. */
export const LOCK_MS = 10_000;

export const PREFIX = "animaworks";

/**
 * Where a coordinator hears notes, and a worker the ids of jobs to stop. Each listens for as long as it lives, and Redis
 * knows at once when a killed process no longer does.
 */
export function channelOf(name: string): string {
  return `${PREFIX}:to:${name}`;
}

/** One queue for each model and version. BullMQ refuses a colon, which Ollama's names have. */
export function queueOf(model: string): string {
  return `v${JOB_VERSION}-${model.replace(/[^\w.-]/g, "_").slice(0, 60)}-${sha256(model).slice(0, 8)}`;
}

/** What every version of a job has, so that any worker can say that it cannot read the rest. */
export const JobHeader = z.object({ version: z.int(), coordinator: z.string().max(64) });

export const CallJob = JobHeader.extend({
  request: Request,
  timeout_seconds: z.number().positive().max(86_400),
  stream: z.boolean(),
});
export type CallJob = z.infer<typeof CallJob>;

/** What the worker's server has turned out to refuse, as far as a run has to know. */
const Narrowed = z.object({
  tools: z.enum(["yes", "without_reasoning", "no"]).optional(),
  format: z.enum(["json_schema", "json_object", "none"]).optional(),
});
export type Narrowed = z.infer<typeof Narrowed>;

/** From a worker to a coordinator. It goes by publish and subscribe, so no reply is ever stored in Redis. */
export const Note = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started"), worker: z.string() }),
  z.object({ type: z.literal("text"), piece: z.string() }),
  z.object({ type: z.literal("reply"), reply: Reply, narrowed: Narrowed }),
  z.object({
    type: z.literal("failure"),
    kind: z.enum(["permanent", "transient", "lost", "rate_limit"]),
    message: z.string(),
    retry_after_ms: z.number().nonnegative().optional(),
    status: z.number().optional(),
    is_final: z.boolean().optional(),
  }),
]);
export type Note = z.infer<typeof Note>;

export const Rate = z.object({ max: z.int().positive(), duration: z.int().positive() });
export type Rate = z.infer<typeof Rate>;

/** A worker's word about one model. Every version keeps the first three fields. */
export const Offer = z.object({
  version: z.int(),
  worker: z.string(),
  model: z.string(),
  endpoint: z.string().catch(""),
  concurrency: z.int().nonnegative().catch(0),
  rate: Rate.optional().catch(undefined),
  /** `resting`: its server is failing, so it leaves the calls to the others for a while. */
  state: z.enum(["serving", "resting", "draining"]).catch("serving"),
});
export type Offer = z.infer<typeof Offer>;

/** True if the next call would fail on that worker too, and might not on another: a wrong key, or a server that is down. */
export function isWorkersFault({ kind, status }: Extract<Note, { type: "failure" }>): boolean {
  return status === undefined ? kind === "transient" : [401, 402, 403, 404].includes(status);
}
