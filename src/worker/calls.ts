import type { Redis } from "ioredis";
import * as z from "zod";
import { attempt } from "../model/attempt.js";
import { type Endpoint, publicUrl } from "../model/endpoint.js";
import { HttpFailure } from "../model/failure.js";
import { ModelError, type Target } from "../model/model.js";
import { openaiModel } from "../model/openai.js";
import { CallJob, channelOf, JOB_VERSION, JobHeader, type Narrowed, type Note } from "../queue/protocol.js";
import { absentOf } from "../queue/roster.js";
import { clip } from "../text/strings.js";

export type Outcome = Extract<Note, { type: "reply" | "failure" }>;

/** One worker's calls to one model. All that it takes from a job is the request and its time limit. */
export class Calls {
  readonly target: Target;
  readonly #open = new Map<string, { readonly coordinator: string; readonly stop: AbortController }>();
  #narrowed: Narrowed = {};

  constructor(
    private readonly redis: Redis,
    private readonly worker: string,
    model: string,
    endpoint: Endpoint,
  ) {
    const call = openaiModel(endpoint, ({ tools, format }) => {
      this.#narrowed = { tools: tools ?? this.#narrowed.tools, format: format ?? this.#narrowed.format };
    });
    this.target = { name: model, endpoint: publicUrl(endpoint), call };
  }

  get size(): number {
    return this.#open.size;
  }

  /**
   * Makes a job's call and answers its coordinator. A job that nobody waits for is dropped.
   * @param react hears the outcome before the coordinator does, and so before any retry
   */
  async make(id: string, data: unknown, react: (outcome: Outcome) => Promise<void>): Promise<void> {
    const header = JobHeader.safeParse(data).data;
    if (!header) return;
    const { version, coordinator } = header;
    const tell = (note: Note) => this.redis.publish(channelOf(coordinator), JSON.stringify({ id, ...note }));
    const stop = new AbortController();
    this.#open.set(id, { coordinator, stop });
    try {
      const listeners = await tell({ type: "started", worker: this.worker });
      if (listeners === 0) return;
      const onText = (piece: string) => void tell({ type: "text", piece }).catch(() => {});
      const outcome = await this.#outcomeOf(version, data, stop.signal, onText);
      await react(outcome);
      await tell(outcome);
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    } finally {
      this.#open.delete(id);
    }
  }

  stop(id: string): void {
    this.#open.get(id)?.stop.abort();
  }

  stopAll(): void {
    for (const { stop } of this.#open.values()) stop.abort();
  }

  /** Ends the calls of coordinators that were killed, and so could not take their jobs back. */
  async stopOrphans(): Promise<void> {
    const open = [...this.#open.values()];
    const absent = await absentOf(
      this.redis,
      open.map(({ coordinator }) => coordinator),
    );
    for (const { coordinator, stop } of open) if (absent.has(coordinator)) stop.abort();
  }

  async #outcomeOf(version: number, data: unknown, signal: AbortSignal, onText: (piece: string) => void) {
    const refusal = (cause: string): Outcome => ({
      type: "failure",
      kind: "permanent",
      message: `worker ${this.worker} ${cause}`,
    });
    const next = "(Run the same version of AnimaWorks on every machine)";
    if (version !== JOB_VERSION) return refusal(`takes jobs of version ${JOB_VERSION}, not ${version} ${next}`);
    const { data: job, error } = CallJob.safeParse(data);
    if (!job) return refusal(`cannot read the job: ${clip(z.prettifyError(error).replace(/\s+/g, " "), 200)} ${next}`);
    const { request, timeout_seconds, stream } = job;
    if (request.model !== this.target.name) return refusal(`does not serve ${clip(request.model, 80)}`);

    const result = await attempt(this.target, request, signal, timeout_seconds, stream ? onText : undefined);
    if (!(result instanceof ModelError)) return { type: "reply", reply: result, narrowed: this.#narrowed } as const;
    const { kind, message, retryAfterMs: retry_after_ms, isFinal: is_final } = result;
    const status = result instanceof HttpFailure ? result.status : undefined;
    return { type: "failure", kind, message, retry_after_ms, status, is_final } as const;
  }
}
