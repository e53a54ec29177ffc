import { Option } from "commander";
import { EXPORT_FORMATS } from "../../plan/export/names.js";
import { canPrompt } from "../prompt.js";
import { type Action, type Command, showing } from "./command.js";

const views = () => import("../views/plan.js");

const EDITING = [
  new Option("--context <text>", "what it is about"),
  new Option("--parent <id>", 'the node that it is part of; "" for none'),
  new Option("--depends-on <ids>", "nodes that it waits for, with commas between; may be repeated").argParser(idList),
];
const COMMENT = new Option("--comment <text>", "a note for the log");
const DECIDING = [
  COMMENT,
  new Option("--all", "every pending diff (to approve: every VALID one)"),
  new Option("--option <option>", "the option chosen, for an approval request"),
];

function idList(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(",").flatMap((id) => id.trim() || [])];
}

/** Decides what is named. If nothing is, a person at the terminal is shown one diff after another. */
function deciding(name: "approve" | "reject" | "undo", named: Action): Action {
  return async (input, flags) => {
    const { ids, all, option } = input;
    const isOpenEnded = Array.isArray(ids) && ids.length === 0 && !all && option === undefined;
    return isOpenEnded && canPrompt(flags)
      ? (await import("../decide.js")).decideOneByOne(name, flags)
      : named(input, flags);
  };
}

export const planCommands: readonly Command[] = [
  {
    usage: "plan",
    about: "show the plan, what is ready to start and what is blocked",
    options: [new Option("--all", "every line, however large the plan")],
    examples: { "plan --all": "every node" },
    action: showing(async () => (await views()).plan),
    subcommands: [
      {
        usage: "add <title>",
        about: "add a node",
        options: [
          ...EDITING,
          new Option("--id <id>", "its id (default: T-1, T-2…)"),
          new Option("--status <status>", "its status (default: CAPTURED)"),
        ],
        examples: { 'plan add "Refunds" --depends-on T-1': "a node that waits for another" },
        action: showing(async () => (await views()).addNode),
      },
      {
        usage: "set <id> [status]",
        about: "set a node's status, or change its fields",
        options: [
          ...EDITING,
          new Option("--title <text>", "its title"),
          new Option("--unlink <ids>", "remove its relations with these nodes").argParser(idList),
        ],
        examples: { "plan set T-1 DONE": "finish a node", "plan set T-2 --parent T-1": "move one" },
        action: showing(async () => (await views()).setNode),
      },
      {
        usage: "import <file>",
        about: "add nodes from JSON, YAML, CSV or a markdown checklist",
        options: [new Option("--lenient", "leave out links to unknown nodes, and read unknown statuses as CAPTURED")],
        examples: { "plan import backlog.csv": "add a spreadsheet's rows" },
        action: showing(async () => (await views()).importPlan),
      },
      {
        usage: "export [file]",
        about: "write the plan to a file, or to stdout",
        options: [
          new Option("--format <format>", `${EXPORT_FORMATS.join(", ")} (default: by the file's ending, or json)`),
          new Option("--force", "replace a file that is not an earlier export"),
        ],
        examples: { "plan export plan.md": "as a checklist", "plan export --format csv": "to stdout" },
        action: async ({ file }, flags) => (await import("../plan-export.js")).exportTo(file?.toString(), flags),
      },
    ],
  },
  {
    usage: "diffs",
    about: "show the changes that await a decision",
    options: [new Option("--all", "the decided ones too")],
    examples: { diffs: "those that wait for you" },
    action: showing(async () => (await views()).diffs),
  },
  {
    usage: "approve [ids...]",
    about: "approve diffs or approval requests; without an id, one by one",
    options: DECIDING,
    examples: { "approve 3f2a": "one diff, by the start of its id", "approve --all": "every valid diff" },
    action: deciding(
      "approve",
      showing(async () => (await views()).approve),
    ),
  },
  {
    usage: "reject [ids...]",
    about: "reject diffs or approval requests; without an id, one by one",
    options: DECIDING,
    examples: { 'reject 3f2a --comment "Not this year"': "it is not proposed again" },
    action: deciding(
      "reject",
      showing(async () => (await views()).reject),
    ),
  },
  {
    usage: "undo [ids...]",
    about: "take back the approval or rejection of diffs; without an id, one by one",
    options: [COMMENT],
    examples: { "undo 3f2a": "take back a decision" },
    action: deciding(
      "undo",
      showing(async () => (await views()).undo),
    ),
  },
];
