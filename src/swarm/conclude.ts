import { aggregateOf } from "../reduce/result.js";
import { withGaps } from "../reduce/settle.js";
import { modeOf } from "../repo/scope.js";
import { answerOf } from "../report/task.js";
import { totalOf } from "../run/ledger.js";
import { converge } from "./converge.js";
import { recordGate } from "./gate-record.js";
import type { Outcome } from "./jobs.js";
import { publish } from "./publish.js";
import type { JobRequest } from "./request.js";
import type { Result } from "./result.js";
import type { Job } from "./scene.js";

/** Decides the gate on all that was and was not done, writes the reports, and ends or pauses the run. */
export async function conclude(job: Job, request: JobRequest, outcome: Outcome): Promise<Result> {
  const { run } = job;
  const { command } = request;
  const { explored, mapped, organized, asked, authored } = outcome;
  const unfinished = unfinishedWork(outcome);
  const judged = outcome.reviewed && { ...outcome.reviewed, result: withGaps(outcome.reviewed.result, unfinished) };
  const updates = request.command === "review" && request.updateBaseline === true;
  const { reviewed, baseline } = judged ? await converge(job, judged, updates) : {};
  const gate = reviewed && (await recordGate(job, reviewed));
  const reports = await publish(job, { ...outcome, reviewed }, gate);

  const aggregate = aggregateOf((explored ?? mapped)?.result, reviewed?.result);
  const blockers = [...(reviewed?.result.gaps ?? unfinished)];
  const isBlocked = reviewed ? reviewed.result.status === "blocked" : blockers.length > 0;
  const requests = authored?.told.requests ?? [];
  const result: Result = {
    ...aggregate,
    findings: aggregate.findings.map(({ change: _change, ...finding }) => finding),
    ...(isBlocked && { status: "blocked", next: null }),
    ...(requests.length > 0 && { status: "needs_input", next: null }),
    ...(authored?.gaps.length && { status: "blocked", next: null }),
    run_id: run.id,
    command,
    mode: modeOf(job.repo),
    artifacts: reports.map(({ path, type }) => ({ path, type })),
    models: [...new Set([...job.targets.values()].map((target) => target.name))].sort(),
    blockers,
    ...(baseline && { baseline }),
    warnings: [
      ...new Set([
        ...blockers,
        ...aggregate.warnings,
        ...(organized?.gaps ?? []),
        ...(asked?.gaps ?? []),
        ...job.warnings,
      ]),
    ],
    usage: totalOf(run.state.ledger.rows.values()),
    diffs: [...(organized?.diffs ?? [])],
    ...(asked && answerOf(asked.works)),
    ...authored?.told,
  };
  const verdict = result.status === "ok" ? (result.gate_decision?.result ?? "ok") : result.status;
  const parents = [...(gate ? [gate] : []), ...(asked?.events ?? []), ...reports.map((report) => report.event)];
  await run.record("result.recorded", { verdict, result }, { actor: "system", parents });
  // Left open while work is undone, so that `resume` can finish it. Forcing cancels tasks that an edited chart orphaned.
  await run.send(
    requests.length > 0
      ? { type: "pause", reason: "waiting", message: requests.map((it) => it.description).join("\n"), actor: "system" }
      : blockers.length > 0
        ? { type: "pause", reason: "blocked", message: blockers.join(" "), actor: "system" }
        : { type: "complete", summary: verdict, force: true, actor: "system" },
  );
  return result;
}

/**
 * What keeps the run from passing, beyond the review's own gaps. One explorer or organizer that fails is a warning,
 * since the verdict does not rest on it. A spent budget, or a swarm of which nobody finished, is more than that.
 */
function unfinishedWork({ explored, reviewed, organized, asked, authored }: Outcome): string[] {
  if (asked) return asked.isUnfinished ? [...asked.gaps] : [];
  const context = explored?.result;
  const nobodyFinished = context?.status === "blocked" && (context.envelopes.length > 0 || !(reviewed || authored));
  const causes = [
    ...(authored?.gaps.filter((gap) => !reviewed?.result.gaps.includes(gap)) ?? []),
    ...(context && (nobodyFinished || explored.budgetStops.length > 0) ? context.gaps : []),
    ...(organized && (organized.budgetStops.length > 0 || !reviewed) ? organized.gaps : []),
  ];
  const told = [...causes, ...(reviewed?.result.gaps ?? [])].join("\n");
  return [...causes, ...new Set(reviewed?.budgetStops.filter((stop) => !told.includes(stop)))];
}
