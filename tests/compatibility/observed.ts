import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { PACKAGE_ROOT } from "../../src/config/packaged.js";
import { readEvents } from "../../src/log/read.js";
import { isRecord } from "../../src/text/values.js";
import { listed } from "./record.js";
import { tour } from "./tour.js";

const EVENT_TABLES = { "log.md": "Event types", "plan.md": "The log", "tasks.md": "The team's log" };
const STEP_KEYS = ["key", "step_hash", "output"];

/** The sections of the surface that no schema describes, read from what the code really gives. */
export async function observedSections() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "animaworks-")));
  const [notes, empty] = ["notes", "empty"].map((name) => join(scratch, name));
  const before = { ...process.env };
  // The user's own config and variables must not shape it.
  const clean = { HOME: scratch, USERPROFILE: scratch, ANIMAWORKS_MODEL: "", ANIMAWORKS_QUEUE_URL: "" };
  Object.assign(process.env, clean, { OPENAI_API_KEY: "", OPENAI_BASE_URL: "" });
  try {
    const answers = await tour(notes);
    return [
      ...(await daemonSections(empty)),
      ...answers.map(([name, answer]) => [`mcp ${name} gives`, answerKeys(answer)]),
      ...eventSections(join(notes, ".work")),
    ];
  } finally {
    for (const name of Object.keys(process.env)) if (!(name in before)) delete process.env[name];
    Object.assign(process.env, before);
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function daemonSections(root) {
  mkdirSync(root);
  const section = async (name, ...flags) => {
    const args = [join(PACKAGE_ROOT, "dist/cli/main.js"), "-C", root, name, "--json", ...flags];
    const { stdout } = await promisify(execFile)(process.execPath, args);
    return [`json of ${name}`, listed(Object.keys(JSON.parse(stdout)))];
  };
  const started = await section("start", "--port", "0").catch(async (error) => {
    await section("stop");
    throw error;
  });
  return [started, await section("stop")];
}

/** Its keys, those of its lists' items, and the word in `status`. */
function answerKeys(answer) {
  return Object.entries(answer).flatMap(([key, value]) => [
    [key, key === "status" ? JSON.stringify(value) : ""],
    ...listed((Array.isArray(value) ? value : []).filter(isRecord).flatMap(Object.keys)).map(([inner]) => [
      `${key}[].${inner}`,
      "",
    ]),
  ]);
}

/** Each event type of the manual's tables → the words that its row gives for the payload. */
export function documentedEvents(): Map<string, string[]> {
  const words = (cell) => [...cell.matchAll(/`(\w[\w.]*)/g)].map(([, word]) => word);
  const rows = Object.entries(EVENT_TABLES).flatMap(([page, heading]) => {
    const parts = readFileSync(join(PACKAGE_ROOT, "docs", page), "utf8").split(/^## /m);
    return [...parts.find((part) => part.startsWith(heading)).matchAll(/^\| (`.*?)\|(.*?)\|/gm)];
  });
  return new Map(
    rows.flatMap(([, types, payload]) =>
      words(types).map((type) => [type, [...words(payload), ...(/\bStep\./.test(payload) ? STEP_KEYS : [])]]),
    ),
  );
}

/** A key that the manual does not name is the writer's own business. */
function eventSections(work) {
  const documented = documentedEvents();
  const events = readdirSync(work, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => [...readEvents(join(work, name), () => {})])
    .filter(({ type }) => documented.has(type));
  const keys = events.flatMap(({ type, payload }) =>
    documented.get(type).flatMap((key) => (key in payload ? [[type, key]] : [])),
  );
  return [
    ["event types", listed(events.map(({ type }) => type))],
    ["event payloads", keys.sort()],
  ];
}
