import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, BlockedError, errno } from "../errors.js";
import { isInUse } from "./atomic.js";
import { isAlive, isCertain, isLocal, newOwner, scratchPath } from "./owner.js";

/**
 * A lock between processes that survives its holder's death.
 *
 * The lock is a folder holding one file named after its owner. It is taken by renaming a prepared folder into place,
 * which succeeds only if no other owner's file is there. It is broken by deleting the dead owner's file by name, so two
 * processes that break it at once cannot remove a third one's lock, as they could with a pid file.
 */
export interface Lock {
  release(): void;
}

const WAIT_LIMIT_MS = 60_000;
const TOUCH_EVERY_MS = 5_000;
/** On Windows a scanner may have the owner's file open. Node retries only a recursive removal. */
const REMOVAL = { recursive: true, force: true, maxRetries: 5, retryDelay: 20 };

export async function acquire(path: string): Promise<Lock> {
  const deadline = performance.now() + WAIT_LIMIT_MS;
  for (;;) {
    const lock = tryAcquire(path);
    if (lock) return lock;
    if (performance.now() > deadline) {
      throw new BlockedError("locked", `${path} is still held by process ${holderOf(path)}. Let it finish, or end it.`);
    }
    await sleep(1 + Math.random() * 4);
  }
}

export function tryAcquire(path: string): Lock | undefined {
  if (holderOf(path) !== undefined) return undefined;
  for (const owner of ownersOf(path)) {
    if (!isAlive(owner, join(path, owner))) fs.rmSync(join(path, owner), REMOVAL);
  }
  // Windows cannot rename onto an empty folder.
  removeIfEmpty(path);

  const owner = newOwner();
  const prepared = scratchPath(path, owner);
  fs.mkdirSync(prepared);
  try {
    fs.writeFileSync(join(prepared, owner), "");
    fs.renameSync(prepared, path);
  } catch (error) {
    fs.rmSync(prepared, REMOVAL);
    if (["ENOTEMPTY", "EEXIST", "EPERM"].includes(errno(error) ?? "") || isInUse(error)) return undefined;
    throw error;
  }
  const file = join(path, owner);
  const touching = setInterval(() => fs.utimes(file, new Date(), new Date(), () => {}), TOUCH_EVERY_MS).unref();
  return {
    release() {
      clearInterval(touching);
      fs.rmSync(file, REMOVAL);
      removeIfEmpty(path);
    },
  };
}

/** The process id of the living holder, if there is one. */
export function holderOf(path: string): number | undefined {
  const owner = ownersOf(path).find((name) => isAlive(name, join(path, name)));
  return owner === undefined ? undefined : Number.parseInt(owner, 10);
}

/** Whether its living holder is a process that this one can see and signal. */
export function isHeldHere(path: string): boolean {
  return ownersOf(path).some((name) => isLocal(name) && isAlive(name, join(path, name)));
}

/** Whether its holder's id surely names that very process, and not one that was given the id after its death. */
export function isHolderCertain(path: string): boolean {
  return ownersOf(path).some((name) => isCertain(name, join(path, name)));
}

function ownersOf(path: string): string[] {
  return fs.existsSync(path) ? (attempt(() => fs.readdirSync(path)) ?? []) : [];
}

function removeIfEmpty(path: string): void {
  if (fs.existsSync(path)) attempt(() => fs.rmdirSync(path));
}
