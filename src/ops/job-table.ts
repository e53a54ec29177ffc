import * as z from "zod";
import { Authorship } from "../report/authored.js";
import { BudgetCaps } from "../swarm/request.js";
import { Result } from "../swarm/result.js";
import { Names, operation } from "./operation.js";
import { Estimate, RulesView, SpecView, Waived } from "./shapes.js";

const jobs = () => import("./handlers/jobs.js");

const run = z.string().optional();
const since = z.string().optional();
const yes = z.boolean().optional();
const fix = z.boolean().optional();
const wish = { goal: z.string().optional(), fromCode: z.boolean().optional() };
export const spending = { budget: BudgetCaps.optional(), cache: z.boolean().optional() };

/** The jobs, and what shows or settles their input. */
export const jobOperations = {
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
    async () => (await import("./handlers/estimate.js")).estimate,
  ),
  rules: operation({ name: z.string().optional() }, RulesView, async () => (await import("./handlers/rules.js")).rules),
  spec: operation({ files: Names }, SpecView, async () => (await import("./handlers/spec.js")).spec),
};
