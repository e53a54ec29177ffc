import { existsSync, rmSync } from "node:fs";
import type { Warn } from "../errors.js";
import { renamePatiently } from "../log/atomic.js";
import { tryAcquire } from "../log/lock.js";
import { scratchPath } from "../log/owner.js";
import { readEvents } from "../log/read.js";
import { driverLock } from "./run.js";
import type { Work } from "./work.js";

/** The runs that the plan's history names. They are kept, so that `why` on a diff still reaches its causes. */
export function citedRuns(work: Work, warn: Warn): Set<string | null> {
  const cited = new Set<string | null>();
  for (const event of existsSync(work.planLog) ? readEvents(work.planLog, warn) : []) cited.add(event.run_id);
  return cited;
}

/** Under the driver's lock, so that nobody resumes it meanwhile, and moved first, so that no half run is ever seen. */
export function removeRun(work: Work, id: string): boolean {
  const lock = tryAcquire(driverLock(work, id));
  if (!lock) return false;
  try {
    const bin = scratchPath(work.path("pruned"));
    renamePatiently(work.path("runs", id), bin);
    rmSync(bin, { recursive: true, force: true, maxRetries: 5 });
  } finally {
    lock.release();
  }
  return true;
}
