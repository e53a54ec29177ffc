import { Option } from "commander";
import { type Command, showing } from "./command.js";
import { ASSUMING, DRAWING, FOR_MACHINES, SPENDING, whole } from "./options.js";

const views = () => import("../views/runs.js");

export const runCommands: readonly Command[] = [
  {
    usage: "runs",
    about: "list the runs",
    examples: { "runs --json": "for a script" },
    action: showing(async () => (await views()).runs),
  },
  {
    usage: "status [run]",
    about: "show the daemon, and a run's state and tasks",
    examples: { status: "the daemon and the latest run" },
    action: showing(async () => (await views()).status),
  },
  {
    usage: "cost [run]",
    about: "show a run's spend by anima and model",
    examples: { "cost 01JB": "one run, by the start of its id" },
    action: showing(async () => (await views()).cost),
  },
  {
    usage: "resume [run]",
    about: "continue an interrupted, blocked or waiting run",
    options: [...SPENDING, ASSUMING, FOR_MACHINES],
    examples: { resume: "continue the latest run", "resume 01JB --budget 5": "with a cap of 5 dollars" },
    action: showing(async () => (await import("../views/jobs.js")).resume),
  },
  {
    usage: "abort [run]",
    about: "stop a run for good, from any terminal",
    options: [new Option("--all", "every open run"), new Option("--reason <text>", "a note for the log")],
    examples: { 'abort --all --reason "Wrong branch"': "stop every open run" },
    action: showing(async () => (await views()).abort),
  },
  {
    usage: "log [run|file]",
    about: "list a log's events",
    options: [new Option("--follow", "go on until the run stops")],
    fields: { "run|file": "source" },
    examples: { "log --follow": "watch the latest run", "log plan": "the plan's history" },
    action: showing(async () => (await views()).log),
  },
  {
    usage: "verify [run|file]",
    about: "check a log's hash chain",
    options: [new Option("--all", "every run, and the plan")],
    fields: { "run|file": "source" },
    examples: { "verify --all": "every run, and the plan" },
    action: showing(async () => (await views()).verify),
  },
  {
    usage: "why <id>",
    about: "trace an event, finding, story, diff or report to its causes",
    options: [
      new Option("--in <run|file>", "the log to look in"),
      new Option("--direction <direction>", "which way to look").choices(["ancestors", "descendants", "both"]),
      new Option("--max-depth <n>", "how many links to follow (default: 1000)").argParser(whole(1)),
      DRAWING,
    ],
    fields: { in: "source" },
    examples: { "why P1-002": "what led to a finding of the latest run" },
    action: showing(async () => (await views()).why),
  },
  {
    usage: "prune",
    about: "free old runs and cache entries",
    options: [
      new Option("--keep <n>", "how many of the newest runs to keep (default: 10)").argParser(whole(0)),
      new Option("--cache-days <n>", "keep cache entries this young (default: 30)").argParser(whole(0)),
      new Option("--dry-run", "only say what would go"),
    ],
    examples: { "prune --keep 3 --dry-run": "what would go if three runs were kept" },
    action: showing(async () => (await views()).prune),
  },
];
