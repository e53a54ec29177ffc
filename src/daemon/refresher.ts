import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { newId } from "../log/ids.js";
import { citedRuns, removeRun } from "../run/remove.js";
import { BASELINE } from "../swarm/baseline-file.js";
import { type Driver, startJob } from "../swarm/drive.js";
import { carriedRuns } from "../swarm/kept.js";
import type { Project } from "../swarm/project.js";
import type { Result } from "../swarm/result.js";
import { sha256 } from "../text/strings.js";

const KEPT_REFRESHES = 3;

/** The project's files as they are: a stamp that changes with any of them, and the folders to watch. */
export function lookAt({ root, work, settings }: Project, config: Driver["config"]) {
  const repo = work.openRepo();
  const folders = [
    ...repo.folders.map((folder) => join(root, folder)),
    work.folder,
    ...(typeof config === "string" ? [dirname(resolve(root, config))] : []),
  ];
  const baseline = statSync(work.path(BASELINE), { throwIfNoEntry: false })?.mtimeMs;
  return {
    stamp: repo.stamp() + sha256(JSON.stringify([settings, baseline])),
    folders: folders.map((folder) => resolve(folder)),
  };
}

/**
 * Runs the rule passes again, and frees the refreshes before the last few.
 * @param organize only at a start or reload: the plan's history keeps the runs that it cites, and saves are many
 */
export async function refresh(driver: Driver, { work, settings }: Project, organize: boolean): Promise<Result> {
  const id = newId();
  work.markRefresh(id);
  const rulesOnly = { ...driver, model: false as const, settings: { ...settings, modelOff: true } };
  try {
    return await startJob(rulesOnly, { command: "refresh", organize }, { id });
  } finally {
    const old = work.refreshIds().slice(0, -KEPT_REFRESHES);
    const cited = new Set([...citedRuns(work, () => {}), ...carriedRuns(work)]);
    for (const run of old) if (!cited.has(run)) removeRun(work, run);
  }
}

/** A model's review after a save. It is freed as a refresh is, once a later one has overruled it. */
export function reviewSave(driver: Driver, { work }: Project): Promise<Result> {
  const id = newId();
  work.markRefresh(id);
  return startJob(driver, { command: "review", files: [] }, { id });
}
