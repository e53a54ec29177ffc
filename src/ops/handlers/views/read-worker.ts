import { parentPort, workerData } from "node:worker_threads";
import { Fault } from "../../../errors.js";
import { longRead } from "./long-reads.js";

try {
  parentPort?.postMessage({ value: longRead(workerData.name, workerData.paths, workerData.given) });
} catch (error) {
  if (!(error instanceof Fault)) throw error;
  parentPort?.postMessage({ fault: { code: error.code, message: error.message } });
}
