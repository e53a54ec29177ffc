import { Backlog } from "../backlog/backlog.js";
import { ExploreCache } from "../checks/explore/cache/results.js";
import { Store } from "../checks/explore/cache/store.js";
import type { StoredDiff } from "../plan/shapes.js";
import { transformOrganizerReportToDiffs } from "../plan/transform.js";
import { join } from "../reduce/bundle.js";
import type { SwarmKind } from "../reduce/envelope.js";
import {
  type Context,
  didNotFinish,
  type Merged,
  nothingToReview,
  type Review,
  type ReviewPolicy,
  settleContext,
  settleReview,
} from "../reduce/settle.js";
import type { Fact, Finding } from "../reduce/shapes.js";
import type { SourceFile } from "../repo/cite.js";
import { modeOf, type Scope, scopeOf } from "../repo/scope.js";
import type { ReviewScope } from "../report/unified-review.js";
import type { Document } from "../spec/document.js";
import { aggregatorFor, hearings } from "./aggregator.js";
import { explorerHandoff, exploring, withShardSources } from "./explorers.js";
import { fanOut, type Gathered } from "./fan-out.js";
import type { Handoff } from "./handoff.js";
import { organizing } from "./organizers.js";
import { reviewerHandoff } from "./reviewers.js";
import type { Job } from "./scene.js";
import { oldClaims, reviewingSince, without } from "./since.js";
import type { Subjects } from "./subjects.js";
import { ableParts, takeTurn } from "./turn.js";

/** A swarm's settled output, and how it came about. */
export interface Swarmed<Result extends Merged> {
  readonly result: Result;
  readonly handoffs: readonly Handoff[];
  /** Its `reduce.settled`. */
  readonly event: string;
  /** Why work was left undone for want of money. */
  readonly budgetStops: readonly string[];
}

export interface Explored extends Swarmed<Context> {
  readonly scope?: Scope;
}

export interface Reviewed extends Swarmed<Review> {
  /** Both are absent for outside envelopes. */
  readonly scope?: ReviewScope;
  readonly subjects?: Subjects;
}

export interface Organized {
  /** Proposed by this run, whether for the first time or again. */
  readonly diffs: readonly StoredDiff[];
  readonly backlog: Backlog;
  readonly events: readonly string[];
  readonly budgetStops: readonly string[];
  /** Why an organizer did not finish. */
  readonly gaps: readonly string[];
}

/** Phases 0 and 1. */
export async function explore(job: Job): Promise<Explored> {
  const cache = new ExploreCache(job.repo, new Store(job.work.path("cache"), job.believesCached));
  const assignment = exploring(job, cache);
  // With no code there is nothing for a model to read, and no reason to pay it.
  const worker = modeOf(job.repo) === "greenfield" ? { ...job, targets: new Map() } : job;
  const gathered = await fanOut(job, "explorer", ableParts(worker, job.team.partsOf("explorer")), async (part) =>
    reported(job, explorerHandoff(job, await takeTurn(worker, part, assignment))),
  );
  // Taken last, as the rules have meanwhile found which files are broken.
  const scope = scopeOf(job.repo);
  if (scope.mode === "brownfield") cache.save();
  const { result, ...rest } = await settleExplorers(job, gathered);
  return { ...rest, result: { ...result, facts: withShardSources(result.facts, rest.handoffs, scope.shards) }, scope };
}

/** Phases 5 and 6. */
export async function review(job: Job, subjects: Subjects, facts: readonly Fact[]): Promise<Reviewed> {
  const { documents, gaps, read, branch } = subjects;
  const paths = new Set(documents.map(({ path }) => path));
  const since = branch && { ref: branch.ref, base: branch.base, changed: branch.changed, left_out: 0 };
  if (since?.changed.length === 0 && gaps.length === 0) {
    const result = { ...nothingToReview({ thresholds: job.settings.gate, documents: paths }), since };
    const nothing = { bundle: join([]), events: [], handoffs: [] };
    const scope = { documents, sourceFiles: 0, facts: [] };
    return { ...(await settled(job, "reviewer", nothing, result, [], [])), scope, subjects };
  }
  const assignment = reviewingSince(job, subjects, facts);
  const parts = ableParts(job, job.team.partsOf("reviewer")).filter(({ role }) => subjects.filesFor(role).length > 0);
  const gathered = await fanOut(job, "reviewer", parts, async (part) =>
    reported(job, reviewerHandoff(job, subjects, await takeTurn(job, part, assignment))),
  );
  const modelFindings = job.settings.gate.model_findings === "advisory" ? "advisory" : "refute";
  const sourceFiles = new Set(parts.flatMap(({ role }) => (role.subject === "code" ? subjects.filesFor(role) : [])))
    .size;
  const old = branch && (await oldClaims(job, branch, facts, gathered.handoffs));
  const { result, handoffs, ...rest } = await settleReviewers(
    job,
    gathered,
    { gaps, modelFindings, old, documents: paths },
    read,
  );
  return {
    ...rest,
    result: since ? { ...result, since: { ...since, left_out: result.leftOut.length } } : result,
    handoffs: old ? handoffs.map((handoff) => without(old, handoff)) : handoffs,
    scope: { documents, sourceFiles, facts },
    subjects,
  };
}

