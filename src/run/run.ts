import { setMaxListeners } from "node:events";
import { mkdirSync } from "node:fs";
import { VERSION } from "../config/packaged.js";
import {
  BlockedError,
  Fault,
  InputError,
  InterruptedError,
  messageOf,
  WaitingError,
  type Warn,
  writeFault,
} from "../errors.js";
import type { Draft, LogEvent } from "../log/event.js";
import { newId } from "../log/ids.js";
import { Journal } from "../log/journal.js";
import { holderOf, type Lock, tryAcquire } from "../log/lock.js";
import type { Cause, Recorded, Recorder, StepOptions } from "../model/recorder.js";
import { maskSecrets } from "../text/secrets.js";
import { sha256 } from "../text/strings.js";
import { type Command, decide } from "./decide.js";
import { watchSilence } from "./silence.js";
import { type RunState, runFold, stepId } from "./state.js";
import type { Work } from "./work.js";

/** How soon a driver sees that another process aborted its run. */
const POLL_MS = 100;

export function driverLock(work: Work, id: string): string {
  return work.path("runs", id, "driver.lock");
}

function stepHash(input: unknown): string {
  return sha256(JSON.stringify([VERSION, input]));
}

/** A run's log, with the state machines in front of it. Any process may open one; only one may `drive` it. */
export class Run implements Recorder {
  readonly #journal: Journal<RunState>;
  readonly #stop = new AbortController();
  #waits = 0;
  #driving = false;
  /** Set once a stopped driver has let go. Work that it left in the air must not write, as another may drive by now. */
  #retired = false;

