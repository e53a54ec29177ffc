import { once } from "node:events";
import { appendFileSync, renameSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withoutPassword } from "../config/queue.js";
import { detach, findDaemon, reload, type Started, stopDaemon, type Word } from "../daemon/control.js";
import { attempt, EXIT, Fault, InputError, messageOf } from "../errors.js";
import { resultText } from "../report/terminal/result.js";
import { presenceOf, urlOf } from "../run/presence.js";
import { type Invocation, openWork } from "../swarm/project.js";
import { MB } from "../text/file.js";
import { sayIn } from "../text/locale.js";
import { maskSecrets } from "../text/secrets.js";
import { oneLine } from "../text/strings.js";
import { contextOf, warnAloud } from "./context.js";
import type { Flags as CommonFlags } from "./flags.js";
import { print } from "./output.js";

interface Flags extends CommonFlags {
  readonly foreground?: boolean;
  readonly port?: number;
  /** This process was forked by `start`, which waits to hear from it. */
  readonly detached?: boolean;
}

/** Exits 0 whatever the verdict: starting is what was asked for. */
export async function start(flags: Flags): Promise<number> {
  if (flags.detached) return serveDetached(flags);
  const running = await findDaemon(openWork(contextOf(flags)));
  if (running && flags.foreground)
    throw new InputError(
      "already_started",
      `Process ${running.pid} is this project's daemon. \`animaworks stop\` ends it.`,
    );
  if (flags.foreground) return serveUntilStopped(contextOf(flags), flags, (started) => show(started, flags));
  const stored = { ...flags, queue: withoutPassword(flags.queue) };
  if (!running) {
    try {
      // Anyone on the machine can read a process's arguments, so the queue's password goes by the environment.
      if (flags.queue && flags.queue !== stored.queue) process.env.ANIMAWORKS_QUEUE_URL = flags.queue;
      return show(await detach(argumentsOf(stored), warnAloud), flags);
    } catch (error) {
      // Another `start` got there first, so this one is a reload.
      if (error instanceof Fault && error.code === "already_started") return start(flags);
      throw error;
    }
  }
  const differs = (["config", "model", "queue", "locale"] as const).some(
    (key) => stored[key] !== undefined && stored[key] !== running.flags[key],
  );
  if (differs || (flags.port && flags.port !== running.port))
    warnAloud("The daemon keeps the flags that it started with. `animaworks restart` takes new ones.");
  const { result } = await reload(running);
  // Read again, as the reload may have changed the language.
  return show({ presence: presenceOf(openWork(contextOf(flags))) ?? running, result }, flags);
}

export async function stop(flags: Flags): Promise<number> {
  const work = openWork(contextOf(flags));
  const say = sayIn(flags.locale ?? presenceOf(work)?.locale ?? "en");
  const pid = await stopDaemon(work);
  const words =
    pid === undefined
      ? say("No daemon is running for this project.", "このプロジェクトのデーモンは動いていません。")
      : say(`Stopped the daemon (process ${pid}).`, `デーモン（プロセス ${pid}）を停止しました。`);
  print(process.stdout, [flags.json ? JSON.stringify({ stopped: pid !== undefined, pid: pid ?? null }) : words]);
  return EXIT.ok;
}

/** With the old daemon's port and flags, unless new ones are given. A config that would not start leaves it running. */
export async function restart(given: Flags): Promise<number> {
  const work = openWork(contextOf(given));
  const old = presenceOf(work);
  const flags = { port: old?.port, ...old?.flags, ...given };
  const { loadSetup } = await import("../daemon/setup.js");
  loadSetup({ ...contextOf(flags), warn() {} });
  await stopDaemon(work);
  return start(flags);
}

function argumentsOf(flags: Flags): string[] {
  const valued = (["config", "work", "model", "queue", "locale", "port"] as const).flatMap((key) =>
    flags[key] === undefined ? [] : flags[key] === false ? `--no-${key}` : `--${key}=${flags[key]}`,
  );
  return ["start", "--detached", "-C", resolve(flags.C ?? "."), ...valued];
}

async function serveUntilStopped(
  invocation: Invocation,
  { port }: Flags,
  onStarted: (started: Started) => void,
): Promise<number> {
  const stopped = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  const { serve } = await import("../daemon/serve.js");
  const said = new Set<string>();
  // The config is read again at every save, and its warnings need saying once.
  const warn = (message: string) => {
    if (said.size > 1000) said.clear();
    if (!said.has(message)) invocation.warn(message);
    said.add(message);
  };
  let served = await serve({ ...invocation, warn }, port);
  const { presence, result } = served;
  onStarted({ presence, result });
  for (;;) {
    const isStopped = await Promise.race([stopped, served.lost]);
    await served.close();
    if (isStopped) return EXIT.ok;
    // `.work/` was deleted, so it begins afresh. That fails, and ends it, if the project is gone or has a new daemon.
    served = await despiteDeletion(() => serve({ ...invocation, warn }, presence.port, presence.token));
  }
}

/** A large folder takes a while to delete, and until then whatever is made in it may vanish. */
async function despiteDeletion<T>(begin: () => Promise<T>, tries = 10): Promise<T> {
  try {
    return await begin();
  } catch (error) {
    const isFinal = error instanceof InputError && ["already_started", "not_found", "port_taken"].includes(error.code);
    if (isFinal || tries <= 1) throw error;
    await sleep(500);
    return despiteDeletion(begin, tries - 1);
  }
}

/** Tells its parent how the start went. Later warnings go to a small log, as there is no terminal. */
async function serveDetached(flags: Flags): Promise<number> {
  const tell = (word: Word) =>
    new Promise((sent) => (process.connected && process.send ? process.send(word, sent) : sent(null)));
  try {
    const log = openWork(contextOf(flags)).path("daemon", "daemon.log");
    const warn = (message: string) => {
      void tell({ warning: message });
      attempt(() => statSync(log).size > MB && renameSync(log, `${log}.1`));
      attempt(() => appendFileSync(log, `${new Date().toISOString()} ${oneLine(maskSecrets(message))}\n`));
    };
    return await serveUntilStopped({ ...contextOf(flags), warn }, flags, (started) => void tell({ started }));
  } catch (error) {
    const { code, exitCode } = error instanceof Fault ? error : { code: "internal", exitCode: EXIT.blocked };
    await tell({ error: { code, exitCode, message: messageOf(error) } });
    return exitCode;
  }
}

function show({ presence, result }: Started, { json, foreground, locale }: Flags): number {
  const { pid, token } = presence;
  const url = urlOf(presence);
  // A service's output is kept where others may read it.
  const link = foreground && !process.stdout.isTTY ? url : `${url}/#token=${token}`;
  const say = sayIn(locale ?? presence.locale);
  // The last line says how to name a model, which a daemon that has one must not.
  const summary = resultText(result, say).slice(0, presence.wakes ? -1 : undefined);
  const { gate_decision, artifacts } = result;
  const lines = [
    ...summary,
    say(
      `The daemon (process ${pid}) keeps these reports fresh: ${link}`,
      `デーモン（プロセス ${pid}）がレポートを最新に保ちます: ${link}`,
    ),
  ];
  print(process.stdout, json ? [JSON.stringify({ url, token, pid, gate_decision, artifacts })] : lines);
  return EXIT.ok;
}
