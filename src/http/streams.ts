import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Context as Call, Hono } from "hono";
import { messageOf } from "../errors.js";
import type { LogEvent } from "../log/event.js";
import { eventIn } from "../ops/handlers/run-reads.js";
import { shelfOf } from "../ops/handlers/served/shelf.js";
import { pulseOf } from "../ops/handlers/views/pulse.js";
import type { Host } from "../ops/host.js";
import { Refusal } from "./faults.js";
import { type Feed, runFeed, WorkFeed } from "./feed.js";
import type { Env } from "./guards.js";

export const MAX_STREAMS = 64;
/** A busy log is asked often, and a quiet one less and less. */
const POLL_MS = { busy: 25, idle: 500 };
const KEEP_ALIVE_MS = 15_000;
const EVENTS_IN_A_ROW = 200;

type Telling = (event: LogEvent) => unknown;

export const STREAMS = [
  { path: "/events/stream", name: "stream_events", summary: "Follow every log from now on: runs, plan and team" },
  { path: "/events/pulse", name: "stream_pulses", summary: "As /events/stream, with only who did what, and for whom" },
  { path: "/runs/{run_id}/events/stream", name: "stream_run", summary: "Follow one run from its start to its end" },
];

export function serveStreams(app: Hono<Env>, host: Host, closing: AbortSignal): void {
  const open = new Set<AbortController>();
  closing.addEventListener("abort", () => {
    for (const stream of open) stream.abort();
  });
  const afterOf = (c: Call<Env>) => c.req.header("last-event-id") || c.req.query("after") || undefined;

  const serve = (c: Call<Env>, feed: Feed, tell: Telling = (event) => event) => {
    if (open.size >= MAX_STREAMS) {
      throw new Refusal(429, "too_many_streams", `${MAX_STREAMS} streams are open already. Close one, then try again.`);
    }
    const headers = { "content-type": "text/event-stream", "cache-control": "no-store" };
    const { incoming, outgoing } = c.env;
    if (incoming.method === "HEAD" || outgoing.destroyed || closing.aborted) return c.body(null, 200, headers);
    const stream = new AbortController();
    open.add(stream);
    outgoing.on("close", () => stream.abort()).writeHead(200, headers);
    pump(feed, tell, outgoing, stream.signal)
      .catch((error) => stream.signal.aborted || host.context().warn(`An event stream ended: ${messageOf(error)}`))
      .finally(() => {
        open.delete(stream);
        outgoing.end();
      });
    return RESPONSE_ALREADY_SENT;
  };

  const follow = (isBrief: boolean) => async (c: Call<Env>) => {
    const context = host.context();
    const shelf = shelfOf(context);
    const feed = new WorkFeed(shelf, afterOf(c), isBrief);
    // The feed asks which runs have ended. Finding out here leaves room for other requests.
    await shelf.summaries(context.warn);
    return serve(c, feed, isBrief ? (event) => pulseOf(shelf, event) : undefined);
  };
  app.get("/events/stream", follow(false));
  app.get("/events/pulse", follow(true));

  app.get("/runs/:run_id/events/stream", (c) => {
    const shelf = shelfOf(host.context());
    const id = shelf.find(c.req.param("run_id"));
    const [index, after] = [shelf.index(id), afterOf(c) ?? "0"];
    const from = after === "0" ? 0 : (index.places.get(eventIn(index, after)) ?? 0) + 1;
    // 204 is how a server tells an EventSource to stop reconnecting.
    const isOver = from === index.state.events && index.state.status !== "running";
    return isOver ? c.body(null, 204) : serve(c, runFeed(shelf, id, from));
  });
}

async function pump(feed: Feed, tell: Telling, out: ServerResponse, signal: AbortSignal): Promise<void> {
  const write = async (text: string) => out.write(text) || once(out, "drain", { signal });
  await write(feed.start === undefined ? ": open\n\n" : `id: ${feed.start}\n\n`);
  let [pause, quietFor, sent] = [POLL_MS.busy, 0, 0];
  while (!signal.aborted) {
    const item = feed.next();
    if (item === "ended") return;
    if (item !== "quiet") {
      await write(`id: ${item.id}\ndata: ${JSON.stringify(tell(item.event))}\n\n`);
      [pause, quietFor] = [POLL_MS.busy, 0];
      if (++sent % EVENTS_IN_A_ROW === 0) await breathe();
      continue;
    }
    quietFor += pause;
    if (quietFor >= KEEP_ALIVE_MS) {
      quietFor = 0;
      await write(": alive\n\n");
    }
    await sleep(pause, undefined, { signal });
    pause = Math.min(pause * 2, POLL_MS.idle);
  }
}
