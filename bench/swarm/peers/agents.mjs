// An Agent for each call, in Chat Completions mode, through one Runner with tracing off. Nothing is saved.
import { Agent, OpenAIChatCompletionsModel, Runner, setTracingDisabled } from "@openai/agents";
import PQueue from "p-queue";
import { client, concurrency, material, merge, positions, print, rest, shared } from "./workload.mjs";

setTracingDisabled(true);
const runner = new Runner({ tracingDisabled: true });
const settings = {
  model: new OpenAIChatCompletionsModel(client, rest.model),
  modelSettings: { maxTokens: rest.max_tokens },
  outputType: { type: "json_schema", ...rest.response_format.json_schema },
};
const review = (position, n) => async () => {
  const agent = new Agent({ ...settings, name: `reviewer-${n}`, instructions: shared + position });
  return (await runner.run(agent, material)).finalOutput.findings;
};
print(merge((await new PQueue({ concurrency }).addAll(positions.map(review))).flat()));
