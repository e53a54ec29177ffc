import { Command, InvalidArgumentError, Option } from "commander";
import { VERSION } from "../config/packaged.js";
import { examplesOf } from "./examples.js";
import { type AddCommand, addPlanCommands } from "./plan-commands.js";
import type { CommandName } from "./views/view.js";

/** Commander's options, which it cannot type. Each operation checks its own input. */
type Options = Record<string, unknown>;

export type Perform = (name: CommandName, input: object, flags: Options) => Promise<void>;

/** The commands and their flags. Nothing here loads the code that does the work. */
export function buildProgram(perform: Perform): Command {
  const program = new Command("animaworks")
    .description("A team of agents, configured by an org chart, that maps a repository and reviews its requirements.")
    .version(VERSION)
    .option("-C <dir>", "run as if started in this folder")
    .option("--config <file>", "use this file instead of config.json, and trust it")
    .option("--work <dir>", "keep reports and logs here instead of .work/")
    .option("--model <name>", "add a model's judgement to the rules", notBlank)
    .option("--no-model", "use rules only, whatever the config says")
    .option("--queue <url>", "hand model calls to the workers of this Redis or Valkey", notBlank)
    .option("--no-queue", "make model calls in this process, whatever the config says")
    .addOption(new Option("--locale <locale>", "the language of reports and prompts").choices(["en", "ja"]))
    .option("--json", "print one JSON document on stdout")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("afterAll", ({ command }) => examplesOf(command))
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  const add: AddCommand = (parent, usage, about, name, ...argumentNames) =>
    parent
      .command(usage)
      .description(about)
      .action(function (this: Command) {
        const flags: Options = this.optsWithGlobals();
        const input = {
          ...this.opts(),
          ...Object.fromEntries(argumentNames.map((key, i) => [key, this.processedArgs[i]])),
        };
        const isEstimate = flags.dryRun && name !== "prune";
        return isEstimate
          ? perform("estimate", { files: [], ...input, command: name }, flags)
          : perform(name, { source: flags.in, ...input }, flags);
      });
  const spending = (command: Command) =>
    command
      .option("--budget <cap>", "this run's cap: dollars (5), tokens (500000), or both (usd=5,tokens=500000)", budget)
      .option("--no-cache", "ask the model and parse the code again, whatever the cache holds");
  const estimable = (command: Command) =>
    spending(command).option("--dry-run", "estimate calls, tokens and cost, and spend nothing");

  program.commandsGroup("Work:");
  estimable(
    add(
      program,
      "run [goal]",
      "map the code, review the requirements or write new ones for a goal, and organize the plan",
      "run",
      "goal",
    ),
  )
    .option("--from-code", "draft cited stories for what the code already does")
    .addOption(assuming())
    .addOption(forMachines());
  estimable(add(program, "explore", "map the code", "explore"));
  estimable(add(program, "review [files...]", "review requirements behind the P0/P1 gate", "review", "files"))
    .option("--since <ref>", "only what this branch changed since it left REF, checked against the whole", notBlank)
    .option("--update-baseline", "accept today's findings, so that only new ones count")
    .option("--fix", "have the writer mend the findings, for you to approve")
    .addOption(assuming())
    .addOption(forMachines());
  add(
    program,
    "answer [words...]",
    "answer the interviewer: `answer Q-001 2`, `answer Q-001 your own words`, or from 03_questions.md",
    "answer",
    "words",
  ).option("--run <run>", "the run that asks (default: the latest that does)");
  add(program, "waive <fingerprint>", "accept one finding, named by its fingerprint or its id", "waive", "fingerprint")
    .option("--reason <text>", "why it is accepted")
    .option("--revoke", "count it again");
  add(program, "rules [name]", "list the review rules, or explain one", "rules", "name");
  add(program, "spec [files...]", "show what is read in the requirements", "spec", "files");
  spending(
    add(program, "aggregate <files...>", "merge envelopes from anywhere, in YAML or JSON", "aggregate", "files"),
  ).addOption(forMachines());
  spending(add(program, "organize", "propose changes to the plan", "organize")).option(
    "--report <file>",
    "take the proposals from this OrganizerReport",
  );

  program.commandsGroup("Talk:");
  spending(add(program, "ask <text>", "give the team any task, and get one cited answer", "ask", "text")).option(
    "--to <anima>",
    "ask this anima instead of the top of the chart",
  );
  add(program, "chat <anima> [text]", "talk to one anima; without text, a conversation", "chat", "to", "text");
  spending(add(program, "send <from> <to> <text>", "send mail along the chart", "send", "from", "to", "text"));
  add(program, "inbox <anima>", "show an anima's mail", "inbox", "name").option("--all", "all of it, however old");
  program
    .command("mcp")
    .description("serve a coding agent over MCP, on stdin and stdout")
    .action(async () => (await import("./mcp.js")).serveStdio(program.opts()));

  add(program, "heartbeat <anima>", "wake an anima now, if there is news for it", "heartbeat", "name");

  program.commandsGroup("Daemon:");
  const daemon = (name: "start" | "stop" | "restart", about: string) =>
    program
      .command(name)
      .description(about)
      .action(async function (this: Command) {
        const commands = await import("./daemon.js");
        process.exitCode = await commands[name](this.optsWithGlobals());
      });
  const serving = (command: Command) =>
    command
      .option("--foreground", "stay in this terminal, as systemd and containers need")
      .option("--port <port>", "on 127.0.0.1; 0 for any free one (default: 18500)", whole(0, 65_535));
  serving(daemon("start", "keep the reports fresh and the team awake; again, to reload")).addOption(
    new Option("--detached").hideHelp(),
  );
  daemon("stop", "stop the daemon; its runs resume at the next start");
  serving(daemon("restart", "stop the daemon, and start it again"));

  // Commander gives `--model` to the program, which keeps only the last.
  const models: string[] = [];
  program.on("option:model", (name) => models.push(name));
  program
    .command("worker")
    .description("make model calls for other machines, taken from the queue")
    .option("--models <names>", "the models that it serves, with commas between; or repeat --model", collect)
    .option("--concurrency <n>", "calls at once, for each model (default: 8)", whole(1, 1024))
    .option("--rate <calls/unit>", "a limit that all workers of a model share, such as 500/min")
    .option("--credential <name>", "the endpoint and key to use, from ~/.animaworks/config.json")
    .action(async function (this: Command) {
      const { work } = await import("./worker.js");
      // A connection that BullMQ is still trying to reopen must not keep a stopped worker alive.
      process.exit(await work({ ...this.optsWithGlobals(), models: [...models, ...(this.opts().models ?? [])] }));
    });

  program.commandsGroup("Team:");
  add(program, "init", "write config.json, never over an existing file", "init")
    .option("--roles", "copy agents/ and prompts/ too")
    .option("--requirements", "write a starter document that lists the endpoints and pages still to be described")
    .option("--mcp", "add the MCP server to the settings of Claude Code, VS Code and Cursor")
    .addOption(
      new Option("--template <name>", "the chart to start from (default: requirements)").choices([
        "requirements",
        "code-review",
        "trio",
      ]),
    );
  const role = program.command("role").description("add a role");
  add(role, "add <name>", "write a role file and its prompt, and add an anima to play it", "addRole", "name")
    .requiredOption("--under <anima>", "its supervisor")
    .addOption(new Option("--kind <kind>", "what it does (default: reviewer)").choices(["reviewer", "explorer"]))
    .option("--speciality <text>", "its field, in a few words")
    .option("--code", "judge source code instead of requirements")
    .option("--pattern <regexp>", "a rule that finds lines matching this; may be repeated", collect)
    .option("--word <word>", "a rule that finds lines with this word; may be repeated", collect)
    .addOption(new Option("--severity <severity>", "of those rules (default: P1)").choices(["P0", "P1", "P2"]));
  add(program, "trust", "let this project's config name a model and raise caps", "trust").option(
    "--revoke",
    "take that back",
  );
  const org = add(program, "org", "draw the chart, and who does what", "org").addOption(drawing());
  add(org, "route <from> <to>", "show the path of a message", "route", "from", "to");
  add(org, "prompt <name>", "show an anima's whole system prompt", "prompt", "name");
  add(program, "doctor", "check the config, roles, queue, endpoint and model", "doctor");

  addPlanCommands(program, add);

  program.commandsGroup("Runs:");
  add(program, "runs", "list the runs", "runs");
  add(program, "status [run]", "show the daemon, and a run's state and tasks", "status", "run");
  add(program, "cost [run]", "show a run's spend by anima and model", "cost", "run");
  spending(add(program, "resume [run]", "continue an interrupted, blocked or waiting run", "resume", "run"))
    .addOption(assuming())
    .addOption(forMachines());
  add(program, "abort [run]", "stop a run for good, from any terminal", "abort", "run")
    .option("--all", "every open run")
    .option("--reason <text>", "a note for the log");
  add(program, "log [run|file]", "list a log's events", "log", "source").option(
    "--follow",
    "go on until the run stops",
  );
  add(program, "verify [run|file]", "check a log's hash chain", "verify", "source").option(
    "--all",
    "every run, and the plan",
  );
  add(program, "why <id>", "trace an event, finding, story, diff or report to its causes", "why", "id")
    .option("--in <run|file>", "the log to look in")
    .addOption(new Option("--direction <direction>", "which way to look").choices(["ancestors", "descendants", "both"]))
    .option("--max-depth <n>", "how many links to follow (default: 1000)", whole(1))
    .addOption(drawing());
  add(program, "prune", "free old runs and cache entries", "prune")
    .option("--keep <n>", "how many of the newest runs to keep (default: 10)", whole(0))
    .option("--cache-days <n>", "keep cache entries this young (default: 30)", whole(0))
    .option("--dry-run", "only say what would go");
  return program;
}

