// The openai client and p-queue. Nothing is checked or saved.
import PQueue from "p-queue";
import { ask, concurrency, merge, positions, print } from "./workload.mjs";

const queue = new PQueue({ concurrency });
print(merge((await queue.addAll(positions.map((position) => () => ask(position)))).flat()));
