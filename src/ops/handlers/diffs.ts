import { InputError } from "../../errors.js";
import { matchId } from "../../log/ids.js";
import { withPreviews } from "../../report/preview.js";
import { inspectRuns } from "../../run/inspect.js";
import { Run } from "../../run/run.js";
import type { Invocation } from "../../swarm/project.js";
import type { Decided } from "../plan-table.js";
import { openBacklog } from "./plan.js";

export async function undo(invocation: Invocation, { ids, comment }: { ids: string[]; comment?: string }) {
  const { backlog, warn, say } = openBacklog(invocation);
  if (ids.length === 0) {
    throw new InputError(
      "usage",
      say(
        "Name the diff to undo. `animaworks diffs --all` lists them.",
        "取り消す Diff を指定してください。一覧は `animaworks diffs --all` で確認できます。",
      ),
    );
  }
  const outcome = await backlog.undo(ids, { comment });
  for (const warning of outcome.warnings) warn(warning);
  return outcome;
}

export function diffs(invocation: Invocation, { all }: { all?: boolean }) {
  const { backlog, say } = openBacklog(invocation);
  const listed = backlog.diffs().filter((diff) => all || diff.status === "pending");
  return { diffs: withPreviews(listed, backlog.plan, say) };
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
  const { work, backlog, warn } = openBacklog(invocation);
  const asked = inspectRuns(work, () => {}).flatMap(({ id: run, state }) =>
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
    const state = approved ? "approved" : "rejected";
    // The same bare decision again changes nothing, as with a diff. Any other would contradict the log.
    if (option === undefined && comment === undefined && asked.some((it) => it.id === id && it.state === state)) {
      warn(`${id} is ${state} already.`);
      continue;
    }
    await new Run(work, run_id, warn).send({
      type: "resolve_approval",
      request_id: id,
      approved,
      option,
      comment,
      actor: "user",
    });
    requests.push({ id, run_id, state });
  }
  return { diffs, requests, warnings };
}