function drawing(): Option {
  return new Option("--format <format>", "how to draw it").choices(["tree", "mermaid"]);
}

function assuming(): Option {
  return new Option("-y, --yes", "take the interviewer's recommendations, and list them as assumptions");
}

function forMachines(): Option {
  return new Option("--format <format>", "print the findings as SARIF 2.1.0, or as GitHub annotations").choices([
    "sarif",
    "github",
  ]);
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function notBlank(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("Give a name.");
  return value.trim();
}

function whole(least: number, most = 999_999_999) {
  return (value: string) => {
    if (/^\d{1,9}$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** No call fits in fewer than 1000 tokens, so a smaller bare number means dollars. */
function budget(value: string): object {
  const caps = value.split(/,(?=\s*[a-z$])/i).map((part) => {
    const [, before, digits = "", after] =
      /^(?:(usd|tokens)=|\$)?(\d[\d_,]*(?:\.\d+)?) ?(usd|tokens)?$/.exec(part.trim().toLowerCase()) ?? [];
    const amount = Number(digits.replace(/_|,(?=\d{3})/g, "") || Number.NaN);
    if (Number.isNaN(amount))
      throw new InvalidArgumentError("Give dollars (5), tokens (500000), or usd=5,tokens=500000.");
    return [before ?? after ?? (amount < 1000 || part.includes("$") ? "usd" : "tokens"), amount];
  });
  return Object.fromEntries(caps);
}
