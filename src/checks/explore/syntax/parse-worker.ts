// A thread that lowers the batches that it is sent. It is an entry point of its own in the bundle.
import { parentPort } from "node:worker_threads";
import { type Batch, claim, lowerBatch } from "./batch.js";

let previous = Promise.resolve();

parentPort?.on("message", ({ id, batch }: { id: number; batch: Batch }) => {
  // In turn, or all would be claimed while the first grammar loads.
  previous = previous.then(async () => {
    if (claim(batch)) parentPort?.postMessage({ id, lowered: await lowerBatch(batch) });
  });
});
