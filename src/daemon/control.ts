import { fork } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, BlockedError, InputError, type Warn } from "../errors.js";
import { holderOf, isHeldHere, isHolderCertain } from "../log/lock.js";
import { daemonLock, type Presence, presenceOf, urlOf } from "../run/presence.js";
import type { Work } from "../run/work.js";
import { Result } from "../swarm/result.js";
import { isRecord } from "../text/values.js";

/** A daemon seen from another process. */

const START_WAIT_MS = 120_000;
const STOP_WAIT_MS = 10_000;

export interface Started {
  readonly presence: Presence;
  readonly result: Result;
}

/** What a detached daemon sends its parent. */
export type Word =
  { warning: string } | { started: Started } | { error: { code: string; message: string; exitCode: number } };

/** The living daemon. One that has the lock and is still starting is waited for. */
export async function findDaemon(work: Work): Promise<Presence | undefined> {
  const deadline = performance.now() + START_WAIT_MS;
  while (holderOf(daemonLock(work)) !== undefined) {
    const presence = presenceOf(work);
    if (presence) return presence;
    if (performance.now() > deadline)
      throw new BlockedError(
        "daemon_stuck",
        "This project's daemon has not finished starting. `animaworks stop` ends it.",
      );
    await sleep(50);
  }
  return undefined;
}

/** Starts this program again with these arguments, apart from the terminal, and waits until it serves. */
export function detach(args: readonly string[], warn: Warn): Promise<Started> {
  const child = fork(process.argv[1] ?? "", args, { detached: true, stdio: ["ignore", "ignore", "ignore", "ipc"] });
  return new Promise<Started>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code) =>
      reject(
        new BlockedError(
          "daemon_died",
          `The daemon ended with code ${code}. \`animaworks start --foreground\` shows why.`,
        ),
      ),
    );
    child.on("message", (word: Word) => {
      if ("warning" in word) warn(word.warning);
      else if ("started" in word) resolve(word.started);
      else reject(new (word.error.exitCode === 2 ? InputError : BlockedError)(word.error.code, word.error.message));
    });
  }).finally(() => {
    if (child.connected) child.disconnect();
    child.unref();
  });
}

export async function reload(presence: Presence): Promise<Started> {
  const headers = { authorization: `Bearer ${presence.token}` };
  const response = await fetch(`${urlOf(presence)}/ops/reload`, { method: "POST", headers }).catch(() => {
    throw new BlockedError(
      "daemon_stuck",
      `The daemon (process ${presence.pid}) does not answer. Try \`animaworks restart\`.`,
    );
  });
  const body: unknown = await response.json();
  if (response.ok) return { presence, result: Result.parse(body) };
  const cause = isRecord(body) ? String(body.detail) : response.statusText;
  throw new (response.status < 500 ? InputError : BlockedError)(
    "reload_failed",
    `${cause} The daemon goes on as it was.`,
  );
}

/** Gives the id of the process that it ended, if there was one. Its runs are left to be resumed. */
export async function stopDaemon(work: Work): Promise<number | undefined> {
  const lock = daemonLock(work);
  const pid = holderOf(lock);
  if (pid === undefined) return undefined;
  // The number in another machine's lock, or in one that came with the repository, names some other process here.
  if (!isHeldHere(lock))
    throw new BlockedError(
      "daemon_elsewhere",
      `The daemon runs on another machine or in another container. Stop it there.`,
    );
  if (!isHolderCertain(lock))
    throw new BlockedError(
      "daemon_stuck",
      `The daemon has shown no life for a while, and process ${pid} may by now be another program. End it if it is AnimaWorks, or else delete ${lock}.`,
    );
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    attempt(() => process.kill(pid, signal));
    const deadline = performance.now() + STOP_WAIT_MS;
    while (holderOf(lock) === pid && performance.now() < deadline) await sleep(20);
    if (holderOf(lock) !== pid) return pid;
  }
  throw new BlockedError("daemon_stuck", `Process ${pid} did not end. Check that it is yours to stop.`);
}
