import * as z from "zod";
import { LogEvent } from "../log/event.js";
import { DIRECTIONS } from "../log/lineage.js";
import { Verification } from "../log/read.js";
import { StoryNode } from "../report/why.js";
import { Names, Note, operation } from "./operation.js";
import { CostView, RunView, StatusView } from "./shapes.js";

const runs = () => import("./handlers/runs.js");
const logs = () => import("./handlers/logs.js");

const run = z.string().optional();

/** The operations on runs and their logs. */
export const runOperations = {
  runs: operation({}, z.object({ runs: z.array(RunView) }), async () => (await runs()).list),
  status: operation({ run }, StatusView, async () => (await runs()).status),
  cost: operation({ run }, CostView, async () => (await runs()).cost),
  abort: operation(
    {
      run,
      all: z.boolean().optional(),
      reason: Note.default("stopped by the user"),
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
