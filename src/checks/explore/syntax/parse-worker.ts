// A thread that lowers the batches that it is sent. It is an entry point of its own in the bundle.
import { parentPort } from "node:worker_threads";
import { loadGrammar, lowerText } from "./lower-text.js";
import type { Text } from "./pool.js";

parentPort?.on("message", async ({ id, texts }: { id: number; texts: Text[] }) => {
  for (const { grammar } of texts) await loadGrammar(grammar);
  parentPort?.postMessage({ id, lowered: texts.map(({ grammar, text }) => lowerText(grammar, text)) });
});
