import type { Command } from "commander";
import { EXPORT_FORMATS } from "../plan/export/names.js";
import type { CommandName } from "./views/view.js";

/** @param argumentNames the operation's names for the positional arguments */
export type AddCommand = (
  parent: Command,
  usage: string,
  about: string,
  name: CommandName,
  ...argumentNames: string[]
) => Command;

export function addPlanCommands(program: Command, add: AddCommand): void {
  program.commandsGroup("Plan:");
  const plan = add(program, "plan", "show the plan, what is ready to start and what is blocked", "plan");
  plan.option("--all", "every line, however large the plan");
  const editing = (command: Command) =>
    command
      .option("--context <text>", "what it is about")
      .option("--parent <id>", 'the node that it is part of; "" for none')
      .option("--depends-on <ids>", "nodes that it waits for, with commas between; may be repeated", ids);
  editing(add(plan, "add <title>", "add a node", "addNode", "title"))
    .option("--id <id>", "its id (default: T-1, T-2…)")
    .option("--status <status>", "its status (default: CAPTURED)");
  editing(add(plan, "set <id> [status]", "set a node's status, or change its fields", "setNode", "id", "status"))
    .option("--title <text>", "its title")
    .option("--unlink <ids>", "remove its relations with these nodes", ids);
  add(plan, "import <file>", "add nodes from JSON, YAML, CSV or a markdown checklist", "importPlan", "file").option(
    "--lenient",
    "leave out links to unknown nodes, and read unknown statuses as CAPTURED",
  );
  plan
    .command("export [file]")
    .description("write the plan to a file, or to stdout")
    .option("--format <format>", `${EXPORT_FORMATS.join(", ")} (default: by the file's ending, or json)`)
    .option("--force", "replace a file that is not an earlier export")
    .action(async function (this: Command, file?: string) {
      await (await import("./plan-export.js")).exportTo(file, this.optsWithGlobals());
    });
  add(program, "diffs", "show the changes that await a decision", "diffs").option("--all", "the decided ones too");

  const deciding = (name: "approve" | "reject" | "undo", about: string) =>
    program
      .command(`${name} [ids...]`)
      .description(`${about}; without an id, one by one`)
      .option("--comment <text>", "a note for the log")
      .action(async function (this: Command, named: string[]) {
        const flags = this.optsWithGlobals();
        const isOpenEnded = named.length === 0 && !flags.all && flags.option === undefined;
        process.exitCode =
          isOpenEnded && (await import("./prompt.js")).canPrompt(flags)
            ? await (await import("./decide.js")).decideOneByOne(name, flags)
            : await (await import("./session.js")).perform(name, { ...this.opts(), ids: named }, flags);
      });
  for (const name of ["approve", "reject"] as const) {
    deciding(name, `${name} diffs or approval requests`)
      .option("--all", "every pending diff (to approve: every VALID one)")
      .option("--option <option>", "the option chosen, for an approval request");
  }
  deciding("undo", "take back the approval or rejection of diffs");
}

function ids(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(",").flatMap((id) => id.trim() || [])];
}
