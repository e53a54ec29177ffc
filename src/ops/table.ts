import * as z from "zod";
import { LogEvent } from "../log/event.js";
import { DIRECTIONS } from "../log/lineage.js";
import { Verification } from "../log/read.js";
import { Letter } from "../mail/state.js";
import { Severity } from "../reduce/shapes.js";
import { Authorship } from "../report/authored.js";
import { StoryNode } from "../report/why.js";
import { BudgetCaps } from "../swarm/request.js";
import { Result } from "../swarm/result.js";
import { operation } from "./operation.js";
import { planOperations } from "./plan-table.js";
import { Metadata, RunCommand } from "./run-commands.js";
import { EventsQuery, LineageQuery, LineageView, RunDetail, RunSummary } from "./run-views.js";
import { Check, CostView, Estimate, OrgView, RulesView, RunView, SpecView, StatusView, Waived } from "./shapes.js";
import { viewOperations } from "./view-table.js";

const setup = () => import("./handlers/setup.js");
const org = () => import("./handlers/org.js");
const jobs = () => import("./handlers/jobs.js");
const team = () => import("./handlers/team.js");
const runs = () => import("./handlers/runs.js");
const reads = () => import("./handlers/run-reads.js");
const logs = () => import("./handlers/logs.js");

const Names = z.array(z.string());
const run = z.string().optional();
const since = z.string().optional();
const yes = z.boolean().optional();
const fix = z.boolean().optional();
const wish = { goal: z.string().optional(), fromCode: z.boolean().optional() };
const spending = { budget: BudgetCaps.optional(), cache: z.boolean().optional() };

