import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { InputError } from "../../../errors.js";
import { MB } from "../../../text/file.js";
import { type LongReads, longRead } from "./long-reads.js";

/** Less than this is read sooner than a thread is started. */
const MAX_INLINE = 2 * MB;
/** It is there beside the bundle, but not beside the sources. */
const WORKER = new URL("read-worker.js", import.meta.url);

const threads = new PQueue({ concurrency: 2 });

/** Reads long logs in another thread, so that the daemon goes on answering meanwhile. */
export async function readAside<Name extends keyof LongReads>(
  name: Name,
  paths: readonly string[],
  given: Parameters<LongReads[Name]>[1],
): Promise<ReturnType<LongReads[Name]>> {
  const size = paths.reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  if (size <= MAX_INLINE || !existsSync(WORKER)) return longRead(name, paths, given) as ReturnType<LongReads[Name]>;
  const [{ value, fault }] = await threads.add(() =>
    once(new Worker(WORKER, { workerData: { name, paths, given } }), "message"),
  );
  if (fault) throw new InputError(fault.code, fault.message);
  return value;
}
