import { randomUUID } from "node:crypto";
import { Worker } from "bullmq";
import type { Redis } from "ioredis";
import type { Warn } from "../errors.js";
import { FIRST_BACKOFF_MS, MAX_RETRY_AFTER_MS } from "../model/caller.js";
import type { Endpoint } from "../model/endpoint.js";
import type { Offer, Rate } from "../queue/protocol.js";
import { BEAT_MS, isWorkersFault, JOB_VERSION, LOCK_MS, PREFIX, queueOf } from "../queue/protocol.js";
import { announce, offersFor, readRoster, withdraw } from "../queue/roster.js";
import { Calls, type Outcome } from "./calls.js";
import { NO_RATE, SharedRate } from "./shared-rate.js";

const FIRST_REST_BEATS = 4;
const MAX_REST_BEATS = 120;

export interface Service {
  /** No other worker may have it. */
  readonly name: string;
  readonly endpoint: Endpoint;
  /** Calls at once, for each model. */
  readonly concurrency: number;
  readonly rate?: Rate;
  readonly warn: Warn;
  readonly onOutcome?: (model: string, outcome: Outcome) => void;
}

/** Serves one model: takes its jobs from BullMQ, and keeps its offer on the roster. */
export class Station {
  readonly calls: Calls;
  readonly #id = randomUUID();
  readonly #rate: SharedRate;
  readonly #worker: Worker;
  #state: Offer["state"] = "serving";
  #restLeft = 0;
  #nextRest = FIRST_REST_BEATS;

  constructor(
    private readonly redis: Redis,
    private readonly model: string,
    private readonly service: Service,
  ) {
    this.calls = new Calls(redis, service.name, model, service.endpoint);
    this.#rate = new SharedRate(redis, model, service.rate);
    this.#worker = new Worker(
      queueOf(model),
      async ({ id = "", data, stalledCounter }) => {
        // Its first worker died, and may have been billed. The coordinator finds it gone, counts that, and asks again.
        if (stalledCounter === 0) await this.calls.make(id, data, (outcome) => this.#react(outcome));
      },
      {
        connection: redis,
        prefix: PREFIX,
        autorun: false,
        concurrency: service.concurrency,
        limiter: service.rate ?? NO_RATE,
        // At BullMQ's defaults, a dead worker's jobs stay stuck for a minute, and a restart of Redis costs 15 s.
        lockDuration: LOCK_MS,
        lockRenewTime: LOCK_MS / 5,
        stalledInterval: BEAT_MS,
        runRetryDelay: BEAT_MS,
        maximumRateLimitDelay: 2 * BEAT_MS,
        removeOnComplete: { count: 0 },
        removeOnFail: { count: 0 },
        skipVersionCheck: true,
      },
    )
      // A lock that is lost means that the job has gone to another worker, or with Redis.
      .on("lockRenewalFailed", (ids) => {
        for (const id of ids) this.calls.stop(id);
      })
      // These are lost connections and lost jobs, which the beat and the coordinator report.
      .on("error", () => {});
  }

  async start(): Promise<void> {
    await this.#worker.waitUntilReady();
    await this.beat();
    this.#worker.run().catch((error) => this.#worker.emit("error", error));
  }

  async beat(): Promise<void> {
    const mayWake = this.#state === "resting" && (--this.#restLeft <= 0 || !(await this.#othersServe()));
    if (mayWake && this.#state === "resting") {
      this.#state = "serving";
      await this.#worker.resume();
    }
    await Promise.all([this.#announce(), this.#rate.renew(), this.calls.stopOrphans()]);
  }

  /** Takes no more jobs, and resolves once those in hand are done. It never does while Redis is away. */
  drain(): Promise<void> {
    this.#state = "draining";
    return this.#worker.close();
  }

  withdraw(): Promise<void> {
    return withdraw(this.redis, this.#id);
  }

  #announce(): Promise<void> {
    const { name: worker, concurrency, rate } = this.service;
    const { name: model, endpoint } = this.calls.target;
    const offer = { version: JOB_VERSION, worker, model, endpoint, concurrency, rate, state: this.#state };
    return announce(this.redis, this.#id, offer);
  }

  async #react(outcome: Outcome): Promise<void> {
    this.service.onOutcome?.(this.model, outcome);
    if (outcome.type === "reply") this.#nextRest = FIRST_REST_BEATS;
    else if (isWorkersFault(outcome)) await this.#rest();
    else if (outcome.kind === "rate_limit" && (outcome.retry_after_ms ?? 0) <= MAX_RETRY_AFTER_MS)
      await this.#rate.pause(Math.max(outcome.retry_after_ms ?? 0, FIRST_BACKOFF_MS));
  }

  /** A worker that fails at once is always free, and would take the calls, and the retries, of those that work. */
  async #rest(): Promise<void> {
    if (!(await this.#othersServe()) || this.#state !== "serving") return;
    this.#state = "resting";
    this.#restLeft = this.#nextRest;
    this.#nextRest = Math.min(MAX_REST_BEATS, this.#nextRest * 2);
    this.service.warn(`Leaving ${this.model} to the other workers for ${(this.#restLeft * BEAT_MS) / 1000} s.`);
    await Promise.all([this.#worker.pause(true), this.#announce()]);
  }

  async #othersServe(): Promise<boolean> {
    const offers = offersFor(await readRoster(this.redis), this.model);
    return offers.some(({ worker, state }) => worker !== this.service.name && state === "serving");
  }
}
