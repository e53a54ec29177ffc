import { existsSync } from "node:fs";
import * as z from "zod";
import { newId } from "../log/ids.js";
import type { Office } from "../mail/office.js";
import { TeamRecord } from "../mail/records.js";
import type { Context } from "../ops/operation.js";
import { operations } from "../ops/table.js";
import { inspectRun } from "../run/inspect.js";
import { startJob } from "../swarm/drive.js";
import type { CronJob, Heartbeat } from "./schedules.js";
import type { Setup } from "./setup.js";

const Firing = z.object({ at: z.number(), run: z.string().nullable() });
const Waking = z.object({ through: z.number(), tries: z.number(), run: z.string() });

/** Mail that an anima keeps failing on waits for more mail, or for a person. */
const MAX_TRIES = 3;
const CRASH_WINDOW_MS = 60 * 60_000;

export interface WakerHost {
  readonly office: Office;
  setup(): Setup;
  context(): Context;
  /** Runs work in the background. It never throws, and resolves when the work has ended. */
  launch(what: string, work: () => Promise<unknown>): Promise<void>;
}

/** Decides who wakes, and when. Each decision is logged before it is acted on, so a restart does not repeat it. */
export class Waker {
  readonly #lastBeat = new Map<string, number>();
  readonly #busy = new Set<string>();

  constructor(private readonly host: WakerHost) {}

  /** Starts all that is due, and gives the time at which something next will be. */
  async tick(now: number): Promise<number> {
    const { crons, heartbeats } = this.host.setup();
    const times = [
      ...(await Promise.all(crons.map((job) => this.#cron(job, now)))),
      ...heartbeats.map((it) => this.#beat(it, now)),
    ];
    return times.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  }

  /** Starts any scheduled run that the last daemon had decided on and died before it began. */
  recover(now: number): void {
    const { crons, project } = this.host.setup();
    for (const job of crons) {
      const { at = 0, run } = this.#firing(job).value ?? {};
      if (run && now - at < CRASH_WINDOW_MS && !existsSync(project.work.runLog(run))) this.#fire(job, run);
    }
  }

  /** Wakes each anima that a person has written to. Mail that a model sent is dealt with by its own run. */
  checkMail(): void {
    for (const anima of this.host.setup().wakeable) this.#wakeForMail(anima, false);
  }

  #firing({ key }: CronJob) {
    return new TeamRecord(this.host.office, "schedule.fired", key, Firing);
  }

  // However many firings were missed while the daemon was down, one makes up for them.
  async #cron(job: CronJob, now: number): Promise<number> {
    const record = this.#firing(job);
    const isDue = (last: z.infer<typeof Firing> | undefined) =>
      !last || (job.next(last.at) ?? Number.POSITIVE_INFINITY) <= now;
    if (isDue(record.value)) {
      const run = newId();
      // A new entry only starts its clock.
      await record.update((last) => (isDue(last) ? { value: { at: now, run: last ? run : null } } : undefined));
      if (record.value?.run === run) this.#fire(job, run);
    }
    return job.next(record.value?.at ?? now) ?? Number.POSITIVE_INFINITY;
  }

  #fire({ key, request }: CronJob, id: string): void {
    this.#alone(`cron ${key}`, `the scheduled ${request.command}`, () =>
      startJob(this.host.context(), request, { id }),
    );
  }

  #beat({ anima, everyMs, isAskedFor }: Heartbeat, now: number): number {
    const last = this.#lastBeat.get(anima);
    if (last !== undefined && now < last + everyMs) return last + everyMs;
    this.#lastBeat.set(anima, now);
    if (last !== undefined && this.host.setup().wakeable.has(anima) && !this.#wakeForMail(anima, true) && isAskedFor) {
      this.#alone(`anima ${anima}`, `the heartbeat of ${anima}`, () =>
        operations.heartbeat.call(this.host.context(), { name: anima, mail: false }),
      );
    }
    return now + everyMs;
  }

  #wakeForMail(anima: string, isHeartbeat: boolean): boolean {
    const { office, context, setup } = this.host;
    if (this.#busy.has(`anima ${anima}`)) return true;
    const { read, delivered } = office.desk(anima);
    if (read >= delivered) return false;
    const record = new TeamRecord(office, "anima.woken", anima, Waking);
    const last = record.value;
    // A notice is read in the anima's next task, and is not worth a call of its own.
    const letters = office
      .letters(anima, read + 1)
      .filter(({ from, by_model }) => from !== "system" && (isHeartbeat || !by_model));
    const through = letters.at(-1)?.seq ?? 0;
    const isNew = through > (last?.through ?? 0);
    const isOpen = () =>
      last && ["running", "waiting"].includes(inspectRun(setup().project.work, last.run, () => {}).standing);
    if (!isNew && !(isHeartbeat && through > 0 && (last?.tries ?? 0) < MAX_TRIES && !isOpen())) return false;
    const id = newId();
    this.#alone(`anima ${anima}`, `the mail of ${anima}`, async () => {
      await record.update(() => ({ value: { through, tries: isNew ? 1 : (last?.tries ?? 0) + 1, run: id } }));
      await startJob(context(), { command: "mail", to: anima }, { id });
    });
    return true;
  }

  /** An anima, or a schedule, does one thing at a time. Mail that came meanwhile is seen to afterwards. */
  #alone(key: string, what: string, work: () => Promise<unknown>): void {
    if (this.#busy.has(key)) return;
    this.#busy.add(key);
    void this.host.launch(what, async () => {
      try {
        await work();
      } finally {
        this.#busy.delete(key);
      }
      this.checkMail();
    });
  }
}
