import { Option } from "commander";
import { type Command, showing } from "./command.js";
import { collect, DRAWING } from "./options.js";

const views = () => import("../views/setup.js");

export const setupCommands: readonly Command[] = [
  {
    usage: "init",
    about: "write config.json, never over an existing file",
    options: [
      new Option("--roles", "copy agents/ and prompts/ too"),
      new Option("--requirements", "write a starter document that lists the endpoints and pages still to be described"),
      new Option("--mcp", "add the MCP server to the settings of Claude Code, VS Code and Cursor"),
      new Option("--template <name>", "the chart to start from (default: requirements)").choices([
        "requirements",
        "code-review",
        "trio",
      ]),
    ],
    examples: {
      init: "write the packaged chart, to edit",
      "init --template code-review": "start from a team that reviews code",
    },
    action: showing(async () => (await views()).init),
  },
  {
    usage: "role",
    about: "add a role",
    examples: { "role add privacy --under review-lead": "add a reviewer" },
    subcommands: [
      {
        usage: "add <name>",
        about: "write a role file and its prompt, and add an anima to play it",
        options: [
          new Option("--under <anima>", "its supervisor").makeOptionMandatory(),
          new Option("--kind <kind>", "what it does (default: reviewer)").choices(["reviewer", "explorer"]),
          new Option("--speciality <text>", "its field, in a few words"),
          new Option("--code", "judge source code instead of requirements"),
          new Option("--pattern <regexp>", "a rule that finds lines matching this; may be repeated").argParser(collect),
          new Option("--word <word>", "a rule that finds lines with this word; may be repeated").argParser(collect),
          new Option("--severity <severity>", "of those rules (default: P1)").choices(["P0", "P1", "P2"]),
        ],
        examples: {
          "role add privacy --under review-lead": "a reviewer for a model to play",
          "role add todo --under review-lead --code --word FIXME": "one that needs no model",
        },
        action: showing(async () => (await views()).addRole),
      },
    ],
  },
  {
    usage: "trust",
    about: "let this project's config name a model and raise caps",
    options: [new Option("--revoke", "take that back")],
    examples: { trust: "after you have read config.json", "trust --revoke": "take that back" },
    action: showing(async () => (await views()).trust),
  },
  {
    usage: "org",
    about: "draw the chart, and who does what",
    options: [DRAWING],
    examples: { org: "the tree", "org --format mermaid": "a diagram to paste into markdown" },
    action: showing(async () => (await views()).org),
    subcommands: [
      {
        usage: "route <from> <to>",
        about: "show the path of a message",
        examples: { "org route tech quality": "who passes mail between the two" },
        action: showing(async () => (await views()).route),
      },
      {
        usage: "prompt <name>",
        about: "show an anima's whole system prompt",
        examples: { "org prompt quality --locale ja": "its prompt in Japanese" },
        action: showing(async () => (await views()).prompt),
      },
    ],
  },
  {
    usage: "doctor",
    about: "check the config, roles, queue, endpoint and model",
    examples: { "doctor --model gpt-5-mini": "check that the model answers, too" },
    action: showing(async () => (await views()).doctor),
  },
];
