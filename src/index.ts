/** The library. Every export here is a promise for good, so there are few. */
import { resolve } from "node:path";
import { DEFAULT_GATE } from "./config/settings.js";
import { InputError } from "./errors.js";
import type { Model } from "./model/model.js";
import { type ChartEntry, Org, peersOf, route } from "./org/org.js";
import { positionBlock } from "./org/position.js";
import type { Adjudicator } from "./reduce/adjudication.js";
import { bundleOf, join } from "./reduce/bundle.js";
import { outsideEnvelopes } from "./reduce/outside/envelopes.js";
import { type Aggregate, aggregateOf } from "./reduce/result.js";
import { settleContext, settleReview } from "./reduce/settle.js";
import type { Result } from "./swarm/result.js";
import type { OwnTool } from "./swarm/tools/own.js";
import { type Locale, sayIn } from "./text/locale.js";

export { type Verification, verifyLog } from "./log/read.js";
export type { Model, ModelReply, ModelRequest } from "./model/model.js";
export type { Diff, OrganizerReport, Validation } from "./plan/shapes.js";
export { transformOrganizerReportToDiffs } from "./plan/transform.js";
export { validateDiff } from "./plan/validate.js";
export type { Evidence, Fact, Finding } from "./reduce/shapes.js";
export type { Adjudicator, Aggregate, OwnTool as Tool, Result };

export interface OrgChart {
  readonly animas: readonly {
    readonly name: string;
    readonly speciality: string | null;
    readonly supervisor: string | null;
    readonly subordinates: readonly string[];
    readonly peers: readonly string[];
  }[];
  /** The path of a message, both ends included. */
  route(from: string, to: string): string[];
  /** The block of an anima's system prompt that says where it stands. */
  position(name: string, locale?: Locale): string;
}

/** Builds the organisation from the `animas` of a config. Throws on an unknown supervisor or a cycle. */
export function buildOrg(animas: Readonly<Record<string, ChartEntry>>): OrgChart {
  const org = new Org(animas, "animas");
  const names = (all: readonly { name: string }[]) => all.map(({ name }) => name);
  return {
    animas: org.animas.map((anima) => ({
      name: anima.name,
      speciality: anima.speciality,
      supervisor: anima.supervisor?.name ?? null,
      subordinates: names(anima.subordinates),
      get peers() {
        return names(peersOf(anima));
      },
    })),
    route: (from, to) => names(route(org.find(from), org.find(to))),
    position: (name, locale = "en") => positionBlock(org.find(name), sayIn(locale)),
  };
}

export interface AggregateOptions {
  readonly locale?: Locale;
  /** How many findings of each severity reject. Defaults to 1 and 2. */
  readonly gate?: { readonly p0?: number; readonly p1?: number };
  /** Rules on what code cannot settle. Without one, the heavier severity wins and doubtful pairs stay two. */
  readonly adjudicate?: Adjudicator;
}

/** The two-step reduce on envelopes from anywhere: one, a list, or a list under `inputs`. Writes nothing. */
export async function aggregate(envelopes: unknown, options: AggregateOptions = {}): Promise<Aggregate> {
  const say = sayIn(options.locale ?? "en");
  const all = outsideEnvelopes([{ data: envelopes, shown: "the input" }]);
  const [explorers, reviewers] = (["explorer", "reviewer"] as const).map((kind) => {
    const bundles = all.filter((envelope) => envelope.kind === kind).map(bundleOf);
    return bundles.length > 0 ? join(bundles) : undefined;
  });
  const thresholds = { p0: options.gate?.p0 ?? DEFAULT_GATE.p0, p1: options.gate?.p1 ?? DEFAULT_GATE.p1 };
  const policy = { say, thresholds, adjudicate: options.adjudicate, modelFindings: "as-given" } as const;
  return aggregateOf(explorers && settleContext(explorers, say), reviewers && (await settleReview(reviewers, policy)));
}

interface ProjectOptions {
  /** The project's folder. */
  readonly root: string;
  /** Replaces the project's `config.json`: a path, or its content. */
  readonly config?: string | object;
  /** Your own model function, which serves every anima. Its replies are cached under `name`. */
  readonly model?: { readonly name: string; readonly call: Model };
  readonly locale?: Locale;
  readonly signal?: AbortSignal;
}

export interface SwarmOptions extends ProjectOptions {
  /** Defaults to `run`. */
  readonly command?: "run" | "explore" | "review";
  /** For `review`: the files to read instead of those that are found. */
  readonly files?: readonly string[];
}

/** Runs a job as the CLI does, with its log and reports in `.work/`. */
export async function runSwarm({ command = "run", files = [], ...options }: SwarmOptions): Promise<Result> {
  const { startJob } = await import("./swarm/drive.js");
  return startJob(driverOf(options), command === "review" ? { command, files: [...files] } : { command });
}

export interface AskOptions extends ProjectOptions {
  /** The team, from `buildOrg`. It stands for a config with that chart, so give this or `config`. */
  readonly org?: OrgChart;
  /** Who is asked. Defaults to the top of the chart. */
  readonly to?: string;
  /** Your own tools, which every anima gets beside the built-in ones. */
  readonly tools?: readonly OwnTool[];
}

/** Gives the team any task. The result has `answer`, its checked `evidence`, and the `tasks` that it took. */
export async function ask(text: string, { org, to, tools, ...options }: AskOptions): Promise<Result> {
  if (org && options.config)
    throw new InputError("usage", "Give `org` or `config`, but not both. A config has its own `animas`.");
  const chart = org?.animas.map(({ name, supervisor, speciality }) => [name, { supervisor, speciality }]);
  const config = chart ? { animas: Object.fromEntries(chart) } : options.config;
  const handlers = await import("./ops/handlers/team.js");
  return handlers.ask({ ...driverOf({ ...options, config }), tools }, { text, to });
}

function driverOf({ root, config, model, locale, signal }: ProjectOptions) {
  return { root: resolve(root), config, locale, signal, model: model?.name, modelFunction: model?.call, warn() {} };
}
