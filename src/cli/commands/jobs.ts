import { Option } from "commander";
import { InputError } from "../../errors.js";
import { type Action, type Command, showing } from "./command.js";
import { ASSUMING, FOR_MACHINES, notBlank, SPENDING } from "./options.js";

const views = () => import("../views/jobs.js");

const DRY_RUN = new Option("--dry-run", "estimate calls, tokens and cost, and spend nothing");

/** Does the job, or with `--dry-run` estimates it. */
function estimable(command: "run" | "explore" | "review"): Action {
  const job = showing(async () => (await views())[command]);
  const estimate = showing(async () => (await views()).estimate);
  return async (input, flags) => {
    if (!flags.dryRun) return job(input, flags);
    if (flags.format) throw new InputError("usage", "A dry run has no findings. Leave --format out.");
    return estimate({ files: [], ...input, command }, flags);
  };
}

export const jobCommands: readonly Command[] = [
  {
    usage: "run [goal]",
    about: "map the code, review the requirements or write new ones for a goal, and organize the plan",
    options: [
      ...SPENDING,
      DRY_RUN,
      new Option("--from-code", "draft cited stories for what the code already does"),
      ASSUMING,
      FOR_MACHINES,
    ],
    examples: {
      "run --no-model": "the main job, by the rules alone",
      "run --model gpt-5-mini --dry-run": "what a model would cost",
      'run "let customers return an order"': "write stories for a goal",
    },
    action: estimable("run"),
  },
  {
    usage: "explore",
    about: "map the code",
    options: [...SPENDING, DRY_RUN],
    examples: { "-C ../shop explore": "map another project" },
    action: estimable("explore"),
  },
  {
    usage: "review [files...]",
    about: "review requirements behind the P0/P1 gate",
    options: [
      ...SPENDING,
      DRY_RUN,
      new Option(
        "--since <ref>",
        "only what this branch changed since it left REF, checked against the whole",
      ).argParser(notBlank),
      new Option("--update-baseline", "accept today's findings, so that only new ones count"),
      new Option("--fix", "have the writer mend the findings, for you to approve"),
      ASSUMING,
      FOR_MACHINES,
    ],
    examples: {
      "review docs/stories.md": "review one file",
      "review --since origin/main": "only what this branch changed",
      "review --update-baseline": "accept today's findings",
      "review --format sarif": "for code scanning",
    },
    action: estimable("review"),
  },
  {
    usage: "answer [words...]",
    about: "answer the interviewer: `answer Q-001 2`, `answer Q-001 your own words`, or from 03_questions.md",
    options: [new Option("--run <run>", "the run that asks (default: the latest that does)")],
    examples: { "answer Q-001 2": "choose the second option", answer: "take the answers written in 03_questions.md" },
    action: showing(async () => (await views()).answer),
  },
  {
    usage: "waive <fingerprint>",
    about: "accept one finding, named by its fingerprint or its id",
    options: [new Option("--reason <text>", "why it is accepted"), new Option("--revoke", "count it again")],
    examples: {
      'waive P1-002 --reason "One screen"': "accept a finding of the last review",
      "waive 7ed16e1a --revoke": "count it again",
    },
    action: showing(async () => (await views()).waive),
  },
  {
    usage: "rules [name]",
    about: "list the review rules, or explain one",
    examples: { rules: "list them all", "rules vague-word": "explain one" },
    action: showing(async () => (await views()).rules),
  },
  {
    usage: "spec [files...]",
    about: "show what is read in the requirements",
    examples: { "spec features/cart.feature": "the stories and criteria in one file" },
    action: showing(async () => (await views()).spec),
  },
  {
    usage: "aggregate <files...>",
    about: "merge envelopes from anywhere, in YAML or JSON",
    options: [...SPENDING, FOR_MACHINES],
    examples: { "aggregate quality.yaml nfr.json": "merge two envelopes, and decide the gate" },
    action: showing(async () => (await views()).aggregate),
  },
  {
    usage: "organize",
    about: "propose changes to the plan",
    options: [...SPENDING, new Option("--report <file>", "take the proposals from this OrganizerReport")],
    examples: { organize: "propose diffs", "organize --report report.json": "turn a report into diffs" },
    action: showing(async () => (await views()).organize),
  },
];
