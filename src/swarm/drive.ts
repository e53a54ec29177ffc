import { statSync } from "node:fs";
import * as z from "zod";
import { withoutPassword } from "../config/queue.js";
import { LocaleName } from "../config/schema.js";
import { InputError } from "../errors.js";
import { newId } from "../log/ids.js";
import { machineName } from "../log/owner.js";
import { chartRecord } from "../mail/chart.js";
import { Office } from "../mail/office.js";
import { Budget, type Purse } from "../model/budget.js";
import { Cache } from "../model/cache.js";
import { Caller } from "../model/caller.js";
import type { OnText } from "../model/model.js";
import type { Org } from "../org/org.js";
import type { Progress } from "../report/progress.js";
import { outlineRuns } from "../run/inspect.js";
import { spentOf } from "../run/ledger.js";
import { Run } from "../run/run.js";
import { sayIn } from "../text/locale.js";
import { clip, sha256 } from "../text/strings.js";
import { conclude } from "./conclude.js";
import { prepareJob } from "./jobs.js";
import { type Invocation, openProject, openWork } from "./project.js";
import { BudgetCaps, goalOf, JobRequest } from "./request.js";
import { Result } from "./result.js";
import { type Job, type Scene, setScene } from "./scene.js";
import type { Serving } from "./targets.js";
import { OutsideTools } from "./tools/outside.js";
import type { OwnTool } from "./tools/own.js";

/** An invocation that runs a job. */
export interface Driver extends Invocation, Serving {
  readonly signal?: AbortSignal;
  /** Told the chart once the run begins, and gives the function that hears of each anima's progress. */
  readonly watch?: (org: Org) => (update: Progress) => void;
  /** Hears a chat's reply as it is written. */
  readonly onText?: OnText;
  /** A caller's own tools, for every anima. */
  readonly tools?: readonly OwnTool[];
  /** A daemon's daily caps on what an anima spends. Only a daemon has them. */
  readonly limits?: (anima: string) => readonly Purse[];
}

export interface RunOptions {
  readonly budget?: BudgetCaps;
  /** False to ask the model again, whatever the cache holds. */
  readonly cache?: boolean;
  /** Take the interviewer's recommendations instead of asking. */
  readonly yes?: boolean;
}

/** What a run remembers of its command line, so that `resume` needs no flags. */
const Flags = z.object({
  config: z.string().optional(),
  model: z.union([z.string(), z.literal(false)]).optional(),
  locale: LocaleName.optional(),
  queue: z.union([z.string(), z.literal(false)]).optional(),
  budget: BudgetCaps.optional(),
  cache: z.boolean().optional(),
  yes: z.boolean().optional(),
});
type Flags = z.infer<typeof Flags>;

const GOALS = {
  run: "Map the code, review the requirements and organize the plan",
  explore: "Map the code",
  review: "Review the requirements",
  aggregate: "Merge the given envelopes",
  organize: "Propose changes to the plan",
  refresh: "Refresh the reports",
  mail: "Deal with the mail",
};

function titleOf(request: JobRequest): string {
  if ("text" in request) return request.text;
  if (request.command === "review" && request.fix) return "Mend the requirements";
  return (request.command === "run" && goalOf(request, sayIn("en"))) || GOALS[request.command];
}

export async function startJob(
  driver: Driver,
  request: JobRequest,
  { id = newId(), ...options }: RunOptions & { readonly id?: string } = {},
): Promise<Result> {
  const scene = await setScene(openProject(driver), driver);
  return drive(driver, scene, new Run(scene.work, id, scene.warn), request, flagsOf(driver, options));
}

