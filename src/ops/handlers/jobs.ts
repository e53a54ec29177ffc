import { InputError } from "../../errors.js";
import { type Driver, type RunOptions, resumeJob, startJob } from "../../swarm/drive.js";
import type { Wish } from "../../swarm/request.js";
import { checkedText } from "./text.js";

type WithFiles = RunOptions & { files: string[] };

export function run(driver: Driver, { goal, fromCode, ...options }: RunOptions & Wish) {
  // Most likely an unset variable, and the standing job is not what was meant.
  if (goal?.trim() === "" && !fromCode)
    throw new InputError("usage", "The goal is blank. Say what is wanted, or leave it out to review the project.");
  return startJob(driver, { command: "run", goal: goal?.trim() ? checkedText(goal) : undefined, fromCode }, options);
}

export function explore(driver: Driver, options: RunOptions) {
  return startJob(driver, { command: "explore" }, options);
}

export function review(driver: Driver, given: WithFiles & { since?: string; updateBaseline?: boolean; fix?: boolean }) {
  const { files, since, updateBaseline, fix, ...options } = given;
  if (fix && (since !== undefined || updateBaseline)) {
    throw new InputError(
      "usage",
      "--fix goes with neither --since nor --update-baseline. Name the files to mend instead.",
    );
  }
  return startJob(driver, { command: "review", files, since, updateBaseline, fix }, options);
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
