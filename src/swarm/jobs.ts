import { resolve } from "node:path";
import { Backlog } from "../backlog/backlog.js";
import { MAP_ONLY_RULES } from "../checks/explore/index.js";
import { InputError } from "../errors.js";
import { bundleOf, join } from "../reduce/bundle.js";
import { withDoubts, withKeptFacts, withKeptFindings } from "../reduce/carry.js";
import type { Envelope, SwarmKind } from "../reduce/envelope.js";
import type { Fact } from "../reduce/shapes.js";
import { modeOf } from "../repo/scope.js";
import { parseCounted } from "../text/counted.js";
import { MB, readText } from "../text/file.js";
import { maskDeep } from "../text/secrets.js";
import { overLimit } from "../text/size.js";
import { parseData } from "../text/yaml.js";
import { accept, acceptedReview } from "./accept.js";
import type { Authored } from "./author/outcome.js";
import { readBaseline } from "./baseline-file.js";
import { lastModelWork } from "./kept.js";
import { hasProposals } from "./organizers.js";
import type { Explored, Organized, Reviewed } from "./phases.js";
import { explore, organize, propose, review, settleExplorers, settleReviewers } from "./phases.js";
import { draftsStories, type JobRequest } from "./request.js";
import type { Job, Scene } from "./scene.js";
import { loadSubjects, type Subjects } from "./subjects.js";
import type { Asked } from "./tasks/ask.js";

/** What a job came to. Each part that is present gets its report. */
export interface Outcome {
  readonly explored?: Explored;
  /** In place of `explored`: what an earlier attempt of this run found, and reported. */
  readonly mapped?: Pick<Explored, "result" | "event">;
  readonly reviewed?: Reviewed;
  readonly organized?: Organized;
  readonly asked?: Asked;
  readonly authored?: Authored;
}

const MAX_INPUT_BYTES = 16 * MB;
const MAX_CLAIMS = 100_000;

/** Reads and checks a job's input, and gives the work to do. Bad input fails here, before any run exists. */
export async function prepareJob(scene: Scene, request: JobRequest): Promise<(job: Job) => Promise<Outcome>> {
  switch (request.command) {
    case "ask":
    case "chat":
    case "mail": {
      const work = (await import("./tasks/ask.js")).prepareTasks(scene, request);
      return async (job) => ({ asked: await work(job) });
    }
    case "explore":
      return async (job) => ({ explored: await explore(job) });
    case "review": {
      const subjects = await subjectsOf(scene, request.files, request.since);
      if (request.fix) {
        const { prepareFix } = await import("./author/fix.js");
        return prepareFix(scene, request.files, subjects, (job) => factsByRules(job, subjects));
      }
      return async (job) => ({
        reviewed: await acceptedReview(job, subjects, await factsByRules(job, subjects)),
      });
    }
    case "run": {
      if (draftsStories(request)) return (await import("./author/goal.js")).prepareGoal(scene, request);
      const subjects = await subjectsOf(scene);
      return (job) => mainJob(job, subjects);
    }
    case "refresh": {
      const subjects = await subjectsOf(scene);
      return (job) => refresh(job, subjects, request.organize);
    }
    case "aggregate": {
      const envelopes = await readEnvelopes(scene, request.files);
      return (job) => aggregate(job, envelopes);
    }
    case "organize": {
      if (request.report !== undefined) return organizeFrom(scene, request.report);
      const subjects = await subjectsOf(scene);
      return (job) => organizeOnly(job, subjects);
    }
  }
}

export async function subjectsOf(scene: Scene, named: readonly string[] = [], since?: string): Promise<Subjects> {
  // Only to refuse a broken baseline before anything is spent.
  readBaseline(scene.work);
  const subjects = await loadSubjects(scene, named);
  return since === undefined ? subjects : (await import("./branch.js")).withBranch(scene, subjects, since);
}

/** What a review alone compares the requirements with. No model is paid for it, and the map's report stays as it is. */
async function factsByRules(job: Job, { documents, branch }: Subjects): Promise<readonly Fact[]> {
  if (documents.length === 0 || branch?.changed.length === 0 || modeOf(job.repo) === "greenfield") return [];
  // A model is shown facts of every kind.
  const needless = job.targets.size > 0 ? [] : MAP_ONLY_RULES.map((name) => [name, "off"] as const);
  const settings = { ...job.settings, rules: { ...job.settings.rules, ...Object.fromEntries(needless) } };
  return (await explore({ ...job, settings, targets: new Map(), progress: () => {} })).result.facts;
}

