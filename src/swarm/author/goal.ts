/** A run from a goal, or from the code: every phase, in order. */
import { Backlog } from "../../backlog/backlog.js";
import { emptyDraft } from "../../draft/shapes.js";
import { InputError } from "../../errors.js";
import type { Context } from "../../reduce/settle.js";
import { sourceFile } from "../../repo/cite.js";
import { modeOf } from "../../repo/scope.js";
import type { Document } from "../../spec/document.js";
import { readMarkdown } from "../../spec/markdown.js";
import { readBaseline } from "../baseline-file.js";
import type { Outcome } from "../jobs.js";
import { explore, organize } from "../phases.js";
import { hasMapReport } from "../publish.js";
import { goalOf, type Wish } from "../request.js";
import { loadRequirements } from "../requirements.js";
import type { Job, Scene } from "../scene.js";
import { type Ground, knownIn } from "./ground.js";
import { interview } from "./interview.js";
import { refine } from "./loop.js";
import { authoredOf, STORIES, untilHalted } from "./outcome.js";
import { StoryAuthor } from "./story-author.js";
import { castOf, once, openStudio } from "./studio.js";

interface Start {
  readonly ground: Ground;
  /** The highest story number that the project has. */
  readonly issued: number;
  readonly mode: string;
  /** The rest of the map: its facts are in the ground. */
  readonly context?: Context;
}

/** Refuses what could not end well, before anything is spent, and gives the work to do. */
export async function prepareGoal(scene: Scene, wish: Wish) {
  for (const kind of ["interviewer", "planner", "writer"] as const) castOf(scene, kind);
  if (wish.fromCode && modeOf(scene.repo) === "greenfield") {
    throw new InputError(
      "no_code",
      `${scene.root} has no source code to describe. Give a goal instead of --from-code.`,
    );
  }
  // They are only background here, so what is wrong with them is for `review` to say.
  const { documents } = await loadRequirements({ ...scene, warn() {} }, []);
  readBaseline(scene.work);
  return (job: Job) => runGoal(job, wish, documents);
}

async function runGoal(job: Job, wish: Wish, existing: readonly Document[]): Promise<Outcome> {
  const { begun, ...map } = await begin(job, wish, existing);
  if (!begun) return map;
  const start = begun.value;
  const studio = openStudio(job, start.ground, begun.event);
  const author = new StoryAuthor(studio, emptyDraft(start.issued), start.mode, wish.fromCode === true);

  const reached = await untilHalted(async () => {
    if (!wish.fromCode) await interview(studio);
    await author.begin();
    return refine(studio, author);
  });

  const { reviewed } = author;
  const authored = authoredOf(studio, reached, author.papers(reached.promoted !== undefined), author.changes());
  if (!reached.promoted || !reviewed) return { ...map, reviewed, authored };
  const documents = author.changes().map(({ path, after }) => readMarkdown(sourceFile(path, after)));
  const findings = reviewed.result.findings.map((finding) => ({
    ...finding,
    evidence: finding.evidence.map((it) => (it.path === job.work.shown(STORIES) ? { ...it, path: author.path } : it)),
  }));
  if (wish.fromCode) await markDone(job, documents, reached.promoted);
  const organized = await organize(job, {
    documents,
    facts: start.ground.facts,
    findings,
    parents: [reached.promoted],
  });
  return { ...map, reviewed, authored, organized };
}

/** What the code does already is no work to be started. */
async function markDone(job: Job, documents: readonly Document[], promoted: string): Promise<void> {
  const backlog = Backlog.of(job);
  const stories = await backlog.syncStories(documents, { run_id: job.run.id, actor: "system", parents: [promoted] });
  for (const { node_id } of stories) await backlog.set(node_id, { status: "DONE" });
}

/** The map is taken once. A resumed run does not explore again, as nothing would use what it paid for. */
async function begin(job: Job, wish: Wish, existing: readonly Document[]) {
  const earlier = job.run.recall<Start>("ground", null);
  if (earlier?.value.context && hasMapReport(job)) {
    const { context, ground } = earlier.value;
    return { begun: earlier, mapped: { result: { ...context, facts: ground.facts }, event: earlier.event } };
  }
  const explored = await explore(job);
  const { status, envelopes, facts, open_questions } = explored.result;
  // What is asked and written rests on the map for the rest of the run, so half a map will not do.
  if (explored.budgetStops.length > 0 || (status === "blocked" && envelopes.length > 0)) return { explored };
  const begun = await once<Start>(job, { key: "ground", type: "draft.begun", actor: "system" }, () => ({
    value: {
      ground: { goal: goalOf(wish, job.say), facts, open_questions, known: knownIn(existing) },
      issued: lastStoryNumber(existing),
      mode: modeOf(job.repo),
      context: { ...explored.result, facts: [], envelopes: envelopes.map((it) => ({ ...it, facts: [] })) },
    },
    parents: [job.run.state.started?.id ?? [], explored.event].flat(),
  }));
  return { begun, explored };
}

/** New stories are numbered on from the project's, withdrawn ones too, so that an id names one story wherever it is quoted. */
function lastStoryNumber(documents: readonly Document[]): number {
  const ids = documents.flatMap(({ file }) => [...file.text.matchAll(/(?<![\w-])US-(\d{1,5})(?!\w)/gi)]);
  return ids.reduce((most, [, digits]) => Math.max(most, Number(digits)), 0);
}
