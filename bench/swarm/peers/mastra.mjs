// A workflow's foreach, whose step calls the client itself, which costs less than a Mastra agent. Nothing is saved.
import { createStep, createWorkflow } from "@mastra/core/workflows";
import * as z from "zod";
import { ask, concurrency, merge, positions, print } from "./workload.mjs";

const Findings = z.array(z.unknown());
const review = createStep({
  ...{ id: "review", inputSchema: z.number(), outputSchema: Findings },
  execute: ({ inputData }) => ask(positions[inputData]),
});
const join = createStep({
  ...{ id: "merge", inputSchema: z.array(Findings), outputSchema: Findings },
  execute: async ({ inputData }) => merge(inputData.flat()),
});
const workflow = createWorkflow({ id: "swarm", inputSchema: z.array(z.number()), outputSchema: Findings })
  .foreach(review, { concurrency })
  .then(join)
  .commit();

const run = await workflow.createRun();
print((await run.start({ inputData: positions.map((_, agent) => agent) })).result);
