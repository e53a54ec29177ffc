/** Who serves what. Each offer is a key that expires unless it is renewed, so no machine's clock matters. */
import type { Redis } from "ioredis";
import { parseOrUndefined } from "../text/values.js";
import { channelOf, JOB_VERSION, LEASE_MS, Offer, PREFIX, type Rate } from "./protocol.js";

const ROSTER = `${PREFIX}:offers`;

export async function announce(redis: Redis, id: string, offer: Offer): Promise<void> {
  const key = `${ROSTER}:${id}`;
  await Promise.all([
    redis.set(key, JSON.stringify(offer), "PX", LEASE_MS),
    redis.sadd(ROSTER, key),
    redis.pexpire(ROSTER, LEASE_MS),
  ]);
}

export async function withdraw(redis: Redis, id: string): Promise<void> {
  await redis.del(`${ROSTER}:${id}`);
}

export async function readRoster(redis: Redis): Promise<Offer[]> {
  const keys = await redis.smembers(ROSTER);
  const texts = keys.length > 0 ? await redis.mget(keys) : [];
  const gone = keys.filter((_, i) => texts[i] === null);
  if (gone.length > 0) await redis.srem(ROSTER, gone);
  return texts.flatMap((text) => Offer.safeParse(parseOrUndefined(text ?? "")).data ?? []);
}

/** Those of these coordinators or workers that no longer listen. */
export async function absentOf(redis: Redis, names: readonly string[]): Promise<Set<string>> {
  const each = [...new Set(names)];
  const counts = each.length > 0 ? await redis.pubsub("NUMSUB", ...each.map(channelOf)) : [];
  return new Set(each.filter((_, i) => Number(counts[2 * i + 1]) === 0));
}

/** The offers that a job for this model can reach. */
export function offersFor(roster: readonly Offer[], model: string): Offer[] {
  return roster.filter((offer) => offer.model === model && offer.version === JOB_VERSION);
}

/** How many calls the workers of a model take at once. */
export function capacityFor(roster: readonly Offer[], model: string): number {
  return offersFor(roster, model).reduce((sum, offer) => sum + (offer.state === "serving" ? offer.concurrency : 0), 0);
}

/** Why a model has no worker, and what to do about it. */
export function whyUnserved(roster: readonly Offer[], model: string, queue: string): string {
  const other = roster.find((offer) => offer.model === model);
  if (other) {
    const older = other.version < JOB_VERSION ? "the workers" : "this machine";
    return (
      `The workers of ${model} at ${queue} take jobs of version ${other.version}, and this AnimaWorks writes version ` +
      `${JOB_VERSION}. Upgrade AnimaWorks on ${older}.`
    );
  }
  const served = [...new Set(roster.map((offer) => offer.model))].sort();
  const others = served.length > 0 ? ` Its workers serve ${served.slice(0, 10).join(", ")}.` : "";
  return `No worker serves ${model} at ${queue}.${others} Start one with \`animaworks worker --model ${model}\`.`;
}

export function rateText(rate: Rate | undefined): string {
  return rate ? `, ${rate.max} in ${rate.duration / 1000} s among all its workers` : "";
}
