import * as vscode from "vscode";
import { messageOf } from "../../../src/errors.js";
import type { RunDetail, RunSummary } from "../../../src/ops/run-views.js";
import { type EventLine, newestEvents } from "../client/events.js";
import type { Link } from "../client/locate.js";
import { throttled } from "../client/throttle.js";
import type { Folder, RunRef } from "./folder.js";
import type { Folders } from "./folders.js";

const GAP_MS = 50;
const PAGE = 100;

/** What the Tasks, Approval requests and Events views show. */
export interface Shown extends RunRef {
  readonly detail: RunDetail;
  /** Newest first. */
  readonly events: readonly EventLine[];
}

interface Reading extends RunRef {
  readonly link: Link;
  size: number;
  stamp?: string;
}

/** The selected run, kept up to date. */
export class Board implements vscode.Disposable {
  shown: Shown | undefined;
  /** Why the selected run cannot be read. */
  fault: string | undefined;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #sync = throttled(() => this.#read(), GAP_MS);
  readonly #watching: vscode.Disposable;
  #chosen: RunRef | undefined;
  #reading: Reading | undefined;

  constructor(private readonly folders: Folders) {
    this.#watching = folders.onDidChange(this.#sync);
  }

  dispose(): void {
    this.#watching.dispose();
  }

  select({ folder, run }: RunRef): void {
    this.#chosen = { folder, run };
    this.#sync();
  }

  showOlder(): void {
    if (this.#reading) this.#reading.size += PAGE;
    this.#sync();
  }

  /** The person's choice. Until there is one: a run that waits for them, one at work, or else the newest. */
  #selected(): { folder: Folder; summary: RunSummary } | undefined {
    const all = this.folders.connected
      .flatMap((folder) => folder.project.runs.map((summary) => ({ folder, summary })))
      .sort((a, b) => Date.parse(b.summary.started_at) - Date.parse(a.summary.started_at));
    const find = (ref?: RunRef) => all.find((it) => it.folder === ref?.folder && it.summary.run_id === ref.run);
    const inState = (state: string) =>
      [find(this.#reading), ...all].find((candidate) => candidate?.summary.state === state);
    return find(this.#chosen) ?? inState("waiting") ?? inState("running") ?? all[0];
  }

  async #read(): Promise<void> {
    const selected = this.#selected();
    const link = selected?.folder.project.link;
    if (!selected || !link) {
      if (!this.#reading) return;
      [this.#reading, this.shown, this.fault] = [undefined, undefined, undefined];
      return this.#changed.fire();
    }
    const { folder, summary } = selected;
    const run = summary.run_id;
    if (this.#reading?.link !== link || this.#reading.run !== run) {
      this.#reading = { folder, run, link, size: PAGE };
    }
    const reading = this.#reading;
    const stamp = [summary.state, summary.event_count, reading.size].join();
    if (stamp === reading.stamp) return;
    try {
      const detail = await link.daemon.op("runDetail", { run });
      this.shown = { folder, run, detail, events: await newestEvents(link.daemon, run, reading.size) };
      [this.fault, reading.stamp] = [undefined, stamp];
    } catch (error) {
      [this.shown, this.fault] = [undefined, messageOf(error)];
    }
    this.#changed.fire();
  }
}
