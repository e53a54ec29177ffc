import { setMaxListeners } from "node:events";
import { mkdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Fault, InputError, InterruptedError, messageOf } from "../errors.js";
import { Office } from "../mail/office.js";
import type { Context } from "../ops/operation.js";
import { inspectRuns } from "../run/inspect.js";
import { resumeJob } from "../swarm/drive.js";
import type { Invocation } from "../swarm/project.js";
import type { Result } from "../swarm/result.js";
import type { Locale } from "../text/locale.js";
import { maskSecrets } from "../text/secrets.js";
import { Allowance } from "./allowance.js";
import { lookAt, refresh, reviewSave } from "./refresher.js";
import { forwardMail, logChart } from "./reorganise.js";
import { loadSetup, type Setup } from "./setup.js";
import { Waker } from "./waker.js";
import { FolderWatch } from "./watch.js";

/** An editor's save is several events, and a checkout thousands. */
const SETTLE_MS = 120;
/** Timers stand still while a laptop sleeps, so the clock is looked at this often whatever is due. */
const MAX_SLEEP_MS = 60_000;
const NO_FILE = "";

/** A living organisation: it keeps the reports fresh, follows the config, and wakes the animas. It has no doors of its own. */
export class Daemon {
  /** Why it is keeping the last good config. */
  #configError: string | undefined;
  #refreshError: string | undefined;
  #setup: Setup;
  #configStamp: string;
  #filesStamp = "";
  #hadConfig: boolean;
  #isReviewing = false;
  #upkeep: Promise<unknown> = Promise.resolve();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #busy = new Set<Promise<unknown>>();
  readonly #stop = new AbortController();
  readonly #office: Office;
  readonly #allowance: Allowance;
  readonly #waker: Waker;
  readonly #files = new FolderWatch(() => this.#soon("files", SETTLE_MS, () => this.#inTurn(() => this.#look(false))));
  readonly #mail = new FolderWatch(() => this.#soon("mail", SETTLE_MS, () => this.#inTurn(() => this.#seeToMail())));

