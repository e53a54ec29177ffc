import { Option } from "commander";
import type { Command } from "./command.js";
import { collect, whole } from "./options.js";

const daemon = () => import("../daemon.js");

const SERVING = [
  new Option("--foreground", "stay in this terminal, as systemd and containers need"),
  new Option("--port <port>", "on 127.0.0.1; 0 for any free one (default: 18500)").argParser(whole(0, 65_535)),
];

export const daemonCommands: readonly Command[] = [
  {
    usage: "start",
    about: "keep the reports fresh and the team awake; again, to reload",
    options: [...SERVING, new Option("--detached").hideHelp()],
    examples: { start: "in the background", "start --foreground --port 0": "in this terminal, on any free port" },
    action: async (_input, flags) => (await daemon()).start(flags),
  },
  {
    usage: "stop",
    about: "stop the daemon; its runs resume at the next start",
    examples: { "-C ../shop stop": "stop another project's daemon" },
    action: async (_input, flags) => (await daemon()).stop(flags),
  },
  {
    usage: "restart",
    about: "stop the daemon, and start it again",
    options: SERVING,
    examples: { "restart --model gpt-5-mini": "start it again, with a model" },
    action: async (_input, flags) => (await daemon()).restart(flags),
  },
  {
    usage: "worker",
    about: "make model calls for other machines, taken from the queue",
    options: [
      new Option("--models <names>", "the models that it serves, with commas between; or repeat --model").argParser(
        collect,
      ),
      new Option("--concurrency <n>", "calls at once, for each model (default: 8)").argParser(whole(1, 1024)),
      new Option("--rate <calls/unit>", "a limit that all workers of a model share, such as 500/min"),
      new Option("--credential <name>", "the endpoint and key to use, from ~/.animaworks/config.json"),
    ],
    examples: { "worker --queue redis://localhost --model gpt-5-mini": "serve one model" },
    // A connection that BullMQ is still trying to reopen must not keep a stopped worker alive.
    action: async (_input, flags) => process.exit(await (await import("../worker.js")).work(flags)),
  },
];
