/** What the dashboard and the editor are told. Each is ready to be drawn, and a long list comes a page at a time. */
import * as z from "zod";
import { Letter } from "../mail/state.js";
import { Readiness } from "../plan/readiness.js";
import { PlanNode, Validation } from "../plan/shapes.js";
import { GateDecision } from "../reduce/gate.js";
import { Evidence, Finding, Origin, Severity } from "../reduce/shapes.js";
import { Usage } from "../run/ledger.js";
import { Result } from "../swarm/result.js";
import { LOCALES } from "../text/locale.js";
import { Names } from "./operation.js";
import { RunView } from "./shapes.js";

const Text = z.string().nullable();

function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), offset: z.number(), limit: z.number(), total: z.number() });
}

export const CurrentReview = z.object({
  /** The project's folder, which the paths of the evidence are relative to. */
  root: z.string(),
  /** `null` before the first one. Each finding has its `change`. */
  review: Result.pick({
    run_id: true,
    gate_decision: true,
    features: true,
    changes: true,
    blockers: true,
    models: true,
    findings: true,
  }).nullable(),
});

export const Overview = z.object({
  project: z.string(),
  locale: z.enum(LOCALES),
  /** Why the daemon keeps the last good config, or could not refresh the reports. */
  error: Text,
  has_model: z.boolean(),
  verdict: GateDecision.shape.result.nullable(),
  running: z.number(),
  /** Requests and diffs that wait for a person. */
  undecided: z.number(),
});

/** One event of `/events/pulse`. `hop` is set where something passed from one anima to another. */
export interface Pulse {
  readonly id: string;
  readonly type: string;
  readonly run_id: string | null;
  readonly hop?: { readonly from: string; readonly to: string; readonly kind: "task" | "result" | "mail" };
}

const Member = z.object({
  name: z.string(),
  speciality: Text,
  supervisor: Text,
  state: z.enum(["idle", "working", "waiting", "blocked"]),
  /** The title of the task that gives it that state. */
  task: Text,
  /** Over all the runs that are kept. */
  usage: Usage,
  unread: z.number(),
});

export const RunRow = RunView.extend({ usage: Usage, message: Text, can_resume: z.boolean(), can_stop: z.boolean() });

export const TeamView = z.object({
  /** Each supervisor before its subordinates. */
  animas: z.array(Member),
  working: z.number(),
  usage: Usage,
  is_packaged: z.boolean(),
  /** The latest runs, without refreshes and chats. */
  runs: z.array(RunRow),
});

export const AnimaView = z.object({
  name: z.string(),
  speciality: Text,
  roles: Names,
  supervisor: Text,
  subordinates: Names,
  /** Whom it could report to: anyone but itself and those under it. */
  candidates: Names,
  prompt: z.string(),
  /** Newest first. */
  letters: z.array(Letter),
  has_model: z.boolean(),
  chat: z.array(z.object({ user: z.string(), reply: z.string() })),
  /** The last chat message, while it has no reply. */
  unanswered: RunRow.nullable(),
});

export const Moved = z.object({
  name: z.string(),
  supervisor: Text,
  was: Text,
  file: z.string(),
  /** The project had no chart of its own, and got a copy of the packaged one. */
  copied: z.boolean(),
  /** Roles that nobody plays any more. */
  unplayed: Names,
});

export const RunList = pageOf(RunRow);

/** Times are milliseconds since the start, less the time for which the run was paused. */
const Bar = z.object({
  start: z.number(),
  end: z.number(),
  state: z.enum(["working", "completed", "failed", "blocked"]),
  title: z.string(),
  /** More than 1 where tasks overlap, or are too close to be told apart. */
  tasks: z.number(),
  event: z.string(),
});

