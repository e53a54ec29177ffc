import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { isValid } from "ulid";
import { writeFault } from "../../errors.js";
import { sweep } from "../../log/owner.js";
import { inspectRuns } from "../../run/inspect.js";
import { citedRuns, removeRun } from "../../run/remove.js";
import type { Work } from "../../run/work.js";
import { carriedRuns } from "../../swarm/kept.js";
import { type Invocation, openWork } from "../../swarm/project.js";

const STARTING_MS = 60_000;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Keeps the newest runs, those still at work or waiting for a person, and any that the plan or a refresh rests on. */
export function prune(
  invocation: Invocation,
  { keep, cacheDays, dryRun }: { keep: number; cacheDays: number; dryRun?: boolean },
) {
  const work = openWork(invocation);
  const cited = new Set([...citedRuns(work, invocation.warn), ...carriedRuns(work)]);
  const runs = inspectRuns(work, invocation.warn).reverse();
  // Counted apart, or three saves would push out a person's own runs.
  const refreshes = new Set(work.refreshIds());
  const newest = new Set(
    [true, false]
      .flatMap((kind) => runs.filter(({ id }) => refreshes.has(id) === kind).slice(0, keep))
      .map(({ id }) => id),
  );
  const spare = runs.filter(
    ({ id, standing }) => !newest.has(id) && !cited.has(id) && standing !== "running" && standing !== "waiting",
  );
  const stale = (existsSync(work.path("cache")) ? readdirSync(work.path("cache")) : [])
    .map((name) => work.path("cache", name))
    .filter((path) => cacheDays === 0 || ageOf(path) > cacheDays * DAY_MS);
  try {
    const removed = new Set(spare.map(({ id }) => id).filter((id) => dryRun || removeRun(work, id)));
    if (!dryRun) {
      for (const path of stale) rmSync(path, { force: true, recursive: true });
      for (const id of stillborn(work)) removeRun(work, id);
      sweep(work.folder);
    }
    return {
      removed: [...removed],
      kept: runs.map(({ id }) => id).filter((id) => !removed.has(id)),
      cache_entries: stale.length,
    };
  } catch (error) {
    throw writeFault(work.shown(), error);
  }
}

/** The folders of runs that died before their first event. A young one may be a run that is just starting. */
function stillborn(work: Work): string[] {
  const born = new Set(work.runIds());
  const names = existsSync(work.path("runs")) ? readdirSync(work.path("runs")) : [];
  return names.filter((name) => isValid(name) && !born.has(name) && ageOf(work.path("runs", name)) > STARTING_MS);
}

function ageOf(path: string): number {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}