/** Runs the same job again on the same log. What is logged for unchanged input is not done twice. */
export async function resumeJob(
  caller: Driver,
  prefix: string | undefined,
  {
    onlyOwn,
    ...options
  }: RunOptions & {
    /** Nobody asked for it, so a run from an archive must not go on. */ readonly onlyOwn?: boolean;
  } = {},
): Promise<Result> {
  // A daemon has settings of its own, but the run's flags say which model and config it goes on with.
  const { model: _model, config: _config, locale: _locale, queue: _queue, settings, ...hosted } = caller;
  const driver: Driver = settings ? hosted : caller;
  const work = openWork(driver);
  const run = new Run(work, work.findRun(prefix), driver.warn);
  const { status, started, resumed, result } = run.state;
  if (!work.believes(work.runLog(run.id))) {
    throw new InputError("tracked_run", `Run ${run.id} is tracked by git, so it is not believed. Start a new run.`);
  }
  await run.mend();
  const finished = status === "completed" ? Result.safeParse(result?.payload.result).data : undefined;
  if (finished) {
    driver.warn(`Run ${run.id} is complete already. This is its result.`);
    const waiting =
      prefix === undefined && outlineRuns(work, () => {}).findLast(({ standing }) => standing === "waiting");
    if (waiting) driver.warn(`An earlier run is waiting. \`animaworks resume ${waiting.id}\` continues it.`);
    return finished;
  }
  const request = JobRequest.safeParse(started?.payload.request).data;
  if (status !== "running" || !request) {
    const cause =
      status === "running"
        ? "was not made by a job of this version"
        : status === "new"
          ? "died before it began"
          : `is ${status}`;
    throw new InputError("not_resumable", `Run ${run.id} ${cause}, and cannot be resumed. Start a new run.`);
  }

  const last = resumed ?? started?.payload ?? {};
  if (onlyOwn && last.place !== placeOf(run)) {
    throw new InputError(
      "foreign_run",
      `Run ${run.id} was not made here. \`animaworks resume ${run.id}\` continues it.`,
    );
  }
  const stored = (last.place === placeOf(run) && Flags.safeParse(last.flags).data) || {};
  const given = flagsOf(driver, options);
  const flags: Flags = { ...stored, ...given, budget: { ...stored.budget, ...given.budget } };
  const scene = await setScene(openProject({ ...driver, ...flags, queue: driver.queue ?? flags.queue }), driver);
  if (last.uses_model && scene.targets.size === 0 && flags.model !== false) {
    throw new InputError(
      "no_model",
      `Run ${run.id} used a model, and none is named now. Add --model NAME, or --no-model.`,
    );
  }
  return drive(driver, scene, run, withHeir(scene, request), flags);
}

/** The task of an anima that has since been removed goes to whoever took over from it. */
function withHeir(scene: Scene, request: JobRequest): JobRequest {
  if (!("to" in request) || request.to === undefined || Object.hasOwn(scene.settings.animas, request.to))
    return request;
  const heirs = new Map(chartRecord(new Office(scene.work.teamFolder, scene)).value?.heirs);
  return { ...request, to: heirs.get(request.to) ?? request.to };
}

function flagsOf(
  { config, model = process.env.ANIMAWORKS_MODEL || undefined, locale, queue }: Driver,
  options: RunOptions,
): Flags {
  const named = { config: typeof config === "string" ? config : undefined, queue: withoutPassword(queue) };
  // Through JSON, to be rid of the keys that are undefined.
  return JSON.parse(JSON.stringify({ ...named, model, locale, ...options }));
}

/**
 * Tells this run's folder from any copy of it. Stored flags can name a model and a config, so they are taken only
 * from a run that was made right here, never from one that came in somebody's archive.
 */
function placeOf(run: Run): string {
  return sha256(`${machineName()} ${statSync(run.work.path("runs", run.id)).ino} ${run.id}`).slice(0, 16);
}

async function drive(driver: Driver, scene: Scene, run: Run, request: JobRequest, flags: Flags): Promise<Result> {
  const { settings, work, fleet } = scene;
  const doJob = await prepareJob(scene, request);
  const outsideTools = new OutsideTools(scene, driver.tools ?? [], run);
  const cap = { usd: flags.budget?.usd ?? settings.budget.usd, tokens: flags.budget?.tokens ?? settings.budget.tokens };
  const opening = () => {
    const details = {
      flags,
      place: placeOf(run),
      uses_model: scene.targets.size > 0,
      cap,
      driver: driver.limits ? "daemon" : "cli",
    };
    const { command } = request;
    const goal = clip(titleOf(request), 1000);
    return run.state.status === "new"
      ? { type: "start" as const, goal, details: { command, request, ...details }, actor: "user" }
      : { type: "resume" as const, details, actor: "user" };
  };
  const runJob = async () => {
    const believesCached = (path: string) => flags.cache !== false && work.believes(path);
    const cache = new Cache(work.path("cache"), believesCached);
    const caller = new Caller(run, new Budget(cap, spentOf(run.state.ledger)), cache, settings, driver.limits);
    // Half as many again wait in the queue, so that no worker is idle while its answer is being logged.
    const onCapacity = (calls: number) => settings.isConcurrencySet || caller.resize(Math.ceil(calls * 1.5));
    if (fleet) await run.waiting(() => fleet.open({ signal: run.signal, notice: driver.warn, onCapacity }));
    const progress = driver.watch?.(scene.team.org) ?? (() => {});
    const { onText } = driver;
    const job: Job = { ...scene, run, caller, outsideTools, believesCached, onText, assumes: flags.yes, progress };
    return conclude(job, request, await doJob(job));
  };
  const watch = { signal: driver.signal, silenceSeconds: settings.silenceSeconds };
  return run.drive(opening, watch, runJob).finally(() => Promise.all([outsideTools.close(), fleet?.close()]));
}