export const Timeline = RunRow.extend({
  duration: z.number(),
  event_count: z.number(),
  task_count: z.number(),
  /** The most animas that worked at one time. */
  peak: z.number(),
  undecided: z.number(),
  /** The caps that may have stopped it, for `relaunch` to raise. */
  spent_caps: z.array(z.enum(["usd", "tokens"])),
  /** The unified reports that it wrote, for `reportPage`. */
  reports: Names,
  /** `merges` are the times at which it merged its subordinates' work. */
  lanes: pageOf(z.object({ anima: z.string(), bars: z.array(Bar), merges: z.array(z.number()), usage: Usage })),
  answer: z.object({ text: z.string(), evidence: z.array(Evidence) }).nullable(),
});

/** Newest first. */
export const RunLog = pageOf(
  z.object({ id: z.string(), type: z.string(), timestamp: z.string(), actor: z.string(), summary: z.string() }),
);

export const FindingFilter = z.object({
  severity: Severity.optional(),
  reviewer: z.string().optional(),
  origin: Origin.optional(),
  change: z.enum(["new", "unchanged"]).optional(),
  /** Without it, all but those that the team has accepted. */
  standing: z.enum(["counted", "uncounted", "accepted"]).optional(),
  /** Words of the description, the rule or the path; or an id or a fingerprint. */
  search: z.string().optional(),
});

const Facet = z.array(z.object({ value: z.string(), count: z.number() }));

export const FindingList = z.object({
  review: z
    .object({
      run_id: z.string(),
      gate: GateDecision,
      /** What going back to the gate's phase means. */
      advice: Text,
      features: z.object({ all: z.number(), rejected: z.number() }),
      blockers: Names,
      models: Names,
      changes: z.object({ new: z.number(), fixed: z.number() }).nullable(),
    })
    .nullable(),
  /** How many findings each value would leave, with the other filters as they are. */
  facets: z.object({ severity: Facet, reviewer: Facet, origin: Facet, change: Facet, standing: Facet }),
  findings: pageOf(Finding.extend({ reviewers: Names, can_waive: z.boolean(), can_revoke: z.boolean() })),
});

export const ReportPage = z.object({
  names: Names,
  /** `null` while there is no report. */
  name: Text,
  markdown: z.string(),
  part: z.number(),
  parts: z.number(),
});

const Request = z.object({
  id: z.string(),
  run_id: z.string(),
  goal: z.string(),
  kind: z.enum(["question", "decision", "promotion", "approval"]),
  description: z.string(),
  options: Names,
  /** What a promotion would do to the project's files, as a unified diff. */
  change: Text,
});

export const DecisionList = z.object({
  /** The oldest 50 of `request_count`. */
  requests: z.array(Request),
  request_count: z.number(),
  /** Runs that have all their answers, and have not gone on. */
  answered: z.array(RunRow),
  /** Runs that have had requests, and are at work again. */
  resumed: z.array(RunRow),
  counts: z.object({ pending: z.number(), decided: z.number() }),
  diffs: pageOf(
    z.object({
      id: z.string(),
      title: z.string(),
      reason: z.string(),
      risk: Text,
      status: z.enum(["pending", "applied", "rejected"]),
      validation: Validation,
      before: Names,
      after: Names,
    }),
  ),
});

const Link = z.object({ id: z.string(), title: z.string(), finished: z.boolean() });

export const PlanTree = z.object({
  counts: z.object({ nodes: z.number(), ready: z.number(), blocked: z.number(), finished: z.number() }),
  /** Each node before its children. */
  rows: pageOf(
    PlanNode.extend({
      depth: z.number(),
      /** Among its siblings. */
      is_last: z.boolean(),
      finished: z.boolean(),
      ready: z.boolean(),
      blocked: Readiness.shape.blocked.element.nullable(),
      waits_for: z.array(Link),
      holds_up: z.array(Link),
      groups: Names,
    }),
  ),
});

export const WhyGraph = z.object({
  event_id: z.string(),
  /** The logs that hold these events, as `chainState` takes them. */
  sources: Names,
  /** Causes first. */
  nodes: z.array(z.object({ id: z.string(), kind: z.string(), text: z.string(), details: Names, parents: Names })),
  /** Related events that are too far away to be drawn. */
  omitted: z.number(),
});
