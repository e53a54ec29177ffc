import { onTestFinished, vi } from "vitest";
import { operations } from "../../src/ops/table.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project } from "../support/project.js";
import { completion, modelServer, send } from "../support/server.js";

export const KEY = "test-key-1234567890";
export const REVIEWER = { rita: { role: "reviewer:quality", speciality: "rita" } };
export const EXPLORER = { ed: { role: "explorer:tech", speciality: "ed" } };
export const CODE = { "package.json": { name: "notes" }, "src/app.js": "export const limit = 42;\n" };

/** As many reviewers, each with a prompt of its own. */
export function reviewers(n) {
  const entry = (_, i) => [`r${i}`, { role: "reviewer:quality", speciality: `r${i}` }];
  return Object.fromEntries(Array.from({ length: n }, entry));
}

/** A home of its own, and none of this machine's model variables but these. */
export function isolate(env = {}) {
  const home = project();
  const names = ["BASE_URL", "API_KEY", "ORG_ID", "PROJECT_ID", "CUSTOM_HEADERS"].map((name) => `OPENAI_${name}`);
  for (const name of [...names, "ANIMAWORKS_MODEL", "ANIMAWORKS_QUEUE_URL"]) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: home, USERPROFILE: home, ...env })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A project whose model is a scripted server, and the operations on it, in this process. */
export async function swarm(script, { files = { [STORIES]: CLEAN }, env, ...settings } = {}) {
  isolate(env);
  const server = await modelServer(script);
  const root = project(files);
  const credentials = { default: { base_url: server.url, api_key: KEY } };
  const config = { model: "scripted", animas: REVIEWER, credentials, ...settings };
  const warnings = [];
  const context = { root, config, warn: (message) => warnings.push(message) };
  const perform = (name, input = {}) => operations[name].call(context, { files: [], ...input });
  const events = async (type) => (await perform("log")).events.filter((event) => event.type === type);
  return { ...server, root, config, context, warnings, perform, events };
}

/** A script that gives these answers in turn, and "nothing found" after them. */
export function inTurn(...answers) {
  return (call, response) => {
    const answer = answers.shift();
    return typeof answer === "function" ? answer(call, response) : answer;
  };
}

export const replying = (message, options) => (_call, response) => send(response, 200, completion(message, options));
export const failing = (status, error, headers) => (_call, response) =>
  send(response, status, { error: typeof error === "string" ? { message: error } : error }, headers);

export function toolCall(name, args, rest = {}) {
  const text = typeof args === "string" ? args : JSON.stringify(args);
  return { id: "call_a", type: "function", function: { name, arguments: text }, ...rest };
}

/** A finding that cites CLEAN truly. */
export function finding(description = "It does not say where notes are kept.", severity = "P2") {
  const evidence = [{ path: STORIES, line: 7, quote: "I want to save a note" }];
  return { severity, category: "missing", description, fix: "Say so.", evidence, return_phase: 4 };
}

export const FOUND = JSON.stringify({ findings: [finding()], open_questions: [] });
export const FACT = {
  kind: "rule",
  key: "limit",
  value: "42",
  evidence: [{ path: "src/app.js", line: 1, quote: "42" }],
};

export const byModel = (claims) => claims.filter((claim) => claim.origin === "model");
export const verdictOf = (result) => result.gate_decision.result;
