/** What a client may read of a run, as often as it likes. */
import * as z from "zod";
import { DIRECTIONS } from "../log/lineage.js";
import { RunView } from "./shapes.js";

export const RunSummary = RunView.pick({ run_id: true, goal: true, state: true, started_at: true }).extend({
  event_count: z.number(),
  last_heartbeat: z.string().nullable(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const TaskView = z.object({
  task_id: z.string(),
  title: z.string(),
  state: z.enum(["pending", "in_progress", "blocked", "completed", "failed"]),
  progress: z.number(),
  assignee: z.string().nullable(),
  error: z.string().nullable(),
});

export const RequestView = z.object({
  requirement_id: z.string(),
  description: z.string(),
  options: z.array(z.string()).nullable(),
  state: z.enum(["pending", "approved", "rejected"]),
  selected_option: z.string().nullable(),
  comment: z.string().nullable(),
});

export const RunDetail = RunSummary.extend({ tasks: z.array(TaskView), requirements: z.array(RequestView) });
export type RunDetail = z.infer<typeof RunDetail>;

export const EventsQuery = z.object({
  since: z
    .string()
    .optional()
    .describe("An event's id, for those after it, or an ISO 8601 time, for those from then on"),
  limit: z.int().min(1).max(10_000).default(100),
  raw: z.boolean().optional().describe("As stored and hashed, with large fields left as references"),
});

export const LineageQuery = z.object({
  direction: z.enum(DIRECTIONS).default("both"),
  max_depth: z.int().min(1).max(100).default(10),
});

export const LineageView = z.object({
  event_id: z.string(),
  ancestors: z.array(z.string()),
  descendants: z.array(z.string()),
  truncated: z.boolean(),
});
