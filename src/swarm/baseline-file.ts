import { existsSync } from "node:fs";
import { writeFault } from "../errors.js";
import { writeWhole } from "../log/atomic.js";
import { acquire } from "../log/lock.js";
import { type Baseline, baselineText, NO_BASELINE, parseBaseline } from "../reduce/baseline.js";
import type { Work } from "../run/work.js";
import { MB, readText } from "../text/file.js";

export const BASELINE = "baseline.json";
const MAX_BYTES = 16 * MB;

/** Unlike the rest of the work folder it is believed when git tracks it: a team commits it, and reviews its diffs. */
export function readBaseline(work: Work): Baseline {
  const [path, shown] = [work.path(BASELINE), work.shown(BASELINE)];
  return existsSync(path) ? parseBaseline(readText(path, shown, MAX_BYTES), shown) : NO_BASELINE;
}

/** Reads it again under a lock, so that no waiver given meanwhile is lost, and a broken file is never replaced. */
export async function editBaseline<Edit extends { readonly baseline: Baseline }>(
  work: Work,
  edit: (baseline: Baseline) => Edit | Promise<Edit>,
): Promise<Edit> {
  work.prepare();
  const lock = await acquire(work.path("baseline.lock")).catch((error) => {
    throw writeFault(work.shown(BASELINE), error);
  });
  try {
    const edited = await edit(readBaseline(work));
    writeWhole(work.path(BASELINE), baselineText(edited.baseline), { durable: true });
    return edited;
  } finally {
    lock.release();
  }
}
