import type { Command } from "commander";

/** By each command's path: what follows `animaworks`, and what that does. */
const EXAMPLES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  "": {
    run: "map the code, review the requirements, propose changes",
    start: "keep the reports fresh as you save",
    "review --help": "a command's own flags and examples",
  },
  run: {
    "run --no-model": "the main job, by the rules alone",
    "run --model gpt-5-mini --dry-run": "what a model would cost",
    'run "let customers return an order"': "write stories for a goal",
  },
  explore: { "-C ../shop explore": "map another project" },
  review: {
    "review docs/stories.md": "review one file",
    "review --since origin/main": "only what this branch changed",
    "review --update-baseline": "accept today's findings",
    "review --format sarif": "for code scanning",
  },
  answer: { "answer Q-001 2": "choose the second option", answer: "take the answers written in 03_questions.md" },
  waive: {
    'waive P1-002 --reason "One screen"': "accept a finding of the last review",
    "waive 7ed16e1a --revoke": "count it again",
  },
  rules: { rules: "list them all", "rules vague-word": "explain one" },
  spec: { "spec features/cart.feature": "the stories and criteria in one file" },
  aggregate: { "aggregate quality.yaml nfr.json": "merge two envelopes, and decide the gate" },
  organize: { organize: "propose diffs", "organize --report report.json": "turn a report into diffs" },
  ask: {
    'ask "why is checkout slow?"': "ask the whole team",
    'ask "who can refund?" --to domain': "ask one anima",
  },
  chat: { "chat lead": "start a conversation", 'chat lead "what changed today?"': "say one thing" },
  send: { 'send tech quality "We moved to Node 22"': "mail from tech to quality" },
  inbox: { "inbox quality --all": "all its mail" },
  mcp: { "-C ../shop mcp": "what an editor starts; `init --mcp` sets that up" },
  heartbeat: { "heartbeat lead": "wake the lead" },
  start: { start: "in the background", "start --foreground --port 0": "in this terminal, on any free port" },
  stop: { "-C ../shop stop": "stop another project's daemon" },
  restart: { "restart --model gpt-5-mini": "start it again, with a model" },
  worker: { "worker --queue redis://localhost --model gpt-5-mini": "serve one model" },
  init: {
    init: "write the packaged chart, to edit",
    "init --template code-review": "start from a team that reviews code",
  },
  role: { "role add privacy --under review-lead": "add a reviewer" },
  "role add": {
    "role add privacy --under review-lead": "a reviewer for a model to play",
    "role add todo --under review-lead --code --word FIXME": "one that needs no model",
  },
  trust: { trust: "after you have read config.json", "trust --revoke": "take that back" },
  org: { org: "the tree", "org --format mermaid": "a diagram to paste into markdown" },
  "org route": { "org route tech quality": "who passes mail between the two" },
  "org prompt": { "org prompt quality --locale ja": "its prompt in Japanese" },
  doctor: { "doctor --model gpt-5-mini": "check that the model answers, too" },
  plan: { "plan --all": "every node" },
  "plan add": { 'plan add "Refunds" --depends-on T-1': "a node that waits for another" },
  "plan set": { "plan set T-1 DONE": "finish a node", "plan set T-2 --parent T-1": "move one" },
  "plan import": { "plan import backlog.csv": "add a spreadsheet's rows" },
  "plan export": { "plan export plan.md": "as a checklist", "plan export --format csv": "to stdout" },
  diffs: { diffs: "those that wait for you" },
  approve: { "approve 3f2a": "one diff, by the start of its id", "approve --all": "every valid diff" },
  reject: { 'reject 3f2a --comment "Not this year"': "it is not proposed again" },
  undo: { "undo 3f2a": "take back a decision" },
  runs: { "runs --json": "for a script" },
  status: { status: "the daemon and the latest run" },
  cost: { "cost 01JB": "one run, by the start of its id" },
  resume: { resume: "continue the latest run", "resume 01JB --budget 5": "with a cap of 5 dollars" },
  abort: { 'abort --all --reason "Wrong branch"': "stop every open run" },
  log: { "log --follow": "watch the latest run", "log plan": "the plan's history" },
  verify: { "verify --all": "every run, and the plan" },
  why: { "why P1-002": "what led to a finding of the latest run" },
  prune: { "prune --keep 3 --dry-run": "what would go if three runs were kept" },
};

/** What ends a command's `--help`. */
export function examplesOf(command: Command): string {
  const namesOf = (it: Command): string[] => (it.parent ? [...namesOf(it.parent), it.name()] : []);
  const examples = Object.entries(EXAMPLES[namesOf(command).join(" ")] ?? {});
  const width = Math.max(...examples.map(([line]) => line.length));
  return ["\nExamples:", ...examples.map(([line, does]) => `  animaworks ${line.padEnd(width)}  # ${does}`)].join("\n");
}
