import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { PAST } from "../../bench/limits/cases.mjs";
import { REPLIES } from "../../bench/limits/replies.mjs";
import { extraFieldsOf } from "../../src/swarm/extra-fields.js";
import { MB, readText } from "../../src/text/file.js";
import { parseYaml } from "../../src/text/yaml.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";
import { modelServer, SENT } from "../support/server.js";
import { isolated, operate } from "./readers.js";

const OPERATIONS = { "plan import": "importPlan", "org prompt lead": "prompt" };

// Other tests refuse cycles and a slow rule, at less cost.
it.each(PAST.filter(({ name }) => !/cycle|on a line/.test(name)))(
  "$name is refused",
  async ({ command, file, files, says }) => {
    const input = { file, source: file, files: file ? [file] : [], name: "lead" };
    await expect(operate(isolated(files()), OPERATIONS[command] ?? command, input)).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining(says),
    });
  },
);

// It takes over a second, so it is left to the long search.
it.runIf(process.env.ANIMAWORKS_DAMAGE)("stories are counted over all documents together", async () => {
  const half = `story\n${"a\n".repeat(25_001)}`;
  const read = operate(isolated({ "a.csv": half, "b.csv": half }), "spec", { files: ["a.csv", "b.csv"] });
  await expect(read).rejects.toThrow("up to b.csv, is over the limit of 50,000 stories");
});

it("YAML may use one anchor many times, and nest as deep as JSON", () => {
  const [uses] = parseYaml(`- &a {x: 1}\n${"- {<<: *a}\n".repeat(500)}`, "a.yaml");
  expect(uses).toEqual(Array(501).fill({ x: 1 }));
  const deep = `${"[".repeat(64)}1${"]".repeat(64)}`;
  expect(parseYaml(deep, "a.yaml")).toEqual([JSON.parse(deep)]);
});

it("an event that is nested too deep to print is passed over", async () => {
  const event = (inner) =>
    `{"id":"a","type":"b","timestamp":"c","actor":"d","hash":"e","parents":[],"payload":{"a":${inner}}}\n`;
  const root = isolated({ "a.jsonl": event(1) + event("[".repeat(50_000) + "]".repeat(50_000)) });
  expect((await operate(root, "log", { source: "a.jsonl" })).events).toHaveLength(1);
});

it.each([
  [{ pattern: "^(a+)+$" }, 'a.yaml: the pattern of "schema" takes too long'],
  [{ allOf: [{ $ref: "#/properties/risk" }] }, "leads back to itself"],
])("a reply is not checked for ever against the schema %j", async (risk, words) => {
  const fields = await extraFieldsOf({ properties: { risk } }, "a.yaml");
  expect(() => fields.read({ risk: `${"a".repeat(60)}!` })).toThrow(words);
});

it.each(REPLIES.filter(({ streams }) => streams))(
  "$name blocks its anima, and is not asked for again",
  async ({ send, says }) => {
    const { env, calls } = await modelServer((_call, response) => send(response) ?? SENT);
    const root = project({ "config.json": { animas: { ann: {} } } });
    const flags = { env, model: "mock", onText: () => {} };
    const result = await call(root, "chat", { to: "ann", text: "Hello" }, flags);
    expect(result.status).toBe("blocked");
    expect(JSON.stringify(result)).toContain(`over the limit of ${says}`);
    expect(calls).toHaveLength(1);
  },
);

describe.skipIf(process.platform === "win32")("what is no regular file", () => {
  const pipeIn = (root, name) => {
    execFileSync("mkfifo", [name], { cwd: root });
    return join(root, name);
  };

  it("is read no further than the limit", () => {
    expect(() => readText("/dev/zero", "zero", MB)).toThrow("zero goes on over the limit of 1 MB");
  });

  it("is not waited for if nothing writes to it", async () => {
    const root = isolated({ ".work/.gitignore": "*" });
    expect(() => readText(pipeIn(root, "a.md"), "a.md")).toThrow("a.md is a pipe that nothing is written to");
    pipeIn(root, ".work/05_user_stories.md");
    await expect(operate(root, "runs")).rejects.toThrow(".work/05_user_stories.md is a pipe");
  });

  it("is read if something does", async () => {
    const path = pipeIn(project(), "a.md");
    const held = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const end = openSync(path, "w");
    const writer = spawn("echo", ["Hello"], { stdio: ["ignore", end, "ignore"] });
    closeSync(end);
    expect(readText(path, "a.md")).toBe("Hello\n");
    closeSync(held);
    await once(writer, "exit");
  });
});