  constructor(
    readonly work: Work,
    readonly id: string,
    warn: Warn,
  ) {
    const isBusy = () => this.#waits > 0 && !this.signal.aborted;
    this.#journal = new Journal(work.runLog(id), runFold, { runId: id, warn, isBusy });
    // Each call in flight listens, and `concurrency` bounds those.
    setMaxListeners(0, this.#stop.signal);
  }

  get state(): RunState {
    return this.#journal.state;
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  async send(command: Command): Promise<LogEvent> {
    const events = await this.#journal.commit((state): Draft[] => {
      if (this.#retired) this.signal.throwIfAborted();
      // A driver that is refused because its run was aborted has not made a mistake.
      if (this.#driving && this.#noticeAbort(state)) this.signal.throwIfAborted();
      return decide(command, state, newId);
    });
    return events[events.length - 1] as LogEvent;
  }

  /** Sets a torn last line aside. */
  mend(): Promise<void> {
    return this.#journal.mend();
  }

  async record(event: string, payload: LogEvent["payload"], cause: Cause): Promise<string> {
    return (await this.send({ type: "record", event, payload, ...cause })).id;
  }

  async step<T>(
    key: string,
    input: unknown,
    work: () => T | Promise<T>,
    options: StepOptions<T>,
  ): Promise<Recorded<T>> {
    this.signal.throwIfAborted();
    const step_hash = stepHash(input);
    const known = this.#logged<T>(key, step_hash);
    if (known) return known;
    const output = await work();
    const { type = "step.completed", describe, actor, task_id } = options;
    const { payload, parents = options.parents } = describe?.(output) ?? {};
    const stored = { key, step_hash, ...payload, output };
    const event = await this.send({ type: "record", event: type, payload: stored, actor, task_id, parents });
    // The logged value, not the computed one: a resumed run must see exactly what this one saw.
    return { value: event.payload.output as T, event: event.id, replayed: false };
  }

  /** What a step gave, if it has been done. */
  recall<T>(key: string, input: unknown): Recorded<T> | undefined {
    return this.#logged(key, stepHash(input));
  }

  #logged<T>(key: string, hash: string): Recorded<T> | undefined {
    const known = this.state.steps.get(stepId(key, hash));
    return known && { value: known.output as T, event: known.event, replayed: true };
  }

  /** Logs that something happened, once however often the run is resumed. Gives the event's id. */
  async note(key: string, type: string, payload: LogEvent["payload"], cause: Cause): Promise<string> {
    const options = { type, describe: () => ({ payload }), ...cause };
    return (await this.step(key, [payload, cause.parents], () => undefined, options)).event;
  }

  async waiting<T>(wait: () => Promise<T>): Promise<T> {
    this.#waits++;
    try {
      return await wait();
    } finally {
      this.#waits--;
    }
  }

  /**
   * Begins or resumes the run, and does `work` as its only driver. If the work is stopped, the log says why, and
   * the run can be resumed.
   */
  async drive<T>(
    opening: () => Extract<Command, { type: "start" | "resume" }>,
    watch: { readonly signal?: AbortSignal; readonly silenceSeconds: number },
    work: () => Promise<T>,
  ): Promise<T> {
    const lock = this.#takeWheel();
    const stopWatching = this.#watch(watch.signal, watch.silenceSeconds);
    try {
      await this.send(opening());
      this.#driving = true;
      this.signal.throwIfAborted();
      const stopped = new Promise<never>((_, reject) =>
        this.signal.addEventListener("abort", () => reject(this.signal.reason)),
      );
      return await Promise.race([work(), stopped]);
    } catch (thrown) {
      const error = this.signal.aborted ? this.signal.reason : thrown;
      this.#stop.abort(error);
      if (this.#driving) await this.#pause(error);
      throw error;
    } finally {
      this.#driving = false;
      this.#retired = true;
      stopWatching();
      lock.release();
    }
  }

  #takeWheel(): Lock {
    const path = driverLock(this.work, this.id);
    let lock: Lock | undefined;
    try {
      this.work.prepare();
      mkdirSync(this.work.path("runs", this.id), { recursive: true });
      lock = tryAcquire(path);
    } catch (error) {
      throw writeFault(this.work.shown("runs"), error);
    }
    if (lock) {
      this.work.sweep();
      return lock;
    }
    throw new InputError(
      "already_running",
      `Run ${this.id} is being driven by process ${holderOf(path)}. Let it finish, or stop it with \`animaworks abort\`.`,
    );
  }

  #watch(outside: AbortSignal | undefined, silenceSeconds: number): () => void {
    const interrupt = () =>
      this.#stop.abort(
        new InterruptedError("interrupted", `Run ${this.id} was interrupted. \`animaworks resume\` continues it.`),
      );
    if (outside?.aborted) interrupt();
    outside?.addEventListener("abort", interrupt);
    const poll = setInterval(() => {
      try {
        this.#noticeAbort(this.#journal.refresh());
      } catch (error) {
        this.#stop.abort(error);
      }
    }, POLL_MS);
    const probe = { activity: () => this.state.last?.timestamp ?? "", excused: () => this.#waits > 0 };
    const unwatch = watchSilence(silenceSeconds, probe, (silence) => {
      const message = `Run ${this.id} was stopped after ${silenceSeconds} s of silence. \`animaworks resume\` tries again.`;
      const stop = () => this.#stop.abort(new BlockedError("silence", message));
      this.record("system.silence_detected", { ...silence }, { actor: "system", parents: [] }).then(stop, stop);
    });
    return () => {
      outside?.removeEventListener("abort", interrupt);
      clearInterval(poll);
      unwatch();
    };
  }

  #noticeAbort({ status, ending }: RunState): boolean {
    if (status === "aborted")
      this.#stop.abort(new InterruptedError("aborted", `Run ${this.id} was aborted: ${ending}`));
    return status === "aborted";
  }

  // Even a fault of ours leaves the run open: what was paid for stays usable once the fault is mended.
  async #pause(error: unknown): Promise<void> {
    const reason =
      error instanceof WaitingError ? "waiting" : error instanceof InterruptedError ? "interrupted" : "blocked";
    const message = maskSecrets(messageOf(error));
    try {
      if (!(error instanceof Fault))
        await this.record("system.error", { error: message }, { actor: "system", parents: [] });
      await this.send({ type: "pause", reason, message, actor: "system" });
    } catch {
      // The run was aborted, or its log cannot be written. Either way `error` is what the user needs to see.
    }
  }
}
