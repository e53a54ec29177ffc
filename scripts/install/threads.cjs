// Preloaded into the CLI, which would quietly parse in its own thread if another could not start.
const { appendFileSync } = require("node:fs");
const threads = require("node:worker_threads");

require("node:os").availableParallelism = () => 2;
threads.Worker = class extends threads.Worker {
  constructor(...args) {
    super(...args);
    appendFileSync(process.env.THREADS_LOG, "started\n");
    this.on("error", (error) => appendFileSync(process.env.THREADS_LOG, `${error}\n`));
  }
};
