import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import type { Context } from "../ops/operation.js";

export type Caller = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Runs a job that either the host or the client can interrupt, and tells the client how it goes, if it asked. */
export async function callJob<T>(context: Context, caller: Caller, job: (context: Context) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  // Not `AbortSignal.any`: on Node 20 the host's long-lived signal would keep a trace of every call.
  const signals = [context.signal ?? [], caller.signal].flat();
  for (const signal of signals) signal.addEventListener("abort", interrupt);
  if (signals.some((signal) => signal.aborted)) interrupt();
  const progressToken = caller._meta?.progressToken;
  let progress = 0;
  const watch: Context["watch"] = (org) => {
    const tellHost = context.watch?.(org);
    return (update) => {
      tellHost?.(update);
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message: `${update.anima}: ${update.state}` };
      // A client that has gone misses nothing that the log lacks.
      caller.sendNotification({ method: "notifications/progress", params }).catch(() => {});
    };
  };
  try {
    return await job({ ...context, signal: stop.signal, watch });
  } finally {
    for (const signal of signals) signal.removeEventListener("abort", interrupt);
  }
}
