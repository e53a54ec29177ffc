import { resolve } from "node:path";
import { Backlog } from "../../backlog/backlog.js";
import { InputError } from "../../errors.js";
import { matchId } from "../../log/ids.js";
import { Run } from "../../run/run.js";
import { surveyRuns } from "../../run/survey.js";
import { type Invocation, openProject } from "../../swarm/project.js";
import { readText } from "../../text/file.js";
import type { Decided } from "../plan-table.js";

function open(invocation: Invocation) {
  const project = openProject(invocation);
  return { ...project, backlog: Backlog.of(project) };
}

export function show(invocation: Invocation) {
  return open(invocation).backlog.plan;
}

export async function importFile(invocation: Invocation, { file }: { file: string }) {
  const { root, work, backlog } = open(invocation);
  const { parsePlan } = await import("../../plan/import.js");
  const counts = await backlog.importPlan(parsePlan(readText(resolve(root, file), file), file));
  work.prepare();
  return { ...counts, ...backlog.plan };
}

export function diffs(invocation: Invocation, { all }: { all?: boolean }) {
  const stored = open(invocation).backlog.diffs();
  return { diffs: all ? stored : stored.filter((diff) => diff.status === "pending") };
}

interface Decision {
  readonly ids: readonly string[];
  readonly all?: boolean;
  readonly option?: string;
  readonly comment?: string;
}

export const approve = (invocation: Invocation, decision: Decision) => decide(invocation, decision, true);
export const reject = (invocation: Invocation, decision: Decision) => decide(invocation, decision, false);

/** An id names a diff of the plan or a run's approval request. `all` means diffs: a question needs its own answer. */
async function decide(
  invocation: Invocation,
  { ids, all, option, comment }: Decision,
  approved: boolean,
): Promise<Decided> {
  if (Boolean(all) === ids.length > 0) {
    throw new InputError(
      "usage",
      "Name the ids to decide, or give --all, but not both. `animaworks diffs` lists them.",
    );
  }
  const { work, backlog, warn } = open(invocation);
  const asked = surveyRuns(work, () => {}).flatMap(({ id: run, state }) =>
    [...state.approvals.values()].map((request) => ({ run, ...request })),
  );
  const runOf = new Map(asked.map(({ id, run }) => [id, run]));
  for (const { id, description } of all ? asked.filter(({ state }) => state === "pending") : []) {
    warn(`--all decides only diffs. Name ${id} to answer: ${description}`);
  }
  const known = [...runOf.keys(), ...backlog.diffs().map((diff) => diff.diff_id)];
  const named = ids.map((prefix) => matchId(prefix, known, "diff or approval request") ?? prefix);
  const diffIds = named.filter((id) => !runOf.has(id));
  const { diffs, warnings } =
    all || diffIds.length > 0
      ? await backlog[approved ? "approve" : "reject"](all ? "all" : diffIds, { comment })
      : { diffs: [], warnings: [] };
  for (const warning of warnings) warn(warning);

  const requests: Decided["requests"] = [];
  for (const id of new Set(named)) {
    const run_id = runOf.get(id);
    if (run_id === undefined) continue;
    await new Run(work, run_id, warn).send({
      type: "resolve_approval",
      request_id: id,
      approved,
      option,
      comment,
      actor: "user",
    });
    requests.push({ id, run_id, state: approved ? "approved" : "rejected" });
  }
  return { diffs, requests, warnings };
}
