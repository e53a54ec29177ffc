import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { resolve } from "node:path";
import { addressOf } from "../config/queue.js";
import { loadSettings, type Settings } from "../config/settings.js";
import { EXIT, InputError } from "../errors.js";
import { findEndpoint, publicUrl } from "../model/endpoint.js";
import { withQueuePackages } from "../queue/optional.js";
import type { Rate } from "../queue/protocol.js";
import { rateText } from "../queue/roster.js";
import { count } from "../text/locale.js";
import type { Outcome } from "../worker/calls.js";
import { warnAloud } from "./context.js";
import type { Flags as CommonFlags } from "./flags.js";
import { print } from "./output.js";

/** A failing server fails every call alike, and once in this long is enough to say so. */
const REPEAT_MS = 10_000;
const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 };

interface Flags extends CommonFlags {
  readonly models?: readonly string[];
  readonly credential?: string;
  readonly concurrency?: number;
  readonly rate?: string;
}

/** `animaworks worker`. Serves until a signal drains it, and a second one ends its calls. */
export async function work(flags: Flags): Promise<number> {
  const { address, models, endpoint, concurrency, rate } = termsOf(flags);
  const { startWorker } = await withQueuePackages(() => import("../worker/worker.js"));
  // Containers may share a host name, and all be process 1.
  const name = `${hostname()}:${process.pid}:${randomBytes(2).toString("hex")}`;
  const tally = { reply: 0, failure: 0 };
  const warn = sparingly(warnAloud);
  const onOutcome = (model: string, outcome: Outcome) => {
    tally[outcome.type]++;
    if (outcome.type === "failure") warn(`${model}: ${outcome.message}`);
  };
  const service = { name, endpoint, concurrency, rate, warn, onOutcome };
  const working = await startWorker(address, models, service, new AbortController().signal);
  const first = nextSignal();

  const about = { worker: name, queue: address.shown, models, endpoint: publicUrl(endpoint), concurrency };
  const limits = `${count(concurrency, "call")} at once${models.length > 1 ? " each" : ""}${rateText(rate)}`;
  print(process.stdout, [
    flags.json
      ? JSON.stringify(about)
      : `Worker ${name} serves ${models.join(", ")} at ${about.endpoint} (${limits}), for ${address.shown}.`,
  ]);

  await first;
  const second = nextSignal().then(() => "ended" as const);
  if (working.busy > 0) print(process.stderr, [`Finishing ${count(working.busy, "call")}. A second signal ends them.`]);
  const drained = working.drain();
  const isEnded = (await Promise.race([drained, second])) === "ended";
  if (isEnded) working.stopCalls();
  await drained;
  print(process.stderr, [`Stopped after ${count(tally.reply, "answer")} and ${count(tally.failure, "failure")}.`]);
  return isEnded ? EXIT.interrupted : EXIT.ok;
}

/** From the flags, the environment and the user's own config. The folder that it is started in has no say. */
function termsOf(flags: Flags) {
  const settings = loadSettings(resolve(flags.C ?? "."), { config: flags.config ?? {}, queue: flags.queue }, () => {});
  if (!settings.queue) {
    throw new InputError("no_queue", "A worker needs a queue. Set ANIMAWORKS_QUEUE_URL, or give --queue redis://HOST.");
  }
  const address = addressOf(settings.queue);
  const models = modelsOf(flags, settings);
  const endpoint = findEndpoint(settings, flags.credential);
  if (!endpoint) {
    throw new InputError(
      "no_endpoint",
      "A worker needs a key or an endpoint of its own. Set OPENAI_API_KEY or OPENAI_BASE_URL, or name a credential " +
        "from ~/.animaworks/config.json with --credential.",
    );
  }
  const concurrency = flags.concurrency ?? settings.concurrency;
  return { address, models, endpoint, concurrency, rate: flags.rate === undefined ? undefined : rateOf(flags.rate) };
}

function modelsOf({ everyModel = [], models = [] }: Flags, { model = "", strongModel = "" }: Settings): string[] {
  const named = [...everyModel, ...models];
  const given = named.length > 0 ? named : [model, strongModel];
  const names = given.flatMap((list) => list.split(",")).flatMap((name) => name.trim() || []);
  if (names.length > 0) return [...new Set(names)];
  throw new InputError("no_model", "A worker must say which models it serves. Give --model NAME, or --models A,B.");
}

function rateOf(text: string): Rate {
  const [, max, unit = ""] = /^([1-9]\d{0,7}) ?\/ ?(s|sec|second|m|min|minute|h|hr|hour)$/i.exec(text.trim()) ?? [];
  const duration = UNITS[unit.charAt(0).toLowerCase()];
  if (duration) return { max: Number(max), duration };
  throw new InputError("usage", "--rate takes calls for each second, minute or hour, as in 10/s, 500/min or 9000/h.");
}

/** Once it has come, a further signal has its usual effect. */
function nextSignal(): Promise<void> {
  return new Promise((resolve) => {
    const hear = () => {
      process.off("SIGINT", hear).off("SIGTERM", hear);
      resolve();
    };
    process.on("SIGINT", hear).on("SIGTERM", hear);
  });
}

function sparingly(tell: (message: string) => void): (message: string) => void {
  const recent = new Set<string>();
  return (message) => {
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), REPEAT_MS).unref();
    tell(message);
  };
}
