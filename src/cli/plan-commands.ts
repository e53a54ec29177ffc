import type { Command } from "commander";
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
  const deciding = (command: Command) =>
    command
      .option("--all", "every pending diff (to approve: every VALID one)")
      .option("--option <option>", "the option chosen, for an approval request")
      .option("--comment <text>", "a note for the log");

  program.commandsGroup("Plan:");
  const plan = add(program, "plan", "show the plan", "plan");
  add(plan, "import <file>", "add nodes from JSON, YAML, CSV or a markdown checklist", "importPlan", "file");
  add(program, "diffs", "list the changes that await a decision", "diffs").option("--all", "the decided ones too");
  deciding(add(program, "approve [ids...]", "approve diffs or approval requests", "approve", "ids"));
  deciding(add(program, "reject [ids...]", "reject diffs or approval requests", "reject", "ids"));
}
