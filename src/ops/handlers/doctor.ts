import { accessSync, constants, existsSync } from "node:fs";
import * as z from "zod";
import { Fault } from "../../errors.js";
import { attempt } from "../../model/attempt.js";
import { HttpFailure } from "../../model/failure.js";
import { jsonIn } from "../../model/json-reply.js";
import { ModelError, type ModelRequest, type Target } from "../../model/model.js";
import { tariffOf } from "../../model/prices.js";
import type { Fleet } from "../../queue/fleet.js";
import { replyShape } from "../../swarm/brief.js";
import { askFor } from "../../swarm/conversation.js";
import { type Invocation, openProject } from "../../swarm/project.js";
import { loadRequirements } from "../../swarm/requirements.js";
import { type Scene, setScene } from "../../swarm/scene.js";
import { findTargets } from "../../swarm/targets.js";
import { listFiles } from "../../swarm/tools/list-files.js";
import { count } from "../../text/locale.js";
import { maskSecrets } from "../../text/secrets.js";
import { clip } from "../../text/strings.js";
import type { Check } from "../setup-table.js";
import { checkQueue } from "./doctor-queue.js";

/** Checks the set-up from the config outward. It sends each named model two short requests, and none of the project. */
export async function doctor(invocation: Invocation) {
  const checks: Check[] = [];
  const add: Add = (name, status, detail) => void checks.push({ name, status, detail: maskSecrets(detail) });
  let stage = "config";
  let fleet: Fleet | undefined;
  try {
    const project = openProject({ ...invocation, warn: (message) => add(stage, "warning", message) });
    add(stage, "ok", `The chart comes from ${project.settings.file}.`);
    stage = "roles";
    const scene = await setScene(project, { needsEndpoint: false });
    await checkProject(scene, add);
    fleet = project.fleet;
    stage = fleet ? "queue" : "endpoint";
    const refusesSchemas = new Set<string>();
    // Its one warning, about tools, has a check of its own here.
    const quiet = { ...project, warn: () => {} };
    const serving = { onSchemaRefused: (name: string) => void refusesSchemas.add(name) };
    const targets = new Set(findTargets(quiet, scene.team.parts, serving).values());
    if (targets.size === 0) add("model", "ok", "None is named, so runs are rules only. Name one with --model NAME.");
    const names = [...new Set([...targets].map((target) => target.name))];
    const served = fleet ? await checkQueue(fleet, names, add) : names;
    for (const target of targets)
      if (served.includes(target.name)) await checkModel(scene, target, refusesSchemas, add);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    add(stage, "failed", error.message);
  } finally {
    await fleet?.close();
  }
  return { ok: checks.every((check) => check.status !== "failed"), checks };
}

type Add = (name: string, status: Check["status"], detail: string) => void;

async function checkProject(scene: Scene, add: Add): Promise<void> {
  const { team, work, root } = scene;
  add(
    "roles",
    "ok",
    `${count(team.org.animas.length, "anima")} play ${count(team.roles.length - team.unplayed.length, "role")}.`,
  );
  if (team.unplayed.length > 0) {
    add(
      "roles",
      "warning",
      `Nobody plays ${team.unplayed.map((role) => role.name).join(", ")}. Give each to an anima under "role".`,
    );
  }
  const { documents, gaps } = await loadRequirements(scene, []);
  if (documents.length > 0) add("requirements", "ok", `${count(documents.length, "document")} can be read.`);
  for (const gap of gaps) add("requirements", "warning", gap);
  try {
    accessSync(existsSync(work.folder) ? work.folder : root, constants.W_OK);
    add("work", "ok", `${work.shown()} can be written.`);
  } catch {
    add(
      "work",
      "failed",
      `${work.shown()} cannot be written. Make it writable, or choose another folder with --work DIR.`,
    );
  }
}

async function checkModel(scene: Scene, target: Target, refusesSchemas: ReadonlySet<string>, add: Add): Promise<void> {
  const { settings, say } = scene;
  const { name, endpoint } = target;
  const ask = (content: string, rest: Partial<ModelRequest>) => {
    const max_tokens = Math.min(2048, settings.calls.max_output_tokens);
    const request = { model: name, messages: [{ role: "user" as const, content }], max_tokens, ...rest };
    return attempt(target, request, new AbortController().signal, settings.calls.timeout_seconds);
  };

  const shape = replyShape("check", z.object({ ready: z.boolean() }));
  const reply = await ask(`Are you ready? ${askFor(shape, say)}`, {
    schema: { name: shape.name, schema: shape.schema },
  });
  const isAboutKey = reply instanceof HttpFailure && [401, 402, 403].includes(reply.status);
  if (reply instanceof ModelError && !isAboutKey) {
    const next = reply instanceof HttpFailure && reply.kind !== "permanent" ? " (Try again in a while)" : "";
    return add("endpoint", "failed", `${name} at ${endpoint}: ${reply.message}${next}`);
  }
  add("endpoint", "ok", `The server of ${name} answers at ${endpoint}.`);
  if (reply instanceof ModelError) return add("key", "failed", `${name}: ${reply.message}`);
  add("key", "ok", `The server lets you use ${name}.`);

  const json = jsonIn(reply.text);
  if (reply.finish === "length") {
    add(
      "schema",
      "failed",
      `${name} was cut off before a one-field answer. Raise calls.max_output_tokens, or choose another model.`,
    );
  } else if (!("value" in json && "value" in shape.read(json.value))) {
    add(
      "schema",
      "failed",
      `${name} ignored a one-field schema, and said "${clip(reply.text, 80)}". Choose a model with structured output.`,
    );
  } else if (refusesSchemas.has(name)) {
    add(
      "schema",
      "warning",
      `The server of ${name} refuses json_schema, so only the prompt holds the schema. That works, with more retries; a model with structured output needs fewer.`,
    );
  } else add("schema", "ok", `${name} answers in a given schema.`);

  const turn = await ask("List the project's files, with your tool.", { tools: [listFiles.spec] });
  const fault = turn instanceof ModelError ? turn.message : !turn.tool_calls?.length && "it made no tool call";
  if (!fault) add("tools", "ok", `${name} calls tools.`);
  else
    add(
      "tools",
      "warning",
      `Explorers cannot read files through ${name}: ${fault}. Turn on tool calling in the server, or choose another model.`,
    );

  const tariff = await tariffOf(target, settings.prices);
  if (tariff.cost({ input_tokens: 1, output_tokens: 1 }) !== null) add("price", "ok", `The price of ${name} is known.`);
  else add("price", "warning", `The price of ${name} is unknown, so only the token cap holds. Give it under "prices".`);
}
