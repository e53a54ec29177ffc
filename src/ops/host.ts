import type { Context } from "./operation.js";

/** What a server needs of the process that it runs in. */
export interface Host {
  /** Asked afresh for each request: it carries the last good config and the process's stop signal. */
  context(): Context;
  /** Wraps every call of an operation, so that the process can wait for it when it stops. */
  track<T>(work: Promise<T>): Promise<T>;
}
