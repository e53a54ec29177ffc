import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { holderOf } from "../../../src/log/lock.js";
import { presenceOf } from "../../../src/run/presence.js";
import { Work } from "../../../src/run/work.js";
import { Daemon } from "./daemon.js";

export interface Link {
  readonly daemon: Daemon;
  readonly work: Work;
}

/**
 * The living daemon of this very folder. The CLI's own test rules out the file of a dead one, and one that came with
 * the repository. A copied folder passes that test, so the daemon is also asked which project it serves.
 */
export async function locate(root: string): Promise<Link | undefined> {
  // Opening a work folder looks through all of it, which is too much for every poll.
  if (holderOf(join(root, ".work", "daemon", "daemon.lock")) === undefined) return undefined;
  const work = new Work(root);
  const presence = presenceOf(work);
  if (!presence) return undefined;
  const daemon = new Daemon(presence.port, presence.token);
  if (!(await daemon.isHealthy().catch(() => false))) return undefined;
  const served = (await daemon.op("currentReview")).root;
  return relative(realpathSync.native(served), realpathSync.native(root)) === "" ? { daemon, work } : undefined;
}
