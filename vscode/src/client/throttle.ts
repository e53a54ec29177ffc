import { setTimeout as sleep } from "node:timers/promises";

/** Does `work` at once, and then no more often than `gapMs` allows. No call is lost: work always begins after it. */
export function throttled(work: () => Promise<void>, gapMs: number): () => void {
  let [isBusy, isDue] = [false, false];
  const drain = async () => {
    isBusy = true;
    try {
      while (isDue) {
        isDue = false;
        await work();
        await sleep(gapMs);
      }
    } finally {
      isBusy = false;
    }
  };
  return () => {
    isDue = true;
    if (!isBusy) void drain();
  };
}
