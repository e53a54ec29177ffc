import { setTimeout as sleep } from "node:timers/promises";
import type { QueueAddress } from "../config/queue.js";
import { Link } from "../queue/connection.js";
import { BEAT_MS, channelOf, OUTAGE_BEATS } from "../queue/protocol.js";
import { type Service, Station } from "./station.js";

const DRAIN_POLL_MS = 20;

export interface Working {
  /** How many calls are in flight. */
  readonly busy: number;
  /** Takes no more jobs, finishes the calls in flight, and disconnects. */
  drain(): Promise<void>;
  /** Ends the calls in flight, which their coordinators then hand to another worker. */
  stopCalls(): void;
}

/** Serves models from a queue. A queue that is away at the start is an error; later, it is waited for. */
export async function startWorker(
  address: QueueAddress,
  models: readonly string[],
  service: Service,
  signal: AbortSignal,
): Promise<Working> {
  const link = new Link(address);
  const stations: Station[] = [];
  const stopCall = (id: string) => {
    for (const { calls } of stations) calls.stop(id);
  };
  const stopCalls = () => {
    for (const { calls } of stations) calls.stopAll();
  };
  const busy = () => stations.reduce((sum, { calls }) => sum + calls.size, 0);

  await link.open(channelOf(service.name), stopCall, signal);
  stations.push(...models.map((model) => new Station(link.commands, model, service)));
  try {
    await link.within(signal, () => Promise.all(stations.map((station) => station.start())));
  } catch (error) {
    for (const station of stations) void station.drain();
    throw error;
  }

  let missed = 0;
  let isBeating = false;
  let hasWarned = false;
  let trouble: unknown;
  const timer = setInterval(async () => {
    const isFailing = ++missed > OUTAGE_BEATS || !link.isConnected || trouble !== undefined;
    if (isFailing && !hasWarned) service.warn(`${link.fault(trouble).message} Still trying.`);
    hasWarned ||= isFailing;
    // By now their runs have given up, and no stop could reach these calls.
    if (missed > OUTAGE_BEATS) stopCalls();
    if (isBeating) return;
    isBeating = true;
    try {
      await Promise.all([link.listener.ping(), ...stations.map((station) => station.beat())]);
      if (hasWarned) service.warn(`The queue at ${address.shown} answers again.`);
      [missed, trouble, hasWarned] = [0, undefined, false];
    } catch (error) {
      trouble = error;
    } finally {
      isBeating = false;
    }
  }, BEAT_MS);

  return {
    get busy() {
      return busy();
    },
    async drain() {
      let isDrained = false;
      void Promise.all(stations.map((station) => station.drain())).then(() => {
        isDrained = true;
      });
      // With Redis away BullMQ never finishes closing, and only a call in flight is worth waiting for.
      while (!isDrained && missed <= OUTAGE_BEATS && (link.isConnected || busy() > 0)) await sleep(DRAIN_POLL_MS);
      clearInterval(timer);
      await link.close(() => Promise.all(stations.map((station) => station.withdraw())));
    },
    stopCalls,
  };
}
