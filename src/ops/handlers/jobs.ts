import { InputError } from "../../errors.js";
import { type Driver, type RunOptions, resumeJob, startJob } from "../../swarm/drive.js";
import { estimateJob } from "../../swarm/estimate.js";
import { openProject } from "../../swarm/project.js";
import { setScene } from "../../swarm/scene.js";
import type { Estimate } from "../shapes.js";

type WithFiles = RunOptions & { files: string[] };

export function run(driver: Driver, { goal, ...options }: RunOptions & { goal?: string }) {
  if (goal?.trim()) {
    throw new InputError(
      "goal_not_supported",
      "Writing requirements from a goal needs a model (--model NAME) and is not in this version yet. " +
        "Run `animaworks run` without a goal to review the requirements that the project has.",
    );
  }
  return startJob(driver, { command: "run" }, options);
}

export function explore(driver: Driver, options: RunOptions) {
  return startJob(driver, { command: "explore" }, options);
}

export function review(driver: Driver, given: WithFiles & { since?: string; updateBaseline?: boolean }) {
  const { files, since, updateBaseline, ...options } = given;
  return startJob(driver, { command: "review", files, since, updateBaseline }, options);
}

export function aggregate(driver: Driver, { files, ...options }: WithFiles) {
  if (files.length === 0) throw new InputError("usage", "Name at least one file of envelopes to aggregate.");
  return startJob(driver, { command: "aggregate", files }, options);
}

export function organize(driver: Driver, { report, ...options }: RunOptions & { report?: string }) {
  return startJob(driver, { command: "organize", report }, options);
}

export function resume(driver: Driver, { run, ...options }: RunOptions & { run?: string }) {
  return resumeJob(driver, run, options);
}

export async function estimate(
  driver: Driver,
  { command, files, since, budget }: WithFiles & { command: "run" | "explore" | "review"; since?: string },
): Promise<Estimate> {
  // Nothing is sent, so no key is needed to ask what a model would cost.
  const scene = await setScene(openProject(driver), { needsEndpoint: false });
  const { usd, tokens } = scene.settings.budget;
  return { dry_run: true, ...(await estimateJob(scene, command, files, since)), cap: { usd, tokens, ...budget } };
}
