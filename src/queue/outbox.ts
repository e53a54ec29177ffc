import { Queue } from "bullmq";
import { HttpFailure } from "../model/failure.js";
import { ModelError, type ModelReply, type OnText } from "../model/model.js";
import { isRecord, parseOrUndefined } from "../text/values.js";
import type { Link } from "./connection.js";
import {
  BEAT_MS,
  type CallJob,
  channelOf,
  isWorkersFault,
  LOCK_MS,
  type Narrowed,
  Note,
  PREFIX,
  queueOf,
} from "./protocol.js";
import { absentOf } from "./roster.js";

/** A job holds a prompt, so it expires unless its coordinator goes on renewing it. */
const JOB_TTL_MS = 30_000;
const MAX_EVENTS = 100;

export interface Listeners {
  readonly signal: AbortSignal;
  readonly onText: OnText | undefined;
  readonly onNarrow: (change: Narrowed) => void;
}

interface Sent {
  readonly job: CallJob;
  readonly listeners: Listeners;
  readonly settle: (outcome: { reply: ModelReply } | { error: unknown }) => void;
  id: string;
  /** Set once Redis has the job. */
  isAdded: boolean;
  /** Set once a worker has begun, from when the call may be billed. */
  taken: { readonly worker: string; beats: number } | undefined;
}

/**
 * The calls that are out. One job is one attempt, and no worker repeats it: a job that is lost fails as a call that
 * broke off does, so that the retry is logged and counted against the budget.
 */
export class Outbox {
  readonly #sent = new Map<string, Sent>();
  readonly #queues = new Map<string, Queue>();
  readonly #recalls = new Set<Promise<unknown>>();
  #serial = 0;
  #hasNews = false;
  #absent: ReadonlySet<string> = new Set();

  constructor(
    private readonly link: Link,
    private readonly coordinator: string,
    private readonly notice: (message: string) => void,
  ) {}

