import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { withoutPassword } from "../config/queue.js";
import { errno, InputError, writeFault } from "../errors.js";
import { listen } from "../http/server.js";
import { holderOf, tryAcquire } from "../log/lock.js";
import { daemonLock, type Presence, presencePath, writePresence } from "../run/presence.js";
import { type Invocation, openWork } from "../swarm/project.js";
import type { Result } from "../swarm/result.js";
import { Daemon } from "./daemon.js";

const DEFAULT_PORT = 18500;
const LOCK_CHECK_MS = 250;

export interface Served {
  readonly presence: Presence;
  readonly result: Result;
  /** Resolves if its lock or its `daemon.json` is taken away, as by deleting `.work/`. No command can find it then. */
  readonly lost: Promise<void>;
  close(): Promise<void>;
}

/** Makes this process the project's daemon, with its doors open and its first refresh done. */
export async function serve(
  invocation: Invocation,
  port: number | undefined,
  token = randomBytes(24).toString("base64url"),
): Promise<Served> {
  const work = openWork(invocation);
  const isOurs = () => holderOf(daemonLock(work)) === process.pid;
  let announce = () => {};
  let told = "";
  const daemon = new Daemon(invocation, () => announce());
  const undo: (() => unknown)[] = [];
  const close = async () => {
    announce = () => {};
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    work.prepare();
    mkdirSync(work.path("daemon"), { recursive: true });
    const lock = tryAcquire(daemonLock(work));
    if (!lock) {
      throw new InputError(
        "already_started",
        `Process ${holderOf(daemonLock(work))} is this project's daemon. \`animaworks stop\` ends it.`,
      );
    }
    undo.push(
      () => lock.release(),
      () => isOurs() && rmSync(presencePath(work), { force: true }),
    );

    const lost = new Promise<void>((resolve) => {
      const isFound = () => isOurs() && (told === "" || existsSync(presencePath(work)));
      const timer = setInterval(() => isFound() || resolve(), LOCK_CHECK_MS);
      undo.push(() => clearInterval(timer));
    });

    const server = await openDoors(daemon, token, port);
    // The work is stopped before the doors close, so that a waiting client is told why.
    undo.push(
      () => server.close(),
      () => daemon.close(),
    );
    const result = await daemon.open();

    const { config, model, locale } = invocation;
    const queue = withoutPassword(invocation.queue);
    const flags = { config: typeof config === "string" ? config : undefined, model, queue, locale };
    const presence = (): Presence => ({
      version: 1,
      pid: process.pid,
      port: server.port,
      token,
      wakes: daemon.wakes,
      locale: daemon.locale,
      error: daemon.error,
      flags,
    });
    announce = () => {
      if (JSON.stringify(presence()) !== told && isOurs()) writePresence(work, presence());
      told = JSON.stringify(presence());
    };
    announce();
    return { presence: presence(), result, lost, close };
  } catch (error) {
    await close();
    throw writeFault(work.shown("daemon"), error);
  }
}

/** A port that was asked for must be free. The usual one may be another project's, and then any other will do. */
async function openDoors(daemon: Daemon, token: string, port: number | undefined) {
  const host = { token, context: () => daemon.context(), track: <T>(work: Promise<T>) => daemon.track(work) };
  try {
    return await listen({ ...host, port: port ?? DEFAULT_PORT });
  } catch (error) {
    if (errno(error) !== "EADDRINUSE" && errno(error) !== "EACCES") throw error;
    if (port === undefined) return listen({ ...host, port: 0 });
    const cause = errno(error) === "EACCES" ? "is not allowed" : "is taken";
    throw new InputError(
      "port_taken",
      `Port ${port} ${cause}. Choose another with --port, or any free one with --port 0.`,
    );
  }
}
