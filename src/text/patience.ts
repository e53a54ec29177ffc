/** A user's pattern or glob may backtrack for ever, and only a script can be stopped in the middle of a match. */
import { type Context, createContext, Script } from "node:vm";
import { InputError } from "../errors.js";
import { isRecord } from "./values.js";

const LIMIT_MS = 250;
const BATCH = 2000;

let sandbox: Context | undefined;

/** What `work` gives. It may be run again, so it must change nothing. `tooSlow` makes the error. */
export function inTime<T>(work: () => T, tooSlow: () => Error): T {
  sandbox ??= createContext();
  sandbox.work = work;
  for (let timeout = LIMIT_MS; ; ) {
    const before = process.cpuUsage();
    try {
      return new Script("work()").runInContext(sandbox, { timeout });
    } catch (error) {
      if (!isRecord(error) || error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      // The limit is on CPU time, so that a busy machine refuses no sound pattern.
      const { user, system } = process.cpuUsage(before);
      const share = (user + system) / 1000 / LIMIT_MS;
      if (share > 0.75) throw tooSlow();
      timeout = Math.ceil(timeout / Math.max(share, 0.1));
    }
  }
}

export function slowPattern(file: string, owner: string): InputError {
  return new InputError(
    "slow_pattern",
    `${file}: the pattern of ${owner} takes too long. Avoid nested repeats, such as (a+)+.`,
  );
}

/** In batches, so that the limit is one on the pattern and not on the size of the project. */
export function filterInTime<T>(items: readonly T[], test: (item: T) => boolean, tooSlow: () => Error): T[] {
  const kept: T[] = [];
  for (let from = 0; from < items.length; from += BATCH) {
    kept.push(...inTime(() => items.slice(from, from + BATCH).filter(test), tooSlow));
  }
  return kept;
}
