/** The reads that go through whole logs. What they take and give can be passed between threads. */
import type { LogEvent } from "../../../log/event.js";
import { verifyLog } from "../../../log/read.js";
import { storyOf } from "../../../report/why.js";
import { causesOf } from "../../../run/causes.js";
import { findNamed } from "../../../run/named.js";

const MAX_DEPTH = 1000;

const LONG_READS = {
  verify: ([path = ""]: readonly string[], _: null) => verifyLog(path),
  find: (paths: readonly string[], name: string) => findNamed(name, paths, () => {}),
  story(paths: readonly string[], target: LogEvent) {
    const causes = causesOf(target, paths, "both", MAX_DEPTH);
    return { story: storyOf(causes), omitted: causes.omitted };
  },
};

export type LongReads = typeof LONG_READS;

export function longRead(name: keyof LongReads, paths: readonly string[], given: unknown): unknown {
  return LONG_READS[name](paths, given as never);
}
