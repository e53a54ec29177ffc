import { Option } from "commander";
import { type Command, showing } from "./command.js";
import { SPENDING } from "./options.js";

const views = () => import("../views/talk.js");

export const talkCommands: readonly Command[] = [
  {
    usage: "ask <text>",
    about: "give the team any task, and get one cited answer",
    options: [...SPENDING, new Option("--to <anima>", "ask this anima instead of the top of the chart")],
    examples: {
      'ask "why is checkout slow?"': "ask the whole team",
      'ask "who can refund?" --to domain': "ask one anima",
    },
    action: showing(async () => (await views()).ask),
  },
  {
    usage: "chat <anima> [text]",
    about: "talk to one anima; without text, a conversation",
    examples: { "chat lead": "start a conversation", 'chat lead "what changed today?"': "say one thing" },
    async action({ anima: to, text }, flags) {
      const chat = showing(async () => (await views()).chat);
      if (text !== undefined) return chat({ to, text }, flags);
      return (await import("../repl.js")).converse(String(to), (typed) => chat({ to, text: typed }, flags));
    },
  },
  {
    usage: "send <from> <to> <text>",
    about: "send mail along the chart",
    options: SPENDING,
    examples: { 'send tech quality "We moved to Node 22"': "mail from tech to quality" },
    action: showing(async () => (await views()).send),
  },
  {
    usage: "inbox <anima>",
    about: "show an anima's mail",
    options: [new Option("--all", "all of it, however old")],
    fields: { anima: "name" },
    examples: { "inbox quality --all": "all its mail" },
    action: showing(async () => (await views()).inbox),
  },
  {
    usage: "mcp",
    about: "serve a coding agent over MCP, on stdin and stdout",
    examples: { "-C ../shop mcp": "what an editor starts; `init --mcp` sets that up" },
    action: async (_input, flags) => (await import("../mcp.js")).serveStdio(flags),
  },
  {
    usage: "heartbeat <anima>",
    about: "wake an anima now, if there is news for it",
    fields: { anima: "name" },
    examples: { "heartbeat lead": "wake the lead" },
    action: showing(async () => (await views()).heartbeat),
  },
];