  /** Throws if the config is bad: there is no last good one yet. `onChange` hears when `error` or `wakes` may have changed. */
  constructor(
    private readonly invocation: Invocation,
    private readonly onChange: () => void = () => {},
  ) {
    this.#configStamp = this.#stampConfig();
    this.#hadConfig = this.#configStamp !== NO_FILE;
    this.#setup = loadSetup(invocation);
    setMaxListeners(0, this.#stop.signal);
    const { project } = this.#setup;
    this.#office = new Office(project.work.teamFolder, project);
    this.#allowance = new Allowance(
      this.#office,
      (write) => void this.#launch("recording the spend", () => write, true),
    );
    this.#waker = new Waker({
      office: this.#office,
      setup: () => this.#setup,
      context: () => this.context(),
      launch: (what, work) => this.#launch(what, work),
    });
  }

  get error(): string | null {
    return this.#configError ?? this.#refreshError ?? null;
  }

  get locale(): Locale {
    return this.#setup.project.settings.locale;
  }

  get wakes(): boolean {
    return this.#setup.wakeable.size > 0;
  }

  /** Gives the first refresh. Interrupted runs and whatever is due go on in the background. */
  async open(): Promise<Result> {
    const { work } = this.#setup.project;
    work.prepare();
    mkdirSync(work.teamFolder, { recursive: true });
    const result = await this.#inTurn(() => this.#look(true));
    for (const { id, standing, state } of inspectRuns(work, this.invocation.warn)) {
      if (standing !== "interrupted" || state.started?.payload.command === "refresh") continue;
      void this.#launch(`resuming run ${id}`, () => resumeJob(this.context(), id, { onlyOwn: true }));
    }
    this.#waker.recover(Date.now());
    this.#mail.set([work.teamFolder]);
    return result;
  }

  /** For one operation or job, which keeps this config to its end whatever is saved meanwhile. */
  context(): Context {
    if (this.#stampConfig() !== this.#configStamp) this.#loadConfig();
    const { settings } = this.#setup.project;
    return {
      ...this.invocation,
      settings,
      signal: this.#stop.signal,
      limits: (anima) => this.#allowance.pursesOf(this.#setup.project.settings, anima),
      reload: () => this.#reload(),
    };
  }

  /** Makes `close` wait for this work. */
  track<T>(work: Promise<T>): Promise<T> {
    const done = () => this.#busy.delete(work);
    this.#busy.add(work);
    work.then(done, done);
    return work;
  }

  /** Starts all that is due now. */
  async tick(): Promise<void> {
    try {
      const next = await this.#waker.tick(Date.now());
      this.#soon("clock", Math.min(MAX_SLEEP_MS, next - Date.now()), () => this.tick(), true);
    } catch (error) {
      this.#soon("clock", MAX_SLEEP_MS, () => this.tick(), true);
      throw error;
    }
  }

  /** Resolves when no work is under way. */
  async idle(): Promise<void> {
    while (this.#busy.size > 0) await Promise.allSettled(this.#busy);
  }

  /** Interrupts the work in flight, which the next start resumes. */
  async close(): Promise<void> {
    this.#stop.abort();
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await this.idle();
    this.#files.close();
    this.#mail.close();
  }

  async #reload(): Promise<Result> {
    this.#hadConfig = false;
    const error = this.#loadConfig();
    if (error) throw error;
    return this.#inTurn(() => this.#look(true));
  }

  #stampConfig(): string {
    const { root, config } = this.invocation;
    const stat = statSync(resolve(root, typeof config === "string" ? config : "config.json"), {
      throwIfNoEntry: false,
    });
    return stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs}` : NO_FILE;
  }

  #loadConfig(): Fault | undefined {
    this.#configStamp = this.#stampConfig();
    const before = this.#configError;
    let fault: Fault | undefined;
    try {
      const setup = loadSetup(this.invocation);
      const hasConfig = this.#configStamp !== NO_FILE && this.#stampConfig() !== NO_FILE;
      // Some editors delete a file and then write it. The packaged chart would dismiss everyone in between.
      if (this.#hadConfig && !hasConfig)
        throw new InputError("not_found", "config.json is gone. Restore it, or run `animaworks start` to do without.");
      this.#setup = setup;
      this.#hadConfig = hasConfig;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      fault = error;
    }
    this.#configError = fault && maskSecrets(`${fault.message} The last good chart is still in use.`);
    if (this.#configError && this.#configError !== before) this.invocation.warn(this.#configError);
    this.onChange();
    return fault;
  }

  /** Takes in whatever has been saved. With `force`, it refreshes even if nothing was. */
  #look(force: true): Promise<Result>;
  #look(force: false): Promise<Result | undefined>;
  async #look(force: boolean): Promise<Result | undefined> {
    // Role files may have mended or broken the chart too.
    if (!force) this.#loadConfig();
    const { project, team } = this.#setup;
    await logChart(project, team, this.#office);
    await this.#seeToMail();
    await this.tick();
    let look = lookAt(project, this.invocation.config);
    if (this.#files.set(look.folders)) look = lookAt(project, this.invocation.config);
    if (!force && look.stamp === this.#filesStamp) return undefined;
    this.#filesStamp = look.stamp;
    try {
      const result = await refresh(this.context(), project, force);
      this.#refreshError = undefined;
      if (!force && project.settings.onSave === "model" && this.wakes) this.#reviewByModel();
      return result;
    } catch (error) {
      this.#refreshError = maskSecrets(`The reports are out of date: ${messageOf(error)}`);
      throw error;
    } finally {
      this.onChange();
    }
  }

  /** Once the saves have paused, and then a refresh, in case more came while the model worked. */
  #reviewByModel(): void {
    const review = async () => {
      // One at a time: two would pay twice for the text that they share.
      if (this.#isReviewing) return this.#reviewByModel();
      this.#isReviewing = true;
      try {
        await reviewSave(this.context(), this.#setup.project);
      } finally {
        this.#isReviewing = false;
      }
      await this.#inTurn(() => refresh(this.context(), this.#setup.project, false));
    };
    this.#soon("review", 2000, review, true);
  }

  async #seeToMail(): Promise<void> {
    await forwardMail(this.#setup.project, this.#office);
    this.#waker.checkMail();
  }

  /** Upkeep is done one piece at a time, so that an older refresh never overwrites a newer. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.track(this.#upkeep.then(work));
    this.#upkeep = done.catch(() => {});
    return done;
  }

  /** Does the work after a delay. Asked again meanwhile, it does it once: on time, or with `anew`, after the new delay. */
  #soon(what: string, delayMs: number, work: () => Promise<unknown>, anew = false): void {
    if (this.#stop.signal.aborted || (this.#timers.has(what) && !anew)) return;
    clearTimeout(this.#timers.get(what));
    const fire = () => {
      this.#timers.delete(what);
      void this.#launch(`seeing to the ${what}`, work);
    };
    this.#timers.set(what, setTimeout(fire, Math.max(1, delayMs)));
  }

  /** Background work fails alone: the daemon stays up. */
  async #launch(what: string, work: () => Promise<unknown>, evenWhenStopping = false): Promise<void> {
    if (this.#stop.signal.aborted && !evenWhenStopping) return;
    try {
      await this.track(work());
    } catch (error) {
      if (!(error instanceof InterruptedError)) this.invocation.warn(`While ${what}: ${messageOf(error)}`);
    }
  }
}
