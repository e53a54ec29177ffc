import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { REVIEW_RULES } from "../../src/checks/review/index.js";
import { buildProgram } from "../../src/cli/program.js";
import { PACKAGE_ROOT } from "../../src/config/packaged.js";
import { ConfigFile } from "../../src/config/schema.js";
import { EXIT } from "../../src/errors.js";
import { appOf, health } from "../../src/http/app.js";
import { isPublic, opsRoutes } from "../../src/http/ops-routes.js";
import { runRoutes } from "../../src/http/run-routes.js";
import { taskRoutes } from "../../src/http/task-routes.js";
import { RUN_TOOLS } from "../../src/mcp/run-tools.js";
import { TEAM_TOOLS } from "../../src/mcp/team-tools.js";
import { operations } from "../../src/ops/table.js";
import { declaredShape } from "../../src/swarm/role-rules.js";
import { RoleFile } from "../../src/swarm/roles.js";
import { observedSections } from "./observed.js";
import { listed, type Surface, surfaceOf } from "./record.js";
import { exportsOf, keysOf, SHARED } from "./shapes.js";

const read = (...path) => readFileSync(join(PACKAGE_ROOT, ...path), "utf8");

/** What today's code offers, read from the code itself. docs/compatibility.md says what belongs here. */
export async function currentSurface(): Promise<Surface> {
  const { bin, exports } = JSON.parse(read("package.json"));
  const action = parse(read("action.yml"));
  return surfaceOf([
    [
      "package",
      listed([...Object.keys(bin).map((it) => `bin ${it}`), ...Object.keys(exports).map((it) => `exports ${it}`)]),
    ],
    ["library", exportsOf(join(PACKAGE_ROOT, "src/index.ts"), PACKAGE_ROOT)],
    ...commands(buildProgram()),
    ["exit codes", Object.entries(EXIT).map(([name, code]) => [name, String(code)])],
    ...Object.entries(SHARED).map(([name, schema]) => [`json ${name}`, keysOf(schema, "output", { isShared: true })]),
    // `reload` gives a Result, which is among those above.
    ...Object.keys(operations)
      .filter((name) => isPublic(name) && name !== "reload")
      .map((name) => [`json of ${name}`, keysOf(operations[name].output, "output")]),
    ["config.json", keysOf(ConfigFile, "input")],
    ["role file", keysOf(RoleFile, "input")],
    ["rule in a role file", keysOf(declaredShape(), "input")],
    ["packaged roles", listed(readdirSync(join(PACKAGE_ROOT, "agents")))],
    ["review rules", listed(REVIEW_RULES.map(({ name }) => name))],
    ["environment", listed(variables())],
    ...routes(),
    ...Object.entries({ ...TEAM_TOOLS, ...RUN_TOOLS }).map(([name, { input }]) => [
      `mcp ${name}`,
      keysOf(input, "input"),
    ]),
    ["action inputs", listed(Object.keys(action.inputs))],
    ["action outputs", listed(Object.keys(action.outputs))],
    ...(await observedSections()),
  ]);
}

function commands(command, parent = "") {
  const name = `${parent} ${command.name()}`.trim();
  const given = command.registeredArguments;
  const flags = command.options.filter(({ hidden }) => !hidden);
  const needs = [
    ...given.flatMap(({ required }, i) => (required ? `argument ${i + 1}` : [])),
    ...flags.flatMap(({ mandatory, long }) => (mandatory ? long : [])),
  ];
  const pairs = [
    ["needs", needs.join(", ") || "nothing"],
    ...given.map(({ variadic }, i) => [`argument ${i + 1}`, variadic ? "many" : "one"]),
    ...flags.flatMap(({ short, long, required, argChoices }) => {
      const takes = argChoices?.map((it) => JSON.stringify(it)) ?? [required ? "value" : "switch"];
      return [short, long].filter(Boolean).flatMap((flag) => takes.map((it) => [flag, it]));
    }),
  ];
  return [[`command ${name}`, pairs], ...command.commands.flatMap((inner) => commands(inner, name))];
}

function routes() {
  const served = appOf({ token: "" }, AbortSignal.abort()).routes.map(
    ({ method, path }) => `${method} ${path.replace(/:(\w+)/g, "{$1}")}`,
  );
  const described = [health, ...runRoutes, ...taskRoutes].flatMap(({ method, path, status, input, output }) => [
    [`http ${method} ${path} takes`, keysOf(input, "input")],
    [`http ${method} ${path} gives ${status}`, keysOf(output, "output")],
  ]);
  // An operation's answer is its JSON, above.
  const offered = opsRoutes
    .filter(({ path }) => isPublic(path.replace("/ops/", "")))
    .map(({ path, input }) => [`http POST ${path} takes`, keysOf(input, "input")]);
  const others = served.filter((line) => /\/(?:stream|mcp|openapi\.json)$/.test(line));
  return [...described, ...offered, ["http, other routes", listed(others)]];
}

function variables() {
  const files = readdirSync(join(PACKAGE_ROOT, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  const lines = files.flatMap((name) => read("src", name).match(/^.*process\.env.*$/gm) ?? []);
  return lines.flatMap((line) => line.match(/\b(?:ANIMAWORKS_\w+|OPENAI_\w+|NO_COLOR)\b/g) ?? []);
}
