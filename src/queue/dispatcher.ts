import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { QueueAddress } from "../config/queue.js";
import { BlockedError, type Fault } from "../errors.js";
import type { ModelReply, ModelRequest } from "../model/model.js";
import { Link } from "./connection.js";
import { type Listeners, Outbox } from "./outbox.js";
import { BEAT_MS, channelOf, JOB_VERSION, type Offer, OUTAGE_BEATS } from "./protocol.js";
import { capacityFor, offersFor, readRoster, whyUnserved } from "./roster.js";

/** Time enough for a worker that is just starting, or is finding a restarted Redis. */
const UNSERVED_BEATS = 6;
const IDLE_NOTICE_BEATS = 10;

export interface Terms {
  readonly models: readonly string[];
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
  /** Tells the user at once. It is no warning of the result, which must not depend on where the calls were made. */
  readonly notice: (message: string) => void;
  /** What to do once a fault is mended. It ends the fault's message. */
  readonly afterwards?: string;
  /** Hears how many calls the workers take at once. */
  readonly onCapacity?: (calls: number) => void;
}

/** The coordinator's end of the queue: hands out one run's calls, and watches that somebody is there to make them. */
export class Dispatcher {
  readonly #id = randomUUID();
  readonly #link: Link;
  readonly #outbox: Outbox;
  readonly #endpoints = new Map<string, string>();
  readonly #unserved = new Map<string, number>();
  readonly #told = new Set<string>();
  #roster: readonly Offer[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** How many beats ago the look that is still unanswered began. */
  #unanswered: number | undefined;
  #idle = 0;

  constructor(
    address: QueueAddress,
    private readonly terms: Terms,
  ) {
    this.#link = new Link(address, terms.afterwards);
    this.#outbox = new Outbox(this.#link, this.#id, (message) => this.#notice(message));
  }

  get roster(): readonly Offer[] {
    return this.#roster;
  }

  async open(): Promise<void> {
    await this.#link.open(channelOf(this.#id), (message) => this.#outbox.hear(message), this.terms.signal);
    this.#timer = setInterval(() => this.#beat(), BEAT_MS);
    await this.#link.within(this.terms.signal, () => this.#readRoster());
  }

  /** Throws unless every model has a worker within a few seconds. */
  async awaitWorkers(): Promise<void> {
    for (let beats = 0; ; beats++) {
      const missing = this.terms.models.find((model) => offersFor(this.#roster, model).length === 0);
      if (missing === undefined) break;
      if (beats === UNSERVED_BEATS) throw this.#noWorker(missing);
      await sleep(BEAT_MS, undefined, { signal: this.terms.signal });
    }
    for (const model of this.terms.models) this.endpointOf(model);
  }

  /** Fixed for the run. Workers on several servers have no one endpoint, and share a cache of their own. */
  endpointOf(model: string): string {
    const known = this.#endpoints.get(model);
    if (known) return known;
    const [one, ...others] = new Set(offersFor(this.#roster, model).map((offer) => offer.endpoint));
    if (one === undefined) throw this.#noWorker(model);
    this.#endpoints.set(model, (others.length === 0 && one) || "queue:");
    return this.endpointOf(model);
  }

  call(request: ModelRequest, listeners: Listeners): Promise<ModelReply> {
    const job = {
      version: JOB_VERSION,
      coordinator: this.#id,
      request,
      timeout_seconds: this.terms.timeoutSeconds,
      stream: listeners.onText !== undefined,
    };
    return this.#outbox.send(job, listeners);
  }

  close(): Promise<void> {
    clearInterval(this.#timer);
    const closed = this.#outbox.close();
    return this.#link.close(() => closed);
  }

  #beat(): void {
    if (this.#unanswered === undefined) {
      this.#unanswered = 0;
      this.#look()
        .catch((error) => this.#outbox.failAll(this.#link.fault(error)))
        .finally(() => {
          this.#unanswered = undefined;
        });
    } else if (++this.#unanswered >= OUTAGE_BEATS) this.#outbox.failAll(this.#link.fault());
    else if (!this.#link.isConnected)
      this.#notice(
        `The connection to the queue at ${this.#link.address.shown} is lost. Trying for a few seconds more.`,
      );
  }

  async #look(): Promise<void> {
    await this.#readRoster();
    await this.#outbox.sweep();
    const { models, isWaiting } = this.#outbox.standing();
    for (const model of this.terms.models) {
      const beats = offersFor(this.#roster, model).length > 0 ? 0 : (this.#unserved.get(model) ?? 0) + 1;
      this.#unserved.set(model, beats);
      if (beats > UNSERVED_BEATS && models.has(model)) this.#outbox.failAll(this.#noWorker(model));
    }
    const isServed = [...models].every((model) => this.#unserved.get(model) === 0);
    this.#idle = isWaiting && isServed ? this.#idle + 1 : 0;
    if (this.#idle === IDLE_NOTICE_BEATS) {
      this.#notice(
        "Calls are waiting for a worker: all are busy with other runs, stopping, or held by a rate limit. " +
          "`animaworks doctor` lists them.",
      );
    }
  }

  async #readRoster(): Promise<void> {
    this.#roster = await readRoster(this.#link.commands);
    const capacity = this.terms.models.reduce((sum, model) => sum + capacityFor(this.#roster, model), 0);
    if (capacity > 0) this.terms.onCapacity?.(capacity);
  }

  #notice(message: string): void {
    if (!this.#told.has(message)) this.terms.notice(message);
    this.#told.add(message);
  }

  #noWorker(model: string): Fault {
    const why = whyUnserved(this.#roster, model, this.#link.address.shown);
    return new BlockedError("no_worker", why + (this.terms.afterwards ?? ""));
  }
}
