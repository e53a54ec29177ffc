import { type CommanderError, Option, Command as Parser } from "commander";
import { VERSION } from "../config/packaged.js";
import { InputError } from "../errors.js";
import type { Command, Examples, Input } from "./commands/command.js";
import { daemonCommands } from "./commands/daemon.js";
import { jobCommands } from "./commands/jobs.js";
import { notBlank } from "./commands/options.js";
import { planCommands } from "./commands/plan.js";
import { runCommands } from "./commands/runs.js";
import { setupCommands } from "./commands/setup.js";
import { talkCommands } from "./commands/talk.js";

/** By their headings in `--help`. */
const COMMANDS = {
  Work: jobCommands,
  Talk: talkCommands,
  Daemon: daemonCommands,
  Team: setupCommands,
  Plan: planCommands,
  Runs: runCommands,
};

const EXAMPLES = {
  run: "map the code, review the requirements, propose changes",
  start: "keep the reports fresh as you save",
  "review --help": "a command's own flags and examples",
};

/** The parser of the command line. Nothing here loads the code that does the work. */
export function buildProgram(): Parser {
  const program = new Parser("animaworks")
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
    .addHelpText("after", () => examplesText(EXAMPLES))
    .configureOutput({ outputError: () => {} })
    .exitOverride(refusalOf("animaworks"));
  program.on("option:model", (name) =>
    program.setOptionValue("everyModel", [...(program.opts().everyModel ?? []), name]),
  );
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const command of commands) add(program, "animaworks", command);
  }
  return program;
}

function add(
  parent: Parser,
  typed: string,
  { usage, about, options = [], fields, examples, action, subcommands = [] }: Command,
): void {
  const parser = parent
    .command(usage)
    .description(about)
    .addHelpText("after", () => examplesText(examples));
  const name = `${typed} ${parser.name()}`;
  parser.exitOverride(refusalOf(name));
  for (const option of options) parser.addOption(option);
  for (const command of subcommands) add(parser, name, command);
  if (!action) return;
  parser.action(async () => {
    process.exitCode = await action(inputOf(parser, fields), parser.optsWithGlobals());
  });
}

/** A mistake on the command line points to the help of the command that it was made in. */
function refusalOf(name: string) {
  return (error: CommanderError): never => {
    const { code, message, exitCode } = error;
    if (exitCode === 0) throw error;
    const cause =
      code === "commander.help" ? "Name a command." : message.replace(/^error: /, "").replace(/(?<=['\w])$/, ".");
    throw new InputError("usage", `${cause} See \`${name} --help\`.`);
  };
}

function inputOf(parser: Parser, fields: Command["fields"] = {}): Input {
  const named = parser.registeredArguments.map((argument, i) => [argument.name(), parser.processedArgs[i]] as const);
  const given = [...Object.entries(parser.opts()), ...named];
  return Object.fromEntries(given.map(([name, value]) => [fields[name] ?? name, value]));
}

function examplesText(examples: Examples): string {
  const width = Math.max(...Object.keys(examples).map((line) => line.length));
  const lines = Object.entries(examples).map(([line, does]) => `  animaworks ${line.padEnd(width)}  # ${does}`);
  return ["\nExamples:", ...lines].join("\n");
}
