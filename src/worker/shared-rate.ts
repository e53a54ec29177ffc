import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { LEASE_MS, PREFIX, queueOf, Rate } from "../queue/protocol.js";
import { parseOrUndefined } from "../text/values.js";

/** BullMQ holds a worker to a pause only if that worker has a limiter, so each has one that no load can reach. */
export const NO_RATE: Rate = { max: 1e9, duration: 1000 };

/** One model's rate limit, which all its workers keep together. */
export class SharedRate {
  readonly #queue: Queue;
  readonly #key: string;

  constructor(
    private readonly redis: Redis,
    model: string,
    private readonly own: Rate | undefined,
  ) {
    const options = { connection: redis, prefix: PREFIX, skipMetasUpdate: true, skipVersionCheck: true };
    this.#queue = new Queue(queueOf(model), options).on("error", () => {});
    this.#key = `${PREFIX}:rate:${queueOf(model)}`;
  }

  /** The strictest rate of any living worker binds them all. BullMQ would keep it for good, so it has a lease of ours. */
  async renew(): Promise<void> {
    const { own } = this;
    const shared = Rate.safeParse(parseOrUndefined((await this.redis.get(this.#key)) ?? "")).data;
    if (own && (!shared || own.max / own.duration <= shared.max / shared.duration)) {
      await this.redis.set(this.#key, JSON.stringify(own), "PX", LEASE_MS);
      await this.#queue.setGlobalRateLimit(own.max, own.duration);
    } else if (!shared) await this.#queue.removeGlobalRateLimit();
  }

  /** Keeps every worker from taking a job for this long, unless they are held for longer already. */
  async pause(ms: number): Promise<void> {
    const { max } = (await this.#queue.getGlobalRateLimit()) ?? NO_RATE;
    if ((await this.#queue.getRateLimitTtl(max)) < ms) await this.#queue.rateLimit(Math.ceil(ms));
  }
}
