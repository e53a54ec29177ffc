import * as z from "zod";
import { LogEvent } from "../log/event.js";
import { Result } from "../swarm/result.js";
import { jobOperations } from "./job-table.js";
import { Names, operation } from "./operation.js";
import { planOperations } from "./plan-table.js";
import { Metadata, RunCommand } from "./run-commands.js";
import { runOperations } from "./run-table.js";
import { EventsQuery, LineageQuery, LineageView, RunDetail, RunSummary } from "./run-views.js";
import { setupOperations } from "./setup-table.js";
import { talkOperations } from "./talk-table.js";
import { viewOperations } from "./view-table.js";

const reads = () => import("./handlers/run-reads.js");

/**
 * Everything that AnimaWorks can be asked to do. Each door only parses, calls one of these, and prints.
 * It is kept in parts, because a command builds the schemas of its own part alone.
 */
export const operations = {
  ...setupOperations,
  ...jobOperations,
  ...talkOperations,
  ...planOperations,
  ...runOperations,
  ...viewOperations,

  reload: operation({}, Result, async () => (await import("./handlers/reload.js")).reload),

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
};

export type Operations = typeof operations;
export type OutputOf<Name extends keyof Operations> = z.infer<Operations[Name]["output"]>;
