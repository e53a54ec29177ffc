/** Every reader of a file that a person or a tool may have saved, with a sound sample of that file. */
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { loadSettings } from "../../src/config/settings.js";
import { answersIn } from "../../src/draft/answers.js";
import { hashEvent } from "../../src/log/event.js";
import { operations } from "../../src/ops/table.js";
import { Work } from "../../src/run/work.js";
import { readBaseline } from "../../src/swarm/baseline-file.js";
import { readText } from "../../src/text/file.js";
import { CLEAN } from "../support/cli.js";
import { project, write } from "../support/project.js";

const json = (data) => `${JSON.stringify(data, null, 2)}\n`;
const warn = () => {};

export const operate = (root, name, input = {}) => operations[name].call({ root, warn }, { files: [], ...input });

/** A project that is its own home folder too, with no key. */
export function isolated(files) {
  const root = project(files);
  const env = { HOME: root, USERPROFILE: root, OPENAI_API_KEY: "", OPENAI_BASE_URL: "", ANIMAWORKS_MODEL: "" };
  for (const [key, value] of Object.entries({ ...env, ANIMAWORKS_QUEUE_URL: "" })) vi.stubEnv(key, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return root;
}

const CONFIG = {
  locale: "en",
  concurrency: 4,
  budget: { usd: 1.5 },
  gate: { p1: 3, model_findings: "advisory" },
  rules: { "vague-word": "P1" },
  requirements: ["docs/*.md"],
  animas: {
    alice: { supervisor: null, speciality: "Café lead", cron: [{ schedule: "0 9 * * 1", task: "Sum up" }] },
    bob: { supervisor: "alice", role: ["aggregator", "reviewer:quality"], heartbeat: "30m" },
  },
};

const USER_CONFIG = {
  locale: "ja",
  credentials: { café: { api_key_env: "NO_SUCH_KEY", base_url: "http://127.0.0.1:1/v1" } },
  prices: { local: { input: 1, output: 2 } },
  mcp_servers: { notes: { command: "notes", args: ["--read"], roles: ["writer"] } },
};

const ROLE = {
  kind: "reviewer",
  description: "Looks after a café's guests",
  categories: ["privacy"],
  prompt: { en: "Look for personal data.\nFinding nothing is a good answer.\n" },
  files: ["*.md"],
  rules: [{ name: "no-note", words: ["note", "passport"], severity: "P1" }, "vague-word"],
  schema: { properties: { risk: { type: "string", pattern: "^[a-z]+$" } }, required: ["risk"] },
};

const ENVELOPES = {
  inputs: [
    {
      agent_id: "reviewer:quality",
      status: "ok",
      findings: { p0_issues: [], p1_issues: [{ id: "Q-1", description: "The café is vague", location: "a.md:45" }] },
    },
    {
      agent_id: "reviewer:nfr",
      findings: [{ severity: "P0", description: "No limit", evidence: [{ path: "a.md", line: 2, quote: "fast" }] }],
    },
    {
      agent_id: "explorer:tech",
      findings: { tech_stack: { framework: "React 18", confidence: "high", evidence: "package.json:12" } },
      open_questions: ["Is the API public?"],
    },
  ],
};

const PLAN = {
  nodes: [
    { id: "T-1", title: "Café menu", status: "READY", children: [{ id: "T-2", title: "Prices", criteria: ["Net"] }] },
    { id: "T-3", title: "Pay", context: "By card" },
  ],
  relations: [{ from: "T-3", to: "T-2", type: "depends_on" }],
  groups: [{ label: "Till", node_ids: ["T-2", "T-3"] }],
};

const REPORT = {
  decomposition_proposals: [
    {
      target_node_id: "T-3",
      target_title: "Pay",
      reason: "It is large.",
      suggested_children: ["In the café", "Online"].map((title) => ({ title, context: "Take the money" })),
    },
  ],
  grouping_proposals: [{ group_label: "Menu", node_ids: ["T-1", "T-2"], reason: "They are alike." }],
  relation_proposals: [{ from_node_id: "T-3", to_node_id: "T-1", relation_type: "related", reason: "One names it." }],
  summary: "Some ideas.",
};

const KNOWN = { fingerprint: "3b3a902f41e43b8a", severity: "P2", rule: "vague-word", path: "a.md", words: "café" };

const EVENTS = [
  ["run.started", { format_version: 1, goal: "Open the café" }],
  ["task.created", { title: "Menu" }],
  ["run.completed", { summary: "Done" }],
].map(([type, payload], i) => ({
  ...{ id: `event-${i}`, type, timestamp: "2026-01-02T03:04:05+00:00", run_id: "run", task_id: null },
  ...{ actor: "user", payload, parents: i > 0 ? [`event-${i - 1}`] : [] },
}));

/** Anyone can make a sound chain, so a log that verifies may still hold anything. */
export function chained(events) {
  let prev_hash = null;
  const lines = [events].flat().map((event) => {
    const linked = JSON.parse(JSON.stringify({ ...event, prev_hash }).replace(/\\ud[89a-f]../g, "?"));
    prev_hash = hashEvent(linked);
    return `${JSON.stringify({ ...linked, hash: prev_hash })}\n`;
  });
  return lines.join("");
}

const LOG = chained(EVENTS);

const FEATURE = `Feature: Notes
  As a café owner, I want to save a note, so that I can read it later.

  @fast
  Scenario Outline: Save
    Given a note of <n> words
    When I save it
    Then my list shows it

    Examples:
      | n  |
      | 10 |
`;

const STORIES = `ID,Story,Acceptance Criteria
US-1,"As a café owner, I want to save a note, so that I can read it",The list shows the note
US-2,"As a writer, I want to delete a note, so that my list stays short","The note is gone
The list is shorter"
`;

const QUESTIONS =
  "## Q-001: Who pays?\n\n- [x] 1. The café\n- [ ] 2. The guest\n\n## Q-002: When?\n\nAnswer: At once\n";
const OPTIONS = new Map([
  ["Q-001", ["The café", "The guest"]],
  ["Q-002", ["Later"]],
]);

const asJson = (data) => ({ data, print: json });
const asYaml = (data) => ({ data, print: (it) => stringify(it) });
const importPlan = (root, file) => operate(root, "importPlan", { file });
const aggregate = async (root, file) => {
  const { findings, facts } = await operate(root, "aggregate", { files: [file] });
  return { findings, facts };
};
const spec = (root, file) => operate(root, "spec", { files: [file] });
const alone = (role) => ({ "config.json": { animas: { ann: { role } } } });

/**
 * `read(root, file)` gives what the product made of the file. The sample is `text`, or `data` as `print` writes it.
 * `beside` holds the project's other files.
 */
export const READERS = [
  { file: "config.json", ...asJson(CONFIG), read: (root) => operate(root, "org") },
  {
    file: ".animaworks/config.json",
    ...asJson(USER_CONFIG),
    read: (root) => ({ ...loadSettings(root, {}, warn), mcpServers: undefined }),
  },
  {
    file: "agents/privacy.yaml",
    ...asYaml(ROLE),
    // Without its "kind" the file is passed over with a warning, and the chart then lacks the role.
    named: /privacy/,
    beside: { ...alone("privacy"), "requirements.md": CLEAN },
    read: async (root) => [
      await operate(root, "prompt", { name: "ann" }),
      (await operate(root, "review")).findings.map((it) => it.description),
    ],
  },
  {
    file: "prompts/common.md",
    text: "# The café\n\nBe brief.\n",
    beside: alone("writer"),
    read: (root) => operate(root, "prompt", { name: "ann" }),
  },
  {
    file: "stories.md",
    text: `${CLEAN}\n| ID | Requirement |\n|--|--|\n| FR-1 | The café shall open. |\n`,
    read: spec,
  },
  { file: "stories.txt", text: "As a café owner, I want to save a note.\nAs a guest, I want to pay.\n", read: spec },
  { file: "stories.feature", text: FEATURE, read: spec },
  { file: "stories.csv", text: STORIES, read: spec },
  { file: "envelopes.json", ...asJson(ENVELOPES), read: aggregate },
  { file: "envelopes.yaml", ...asYaml(ENVELOPES), read: aggregate },
  {
    file: "report.json",
    ...asJson(REPORT),
    beside: { "plan.json": PLAN },
    read: async (root, report) => {
      await importPlan(root, "plan.json");
      return (await operate(root, "organize", { report })).diffs.map((it) => it.change);
    },
  },
  { file: "plan.json", ...asJson(PLAN), read: importPlan },
  { file: "plan.yaml", ...asYaml(PLAN), read: importPlan },
  {
    file: "plan.csv",
    text: 'id,title,parent_id,depends_on\nT-1,Café,,\nT-2,"Net, gross",T-1,\nT-3,Pay,,T-2\n',
    read: importPlan,
  },
  { file: "plan.md", text: "- [ ] T-1: Café\n  - [x] T-2: Prices\n    Net\n- [ ] Pay\n", read: importPlan },
  {
    file: ".work/03_questions.md",
    text: QUESTIONS,
    read: (root, file) => answersIn(readText(join(root, file), file), OPTIONS),
  },
  {
    file: ".work/baseline.json",
    ...asJson({ version: 1, findings: [KNOWN], waivers: [{ ...KNOWN, reason: "Agreed" }] }),
    read: (root) => readBaseline(new Work(root)),
  },
  {
    file: ".work/runs/run/events.jsonl",
    data: EVENTS,
    print: chained,
    named: /events\.jsonl|holds no run/,
    read: async (root) => {
      const { logs: _paths, ...verified } = await operate(root, "verify");
      const [{ runs }, { events }] = [await operate(root, "runs"), await operate(root, "log")];
      return { verified, runs, events, why: await operate(root, "why", { id: events.at(-1).id }) };
    },
  },
  {
    file: "events.jsonl.head",
    ...asJson({ count: 4, hash: JSON.parse(LOG.split("\n")[2]).hash }),
    beside: { "events.jsonl": LOG },
    read: (root) => operate(root, "verify", { source: "events.jsonl" }),
  },
].map((reader) => ({ ...reader, text: reader.text ?? reader.print(reader.data) }));

/** What a reader makes of this content, in a project of its own. */
export async function readWith({ file, beside, read }, content) {
  const root = isolated(beside);
  write(root, { [file]: content });
  return read(root, file);
}
