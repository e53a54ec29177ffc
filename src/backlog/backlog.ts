import { existsSync } from "node:fs";
import type { PlannedStory } from "../checks/organize/rule.js";
import type { Warn } from "../errors.js";
import { Journal } from "../log/journal.js";
import type { ImportedPlan } from "../plan/formats/assemble.js";
import type { Diff, Plan, StoredDiff } from "../plan/shapes.js";
import type { Document } from "../spec/document.js";
import { type Locale, type Say, sayIn } from "../text/locale.js";
import {
  decideApproval,
  decideProposals,
  decideRejection,
  listDiffs,
  type Outcome,
  type Selection,
} from "./decide-diffs.js";
import { decideAdd, decideSet, type Edit, type Edited } from "./decide-edit.js";
import { decideImport } from "./decide-import.js";
import { decideSync } from "./decide-sync.js";
import { decideUndo } from "./decide-undo.js";
import type { Decision } from "./decision.js";
import { type Cause, evolve, initial, planOf, type State } from "./state.js";

export interface BacklogOptions {
  /** The language of validations and warnings. */
  readonly locale?: Locale;
  /** Told when the log had to be mended after a crash. */
  readonly warn?: Warn;
}

/** The plan and its diffs, kept in a log that outlives runs. A command that changes nothing writes nothing. */
export class Backlog {
  readonly #journal: Journal<State>;
  readonly #say: Say;

  constructor(path: string, { locale = "en", warn }: BacklogOptions = {}) {
    this.#journal = new Journal(path, { initial, evolve }, { warn });
    this.#say = sayIn(locale);
  }

  /** The plan of a project. */
  static of({
    work,
    settings,
    warn,
  }: {
    work: { planLog: string };
    settings: { locale: Locale };
    warn: BacklogOptions["warn"];
  }) {
    return new Backlog(work.planLog, { locale: settings.locale, warn });
  }

  get plan(): Plan {
    return planOf(this.#journal.refresh());
  }

  /** Every diff, oldest first, and those of one report by rank. The pending ones are validated against the plan as it is now. */
  diffs(): StoredDiff[] {
    return listDiffs(this.#journal.refresh(), this.#say);
  }

  /** The ids of the diffs that stand decided, the latest decision first. */
  get decided(): string[] {
    const all = [...this.#journal.refresh().proposals.values()];
    const turns = all.flatMap(({ diff, verdict }) => (verdict ? [{ id: diff.diff_id, turn: verdict.turn }] : []));
    return turns.sort((a, b) => b.turn - a.turn).map(({ id }) => id);
  }

  /** Without an id, it takes the first free one of `T-1`, `T-2`… */
  add({ id, ...fields }: Edit & { id?: string }): Promise<Edited> {
    return this.#commit((state) => decideAdd(state, id, fields, this.#say));
  }

  set(id: string, edit: Edit): Promise<Edited> {
    return this.#commit((state) => decideSet(state, id, edit, this.#say));
  }

  /** Counts nodes. Pass what `parsePlan` gave as it is: a copy no longer knows its rows. */
  importPlan(plan: ImportedPlan): Promise<{ added: number; updated: number }> {
    return this.#commit((state) => decideImport(state, plan));
  }

  /** Gives each story of these documents its node, adding or updating as needed. */
  syncStories(documents: readonly Document[], cause: Cause): Promise<PlannedStory[]> {
    return this.#commit((state) => decideSync(state, documents, cause));
  }

  /** Stores the new changes. Gives those, and the stored twins of the ones that are already pending. */
  propose(diffs: readonly Diff[], cause: Cause): Promise<Outcome> {
    return this.#commit((state) => decideProposals(state, diffs, cause, this.#say));
  }

  /** Gives the diffs that this call applied. `"all"` takes only the VALID ones, and warns of the rest. */
  approve(which: Selection, { comment }: { comment?: string } = {}): Promise<Outcome> {
    return this.#commit((state) => decideApproval(state, which, comment ?? null, this.#say));
  }

  /** Gives the diffs that this call rejected. */
  reject(which: Selection, { comment }: { comment?: string } = {}): Promise<Outcome> {
    return this.#commit((state) => decideRejection(state, which, comment ?? null, this.#say));
  }

  /** Gives the diffs that this call made pending again. */
  async undo(ids: readonly string[], { comment }: { comment?: string } = {}): Promise<Outcome> {
    const { undone, warnings } = await this.#commit((state) => decideUndo(state, ids, comment ?? null, this.#say));
    const diffs = new Map(this.diffs().map((diff) => [diff.diff_id, diff]));
    return { diffs: undone.flatMap((id) => diffs.get(id) ?? []), warnings };
  }

  async #commit<Result>(decide: (state: State) => Decision<Result>): Promise<Result> {
    // Taking the lock makes the folder, which a refused or empty first command must not leave behind.
    let decision = existsSync(this.#journal.path) ? undefined : decide(this.#journal.refresh());
    if (decision?.events.length === 0) return decision.result;
    await this.#journal.commit((state) => {
      decision = decide(state);
      return decision.events;
    });
    return (decision as Decision<Result>).result;
  }
}