/** The standing job: map the code, review the requirements, propose changes to the plan. */
async function mainJob(job: Job, subjects: Subjects): Promise<Outcome> {
  const explored = await explore(job);
  const reviewed = await acceptedReview(job, subjects, explored.result.facts);
  return { explored, reviewed, organized: await organizeAfter(job, subjects, explored, reviewed) };
}

function organizeAfter(job: Job, { documents }: Subjects, explored: Explored, reviewed: Reviewed): Promise<Organized> {
  const { facts } = explored.result;
  // The baseline puts work off, and a waiver says that there is none.
  const findings = reviewed.result.findings.filter(({ suppressed }) => suppressed !== "waived");
  return organize(job, { documents, facts, findings, parents: [explored.event, reviewed.event] });
}

/** The rule passes again, with what models last found carried over. */
async function refresh(job: Job, subjects: Subjects, organizes: boolean): Promise<Outcome> {
  const mapped = await explore(job);
  const checked = await review(job, subjects, mapped.result.facts);
  // Read last, so as not to miss a model's run that has ended meanwhile.
  const kept = lastModelWork(job.work, subjects.read);
  const explored = { ...mapped, result: withKeptFacts(mapped.result, kept.facts) };
  const all = accept(job, subjects, { ...checked, result: withKeptFindings(checked.result, kept.findings, job.say) });
  const reviewed = { ...all, result: withDoubts(all.result, job.say) };
  return {
    explored,
    reviewed,
    organized: organizes ? await organizeAfter(job, subjects, explored, reviewed) : undefined,
  };
}

/** The swarms do only their rule passes, to give the organizer its facts and findings. Their reports stay as they are. */
async function organizeOnly(job: Job, subjects: Subjects): Promise<Outcome> {
  const targets = new Map([...job.targets].filter(([part]) => part.role.kind === "organizer"));
  if (subjects.found) for (const gap of subjects.gaps) job.warn(gap);
  const { organized } = await mainJob({ ...job, targets }, subjects);
  return { organized };
}

function organizeFrom(scene: Scene, shown: string): (job: Job) => Promise<Outcome> {
  const [report] = maskDeep(parseData(readInput(scene, shown), shown));
  if (!hasProposals(report)) {
    throw new InputError(
      "invalid_report",
      `${shown} is not an OrganizerReport. It needs decomposition_proposals, grouping_proposals and relation_proposals.`,
    );
  }
  return async (job) => {
    const backlog = Backlog.of(job);
    const from = { key: "organize/report", report, retries: 0, actor: "user", parents: [] };
    const { diffs, event } = await propose(job, backlog, from);
    return { organized: { diffs, backlog, events: [event], budgetStops: [], gaps: [] } };
  };
}

async function aggregate(job: Job, envelopes: readonly Envelope[]): Promise<Outcome> {
  const gather = async (kind: SwarmKind) => {
    const given = envelopes.filter((envelope) => envelope.kind === kind);
    if (given.length === 0) return undefined;
    const cause = { actor: "user", parents: [] };
    const event = await job.run.note(`${kind}/given`, "reduce.received", { swarm: kind, envelopes: given }, cause);
    return { bundle: join(given.map(bundleOf)), events: [event], handoffs: [] };
  };
  const [explorers, reviewers] = [await gather("explorer"), await gather("reviewer")];
  const policy = { gaps: [], modelFindings: "as-given" } as const;
  return {
    explored: explorers && (await settleExplorers(job, explorers)),
    reviewed: reviewers && (await settleReviewers(job, reviewers, policy, (path) => job.repo.read(path))),
  };
}

async function readEnvelopes(scene: Scene, files: readonly string[]): Promise<Envelope[]> {
  const { claimCount, outsideEnvelopes } = await import("../reduce/outside/envelopes.js");
  let room = MAX_CLAIMS;
  const count = (data: unknown) => {
    room -= claimCount(data, room);
    if (room < 0) throw overLimit(files.join(" with "), MAX_CLAIMS, "findings and facts", "Aggregate fewer at a time");
  };
  const inputs = files.map((shown) => ({ shown, data: parseCounted(readInput(scene, shown), shown, count) }));
  return outsideEnvelopes(inputs.map(({ shown, data }) => ({ shown, data: maskDeep(data) })));
}

function readInput({ root }: Scene, shown: string): string {
  return readText(resolve(root, shown), shown, MAX_INPUT_BYTES);
}
