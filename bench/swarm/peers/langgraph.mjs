// A Send for each agent, with the SQLite checkpointer at its defaults. It traces only if the environment asks for it.
import { Annotation, END, Send, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ask, concurrency, merge, positions, print } from "./workload.mjs";

const State = Annotation.Root({
  found: Annotation({ reducer: (all, more) => all.concat(more), default: () => [] }),
  merged: Annotation(),
});
const graph = new StateGraph(State)
  // Only the agent's number is sent, so that no prompt is checkpointed.
  .addNode("review", async ({ agent }) => ({ found: await ask(positions[agent]) }))
  .addNode("merge", ({ found }) => ({ merged: merge(found) }))
  .addConditionalEdges(START, () => positions.map((_, agent) => new Send("review", { agent })))
  .addEdge("review", "merge")
  .addEdge("merge", END)
  .compile({ checkpointer: SqliteSaver.fromConnString("checkpoints.db") });

const input = process.argv[2] === "resume" ? null : {};
print((await graph.invoke(input, { maxConcurrency: concurrency, configurable: { thread_id: "bench" } })).merged);