export async function settleExplorers(job: Job, gathered: Gathered): Promise<Swarmed<Context>> {
  return settled(job, "explorer", gathered, settleContext(gathered.bundle, job.say), [], []);
}

export async function settleReviewers(
  job: Job,
  gathered: Gathered,
  policy: Omit<ReviewPolicy, "say" | "adjudicate" | "thresholds">,
  read: (path: string) => SourceFile | undefined,
): Promise<Swarmed<Review>> {
  const { adjudicate, events, budgetStops } = hearings(job, aggregatorFor(job, partsIn(gathered)), read);
  const { say, settings } = job;
  const result = await settleReview(gathered.bundle, { ...policy, say, adjudicate, thresholds: settings.gate });
  return settled(job, "reviewer", gathered, result, events, budgetStops);
}

async function settled<Result extends Merged>(
  job: Job,
  swarm: SwarmKind,
  gathered: Gathered,
  result: Result,
  rulings: readonly string[],
  budgetStops: readonly string[],
): Promise<Swarmed<Result>> {
  const { handoffs } = gathered;
  const payload = {
    swarm,
    envelopes: result.envelopes.length,
    duplicates: result.duplicates,
    conflicts: result.conflicts,
  };
  const actor = aggregatorFor(job, partsIn(gathered))?.anima.name ?? "system";
  const event = await job.run.note(`${swarm}/settle`, "reduce.settled", payload, {
    actor,
    parents: [...gathered.events, ...rulings],
  });
  const stopped = handoffs.filter((handoff) => handoff.outOfBudget).flatMap(({ envelope }) => envelope.blockers);
  return { result, handoffs, event, budgetStops: [...stopped, ...budgetStops] };
}

function partsIn({ handoffs }: Gathered) {
  return handoffs.map((handoff) => handoff.part);
}

function reported(job: Job, handoff: Handoff): Handoff {
  const { anima, role } = handoff.part;
  const { status, facts, findings } = handoff.envelope;
  const state = status === "blocked" ? "blocked" : "done";
  job.progress({ anima: anima.name, role: role.name, state, count: facts.length + findings.length });
  return handoff;
}

/** Phase 7: stories become nodes of the plan, and the organizers' reports become diffs. */
export async function organize(
  job: Job,
  given: {
    documents: readonly Document[];
    facts: readonly Fact[];
    findings: readonly Finding[];
    parents: readonly string[];
  },
): Promise<Organized> {
  const { documents, facts, findings, parents } = given;
  const backlog = Backlog.of(job);
  const stories = await backlog.syncStories(documents, { run_id: job.run.id, actor: "system", parents });
  const { plan } = backlog;
  const assignment = organizing({ plan, stories, facts, findings, say: job.say });
  const parts = plan.nodes.length > 0 ? ableParts(job, job.team.partsOf("organizer")) : [];
  const turns = await Promise.all(parts.map((part) => takeTurn(job, part, assignment)));

  const diffs = new Map<string, StoredDiff>();
  const events: string[] = [];
  for (const { part, found, answers, blockers, events: steps } of turns) {
    const before = diffs.size;
    const reports = [
      { report: found, event: steps.rules, retries: 0 },
      ...answers.map(({ value, event, retries }) => ({ report: value.answer, event, retries })),
    ];
    for (const [i, { report, event, retries }] of reports.entries()) {
      const key = `organize/${part.role.name}/${part.anima.name}/transform-${i}`;
      const proposed = await propose(job, backlog, {
        key,
        report,
        retries,
        actor: part.anima.name,
        parents: [event, ...parents],
      });
      for (const diff of proposed.diffs) diffs.set(diff.diff_id, diff);
      events.push(proposed.event);
    }
    const state = blockers.length > 0 ? "blocked" : "done";
    job.progress({ anima: part.anima.name, role: part.role.name, state, count: diffs.size - before });
  }
  const gaps = turns.flatMap(({ part, blockers }) =>
    blockers.map((cause) => didNotFinish(part.role.name, cause, job.say)),
  );
  const budgetStops = turns.filter((turn) => turn.outOfBudget).flatMap((turn) => turn.blockers);
  return { diffs: [...diffs.values()], backlog, events, budgetStops, gaps };
}

/** Transforms one OrganizerReport, and stores the diffs that are valid and new. */
export async function propose(
  job: Job,
  backlog: Backlog,
  from: { key: string; report: unknown; retries: number; actor: string; parents: readonly string[] },
) {
  const { key, report, retries: attempt_id, actor, parents } = from;
  const validNodeIds = backlog.plan.nodes.map((node) => node.id);
  const context = { organizer_run_id: job.run.id, attempt_id, validNodeIds, locale: job.settings.locale };
  // A step, because it makes ids and reads the clock.
  const transform = () => transformOrganizerReportToDiffs(report, context);
  const { value, event } = await job.run.step(key, [report, context], transform, {
    actor,
    parents,
    type: "diffs.transformed",
  });
  const stored = await backlog.propose(value.diffs, { run_id: job.run.id, actor, parents: [event] });
  for (const warning of [...value.warnings, ...stored.warnings]) job.warn(warning);
  return { diffs: stored.diffs, event };
}
