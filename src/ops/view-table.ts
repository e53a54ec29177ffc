import * as z from "zod";
import { Verification } from "../log/read.js";
import { BudgetCaps } from "../swarm/request.js";
import { LOCALES } from "../text/locale.js";
import { Note, operation } from "./operation.js";
import * as View from "./view-shapes.js";

const team = () => import("./handlers/views/team.js");
const runs = () => import("./handlers/views/runs.js");
const launching = () => import("./handlers/views/launch.js");
const decisions = () => import("./handlers/views/decisions.js");
const why = () => import("./handlers/views/why.js");

const locale = z.enum(LOCALES).optional();
const paged = (limit: number) => ({
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(500).default(limit),
});
const Launched = z.object({ run_id: z.string() });

/** What the dashboard and the editor show. These have no command. */
export const viewOperations = {
  currentReview: operation(
    {},
    View.CurrentReview,
    async () => (await import("./handlers/views/current-review.js")).currentReview,
  ),
  overview: operation({}, View.Overview, async () => (await import("./handlers/views/overview.js")).overview),

  teamView: operation({}, View.TeamView, async () => (await team()).teamView),
  animaView: operation({ name: z.string() }, View.AnimaView, async () => (await team()).animaView),
  moveAnima: operation(
    /** Without a supervisor, it goes to the top. */
    { name: z.string(), supervisor: z.string().nullish() },
    View.Moved,
    async () => (await import("./handlers/views/move.js")).moveAnima,
  ),

  /** These two answer once the run has begun. `text` is the goal of a `run`, the task, or the words of a chat. */
  launch: operation(
    {
      command: z.enum(["run", "explore", "review", "organize", "ask", "chat"]),
      text: z.string().optional(),
      to: z.string().optional(),
    },
    Launched,
    async () => (await launching()).launch,
  ),
  relaunch: operation(
    { run: z.string(), budget: BudgetCaps.optional() },
    Launched,
    async () => (await launching()).relaunch,
  ),
  runList: operation(paged(30), View.RunList, async () => (await runs()).runList),
  runTimeline: operation({ run: z.string(), ...paged(40) }, View.Timeline, async () => (await runs()).runTimeline),
  runLog: operation({ run: z.string(), ...paged(25) }, View.RunLog, async () => (await runs()).runLog),

  findingList: operation(
    { ...View.FindingFilter.shape, locale, ...paged(25) },
    View.FindingList,
    async () => (await import("./handlers/views/findings.js")).findingList,
  ),
  reportPage: operation(
    { name: z.string().optional(), run: z.string().optional(), part: z.int().min(0).default(0) },
    View.ReportPage,
    async () => (await import("./handlers/views/reports.js")).reportPage,
  ),

  decisionList: operation(
    { decided: z.boolean().optional(), locale, ...paged(20) },
    View.DecisionList,
    async () => (await decisions()).decisionList,
  ),
  /** A diff, or with `run` one of its requests. The last request of a waiting run sets it going again. */
  decide: operation(
    {
      id: z.string(),
      run: z.string().optional(),
      approved: z.boolean(),
      option: Note.optional(),
      comment: Note.max(100_000).optional(),
    },
    z.object({ resumed: z.boolean(), warnings: z.array(z.string()) }),
    async () => (await decisions()).decide,
  ),
  planTree: operation(
    { only: z.enum(["ready", "blocked"]).optional(), around: z.string().optional(), ...paged(100) },
    View.PlanTree,
    async () => (await import("./handlers/views/plan.js")).planTree,
  ),

  /** `source` is a run's id, or `plan`. */
  whyGraph: operation(
    { id: z.string(), source: z.string().optional() },
    View.WhyGraph,
    async () => (await why()).whyGraph,
  ),
  chainState: operation({ source: z.string() }, Verification, async () => (await why()).chainState),
};