  send(job: CallJob, listeners: Listeners): Promise<ModelReply> {
    const { signal } = listeners;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const stop = () => this.#fail(sent, signal.reason);
      const settle: Sent["settle"] = (outcome) => {
        signal.removeEventListener("abort", stop);
        this.#sent.delete(sent.id);
        if ("reply" in outcome) resolve(outcome.reply);
        else reject(outcome.error);
      };
      const sent: Sent = { job, listeners, settle, id: "", isAdded: false, taken: undefined };
      signal.addEventListener("abort", stop);
      this.#add(sent);
    });
  }

  /** Takes a message from a worker: a job's id, and a note about it. */
  hear(message: string): void {
    const data = parseOrUndefined(message);
    if (!isRecord(data) || typeof data.id !== "string") return;
    const sent = this.#sent.get(data.id);
    const note = Note.safeParse(data).data;
    this.#hasNews = true;
    if (!sent) {
      // It was taken just as it was being recalled.
      if (note?.type === "started") this.#stop(note.worker, data.id);
    } else if (!note) {
      const next = "Run the same version of AnimaWorks on every machine";
      this.#fail(sent, new ModelError("lost", `a worker's answer cannot be read (${next})`));
    } else if (note.type === "started") sent.taken = { worker: note.worker, beats: 0 };
    else if (note.type === "text") sent.listeners.onText?.(note.piece);
    else if (note.type === "reply") {
      sent.listeners.onNarrow(note.narrowed);
      sent.settle({ reply: note.reply });
    } else {
      const { status, kind, message, retry_after_ms: wait } = note;
      // The report gives the cause as it would in process, which does not say whose key or server to look at.
      if (sent.taken && isWorkersFault(note)) this.notice(`Worker ${sent.taken.worker}: ${message}`);
      const error = status ? new HttpFailure(status, "", kind, message, wait) : new ModelError(kind, message, wait);
      error.isFinal = note.is_final === true;
      sent.settle({ error });
    }
  }

  /** Renews the jobs, and deals with those that were lost with their worker or with Redis. */
  async sweep(): Promise<void> {
    const out = [...this.#sent.values()].filter((sent) => sent.isAdded);
    const renewals = this.link.commands.pipeline();
    for (const sent of out) renewals.pexpire(this.#queueFor(sent).toKey(sent.id), JOB_TTL_MS);
    const workers = out.flatMap(({ taken }) => taken?.worker ?? []);
    const [renewed, absent] = await Promise.all([renewals.exec(), absentOf(this.link.commands, workers)]);
    // A worker that is absent only once may be reconnecting.
    const dead = new Set([...absent].filter((worker) => this.#absent.has(worker)));
    this.#absent = absent;
    // A worker answers before its job is removed, so any answer to a job that is gone arrives ahead of this.
    await this.link.listener.ping();
    for (const [i, sent] of out.entries()) {
      if (!this.#sent.has(sent.id)) continue;
      const { taken, job } = sent;
      const isGone = renewed?.[i]?.[1] === 0;
      if (!taken) {
        if (isGone) this.#add(sent);
      } else if (isGone || dead.has(taken.worker) || ++taken.beats * BEAT_MS > job.timeout_seconds * 1000 + LOCK_MS) {
        this.notice(`Calls on worker ${taken.worker} were lost, as it or the queue went down. Trying them again.`);
        this.#fail(sent, new ModelError("lost", `the call was lost on worker ${taken.worker}`));
      }
    }
  }

  /** The models that calls are out for, and whether all of those calls have only waited since the last time of asking. */
  standing(): { models: ReadonlySet<string>; isWaiting: boolean } {
    const out = [...this.#sent.values()];
    const isWaiting = !this.#hasNews && out.length > 0 && out.every((sent) => !sent.taken);
    this.#hasNews = false;
    return { models: new Set(out.map((sent) => sent.job.request.model)), isWaiting };
  }

  failAll(error: unknown): void {
    for (const sent of this.#sent.values()) this.#fail(sent, error);
  }

  async close(): Promise<void> {
    this.failAll(new ModelError("permanent", "the run is over"));
    await Promise.all(this.#recalls);
  }

  #add(sent: Sent): void {
    this.#sent.delete(sent.id);
    const id = `${this.coordinator}-${this.#serial++}`;
    this.#sent.set(id, Object.assign(sent, { id, isAdded: false }));
    const queue = this.#queueFor(sent);
    const add = async () => {
      await queue.add("call", sent.job, { jobId: id });
      sent.isAdded = true;
      // It was stopped on its way in, where the recall could not find it.
      if (!this.#sent.has(id)) await queue.remove(id);
      await this.link.commands.pexpire(queue.toKey(id), JOB_TTL_MS);
    };
    this.#track(add().catch((error) => this.#fail(sent, this.link.fault(error))));
  }

  /** Ends a call from this side: its job is removed if it waits, and its worker is stopped if it has one. */
  #fail(sent: Sent, error: unknown): void {
    if (!this.#sent.has(sent.id)) return;
    sent.settle({ error });
    this.#track(this.#queueFor(sent).remove(sent.id));
    if (sent.taken) this.#stop(sent.taken.worker, sent.id);
  }

  #stop(worker: string, id: string): void {
    this.#track(this.link.commands.publish(channelOf(worker), id));
  }

  /** Makes `close` wait for a command. If that fails, the workers still find that nobody listens. */
  #track(command: Promise<unknown>): void {
    const done: Promise<unknown> = command.catch(() => {}).then(() => this.#recalls.delete(done));
    this.#recalls.add(done);
  }

  #queueFor({ job }: Sent): Queue {
    const { model } = job.request;
    const queue =
      this.#queues.get(model) ??
      new Queue(queueOf(model), {
        connection: this.link.commands,
        prefix: PREFIX,
        streams: { events: { maxLen: MAX_EVENTS } },
        // The check prints its advice on the console, once for each queue.
        skipVersionCheck: true,
      }).on("error", () => {});
    this.#queues.set(model, queue);
    return queue;
  }
}