/** Everything that AnimaWorks can be asked to do. Each door only parses, calls one of these, and prints. */
export const operations = {
  init: operation(
    {
      roles: z.boolean().optional(),
      mcp: z.boolean().optional(),
      requirements: z.boolean().optional(),
      template: z.enum(["requirements", "code-review", "trio"]).default("requirements"),
    },
    z.object({ written: Names, kept: Names }),
    async () => (await setup()).init,
  ),
  trust: operation(
    { revoke: z.boolean().optional() },
    z.object({ path: z.string(), trusted: z.boolean() }),
    async () => (await setup()).trust,
  ),
  doctor: operation(
    {},
    z.object({ ok: z.boolean(), checks: z.array(Check) }),
    async () => (await import("./handlers/doctor.js")).doctor,
  ),

  addRole: operation(
    {
      name: z.string(),
      under: z.string(),
      kind: z.enum(["reviewer", "explorer"]).default("reviewer"),
      code: z.boolean().optional(),
      speciality: z.string().optional(),
      pattern: Names.default([]),
      word: Names.default([]),
      severity: Severity.default("P1"),
    },
    z.object({ role: z.string(), anima: z.string(), written: Names }),
    async () => (await import("./handlers/role.js")).addRole,
  ),
  org: operation({}, OrgView, async () => (await org()).chart),
  route: operation({ from: z.string(), to: z.string() }, z.object({ route: Names }), async () => (await org()).routeOf),
  prompt: operation(
    { name: z.string() },
    z.object({ name: z.string(), prompt: z.string() }),
    async () => (await org()).promptOf,
  ),

  run: operation({ ...wish, yes, ...spending }, Result, async () => (await jobs()).run),
  explore: operation(spending, Result, async () => (await jobs()).explore),
  review: operation(
    { files: Names, since, updateBaseline: z.boolean().optional(), fix, yes, ...spending },
    Result,
    async () => (await jobs()).review,
  ),
  waive: operation(
    { fingerprint: z.string(), reason: z.string().optional(), revoke: z.boolean().optional() },
    Waived,
    async () => (await import("./handlers/waive.js")).waive,
  ),
  aggregate: operation({ files: Names, ...spending }, Result, async () => (await jobs()).aggregate),
  organize: operation({ report: z.string().optional(), ...spending }, Result, async () => (await jobs()).organize),
  resume: operation({ run, yes, ...spending }, Result, async () => (await jobs()).resume),
  answer: operation(
    { run, words: Names.default([]) },
    z.object({
      run_id: z.string(),
      /** By this call. `null` is undecided. */
      answered: z.array(z.object({ question: z.string(), answer: z.string().nullable() })),
      requests: Authorship.shape.requests,
    }),
    async () => (await import("./handlers/answer.js")).answer,
  ),
  estimate: operation(
    { command: z.enum(["run", "explore", "review"]), files: Names, since, ...wish, fix, budget: spending.budget },
    Estimate,
    async () => (await jobs()).estimate,
  ),
  rules: operation({ name: z.string().optional() }, RulesView, async () => (await import("./handlers/rules.js")).rules),
  spec: operation({ files: Names }, SpecView, async () => (await import("./handlers/spec.js")).spec),

  ask: operation({ text: z.string(), to: z.string().optional(), ...spending }, Result, async () => (await team()).ask),
  chat: operation(
    { text: z.string(), to: z.string(), budget: spending.budget },
    Result,
    async () => (await team()).chat,
  ),
  send: operation(
    { from: z.string(), to: z.string(), text: z.string(), ...spending },
    /** `result` is the receiver's run, if it has a model. */
    z.object({ message_id: z.string(), route: Names, result: Result.optional() }),
    async () => (await team()).send,
  ),
  heartbeat: operation(
    { name: z.string(), mail: z.boolean().default(true) },
    z.object({
      woke: z.boolean(),
      reason: z.enum(["mail", "changes", "nothing_new", "no_model"]),
      result: Result.optional(),
    }),
    async () => (await import("./handlers/heartbeat.js")).heartbeat,
  ),
  reload: operation({}, Result, async () => (await import("./handlers/heartbeat.js")).reload),
  inbox: operation(
    { name: z.string(), all: z.boolean().optional() },
    z.object({ messages: z.array(Letter) }),
    async () => (await team()).inbox,
  ),

  ...planOperations,
  ...viewOperations,

  runs: operation({}, z.object({ runs: z.array(RunView) }), async () => (await runs()).list),
  status: operation({ run }, StatusView, async () => (await runs()).status),
  cost: operation({ run }, CostView, async () => (await runs()).cost),
  abort: operation(
    {
      run,
      all: z.boolean().optional(),
      reason: z.string().default("stopped by the user"),
      actor: z.string().default("user"),
    },
    z.object({ aborted: Names }),
    async () => (await runs()).abort,
  ),
  prune: operation(
    {
      keep: z.int().nonnegative().default(10),
      cacheDays: z.number().nonnegative().default(30),
      dryRun: z.boolean().optional(),
    },
    z.object({ removed: Names, kept: Names, cache_entries: z.number() }),
    async () => (await import("./handlers/prune.js")).prune,
  ),

  startRun: operation(
    { goal: z.string().min(1).max(1000), metadata: Metadata.optional(), actor: z.string().default("user") },
    z.object({ run_id: z.string(), event: LogEvent }),
    async () => (await import("./handlers/reported.js")).startRun,
  ),
  commandRun: operation(
    { run: z.string(), command: RunCommand, actor: z.string().default("user") },
    /** `aborted` lists every run that a stop with scope `system` ended. */
    z.object({ event: LogEvent, aborted: Names.optional() }),
    async () => (await import("./handlers/reported.js")).commandRun,
  ),
  runSummaries: operation(
    { active: z.boolean().optional() },
    z.object({ runs: z.array(RunSummary) }),
    async () => (await reads()).summaries,
  ),
  runDetail: operation({ run: z.string() }, RunDetail, async () => (await reads()).detail),
  runEvents: operation(
    { run: z.string(), ...EventsQuery.shape },
    z.object({ run_id: z.string(), events: z.array(LogEvent), ended: z.boolean() }),
    async () => (await reads()).events,
  ),
  runLineage: operation(
    { run: z.string(), event: z.string(), ...LineageQuery.shape },
    LineageView,
    async () => (await reads()).lineage,
  ),

  log: operation(
    { source: run, follow: z.boolean().optional() },
    z.object({ events: z.array(LogEvent) }),
    async () => (await logs()).log,
  ),
  verify: operation(
    { source: run, all: z.boolean().optional() },
    Verification.extend({ logs: z.array(Verification.extend({ path: z.string() })) }),
    async () => (await logs()).verify,
  ),
  why: operation(
    {
      id: z.string(),
      source: run,
      direction: z.enum(DIRECTIONS).default("both"),
      maxDepth: z.int().min(1).default(1000),
    },
    z.object({
      event_id: z.string(),
      ancestors: Names,
      descendants: Names,
      truncated: z.boolean(),
      story: z.array(StoryNode),
      /** Events that the story, but not the lists of ids, leaves out for its length. */
      omitted: z.number(),
    }),
    async () => (await import("./handlers/why.js")).why,
  ),
};

export type { Context } from "./operation.js";
export type Operations = typeof operations;
export type OutputOf<Name extends keyof Operations> = z.infer<Operations[Name]["output"]>;
