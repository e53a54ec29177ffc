import { unwatchFile, watchFile } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../src/errors.js";
import type { RunSummary } from "../../../src/ops/run-views.js";
import type { OutputOf } from "../../../src/ops/table.js";
import { presenceOf, presencePath } from "../../../src/run/presence.js";
import { type Link, locate } from "./locate.js";
import { throttled } from "./throttle.js";

export type Review = NonNullable<OutputOf<"currentReview">["review"]>;

export interface Answer {
  readonly approved: boolean;
  readonly option?: string;
  readonly comment?: string;
}

interface Listener {
  changed(): void;
  /** A run that was resumed for the person could not go on. */
  failed(error: unknown): void;
}

const PACE = { lookMs: 1500, refreshMs: 400 };

export function hasEnded({ state }: Pick<RunSummary, "state">): boolean {
  return state === "completed" || state === "failed" || state === "aborted";
}

/** One folder's daemon, for as long as the folder is open: it is looked for, followed, and looked for again. */
export class Project {
  link: Link | undefined;
  /** Newest first. */
  runs: readonly RunSummary[] = [];
  review: Review | null = null;
  /** What the daemon says is wrong with the config, or why it cannot be read. */
  fault: string | undefined;
  /** Whether the first look is over, and whether any has found a daemon. */
  hasLooked = false;
  wasFound = false;
  readonly refresh: () => void;

  readonly #closing = new AbortController();
  #followed: Link | undefined;
  #reviewedAt: string | undefined;
  /** Runs in which this client decided a request, and which may need resuming. */
  readonly #answered = new Set<string>();

  constructor(
    readonly root: string,
    private readonly listener: Listener,
    private readonly pace = PACE,
  ) {
    this.refresh = throttled(() => this.#read(), pace.refreshMs);
    void this.#keepFollowing();
  }

  dispose(): void {
    this.#closing.abort();
  }

  async decide({ daemon }: Link, run: string, request: string, { approved, option, comment }: Answer): Promise<void> {
    await daemon.resolve(run, request, { approved, selected_option: option, comment: comment?.trim() || undefined });
    this.#answered.add(run);
    this.refresh();
  }

  async #keepFollowing(): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      let fault: string | undefined;
      const link = await locate(this.root).catch((error) => {
        fault = messageOf(error);
      });
      if (link) fault = await this.#follow(link);
      if (link || !this.hasLooked || fault !== this.fault) {
        [this.link, this.runs, this.review, this.fault, this.hasLooked] = [undefined, [], null, fault, true];
        if (!signal.aborted) this.listener.changed();
      }
      await sleep(this.pace.lookMs, undefined, { signal }).catch(() => {});
    }
  }

  /** Until the daemon goes. Gives the cause if it would not be followed at all. */
  async #follow(link: Link): Promise<string | undefined> {
    [this.#followed, this.#reviewedAt] = [link, undefined];
    // A broken config leaves no event, only a word in this file.
    watchFile(presencePath(link.work), { interval: this.pace.lookMs, persistent: false }, this.refresh);
    try {
      await link.daemon.follow(this.refresh, this.#closing.signal);
      return undefined;
    } catch (error) {
      return this.link === link ? undefined : messageOf(error);
    } finally {
      unwatchFile(presencePath(link.work), this.refresh);
      this.#followed = undefined;
    }
  }

  async #read(): Promise<void> {
    const link = this.#followed;
    if (!link) return;
    try {
      const { runs } = await link.daemon.op("runSummaries");
      // The review may hold thousands of findings, and changes only when a run stops or is removed.
      const stamp = runs.flatMap((run) => (run.state === "running" ? [] : `${run.run_id}:${run.event_count}`)).join();
      const review = stamp === this.#reviewedAt ? this.review : (await link.daemon.op("currentReview")).review;
      if (link !== this.#followed) return;
      [this.runs, this.review, this.#reviewedAt] = [runs, review, stamp];
      this.fault = presenceOf(link.work)?.error ?? undefined;
      await this.#resumeAnswered(link);
    } catch (error) {
      this.fault = messageOf(error);
    }
    if (link !== this.#followed) return;
    [this.link, this.hasLooked, this.wasFound] = [link, true, true];
    this.listener.changed();
  }

  /** An answer may come while the run is still at other work, so this waits until the run has stopped for it. */
  async #resumeAnswered({ daemon }: Link): Promise<void> {
    for (const run of [...this.#answered]) {
      const state = this.runs.find(({ run_id }) => run_id === run)?.state;
      if (state === "running") continue;
      // Before the read, so that an answer given during it is not forgotten.
      this.#answered.delete(run);
      if (state !== "waiting") continue;
      const now = await daemon.op("runDetail", { run });
      if (now.state !== "waiting" || now.requirements.some((request) => request.state === "pending")) continue;
      // Unlike `resume`, this keeps the model that the run was started with, and answers once it has begun.
      await daemon.op("relaunch", { run }).catch(async (error) => {
        // Another window or the dashboard may have got there first.
        if ((await daemon.op("runDetail", { run })).state === "waiting") this.listener.failed(error);
      });
    }
  }
}
