import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cliIn } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";
import { SENT } from "../support/server.js";
import { authorServer, forgetting, isSentBack, kindOf, using, WORDS } from "./support.js";

const TARGET = "docs/requirements/order-returns-stories.md";
const FILES = { "app.js": 'const app = require("express")();\napp.get("/orders", list);\n' };
const PHASES = [
  "explorer_reply",
  "interviewer_reply",
  "planner_reply",
  "writer_stories",
  "reviewer_reply",
  "rewrite",
  "organizer_report",
];
const script = { writer_stories: forgetting("Follow a refund") };

async function unbroken() {
  const root = project(FILES);
  const op = using(root, await authorServer(script));
  await op.approve(await op("run", { goal: WORDS.en.goal, yes: true }));
  return readFileSync(join(root, TARGET), "utf8");
}

it("ends with the same document after a kill in every phase, and repeats no call that was logged", async () => {
  const left = new Set(PHASES);
  let running;
  const killing = (kind) => (request, reply) => {
    if (!left.delete(isSentBack(request) ? "rewrite" : kind)) return script[kind]?.(request, reply) ?? reply;
    running.child.kill("SIGKILL");
    return SENT;
  };
  const server = await authorServer(Object.fromEntries(PHASES.map((kind) => [kind, killing(kind)])));
  const cli = cliIn(project(FILES), server.env);
  const untilEnd = async (...args) => {
    running = cli.start(...args, "--json");
    const ended = await running.done;
    return ended.signal ? untilEnd("resume") : ended.json;
  };

  const offered = await untilEnd("run", WORDS.en.goal, "--yes", "--model", "m", "--no-cache");
  const here = commandsIn(cli.root, cli.env, cli.home);
  await here("approve", offered.requests[0].id);
  const done = await untilEnd("resume");
  expect([...left]).toEqual([]);
  expect(done).toMatchObject({ status: "ok", diffs: [{ type: "relation" }] });
  expect([readdirSync(join(cli.root, "docs/requirements")).length, cli.read(TARGET)]).toEqual([1, await unbroken()]);

  const { events } = await here.json("log");
  const answered = events
    .filter(({ type }) => type === "llm.response")
    .map(({ payload }) => `${payload.key} ${payload.step_hash}`);
  expect(answered).toEqual([...new Set(answered)]);
  expect(server.calls.filter((request) => kindOf(request) === "planner_reply")).toHaveLength(2);
  expect((await here("verify", "--all")).code).toBe(0);
});

it("finishes a promotion that was killed after the file was written and before it was logged", async () => {
  const root = project({ "docs/requirements/.keep": "" });
  const op = using(root, await authorServer());
  const offered = await op("run", { goal: WORDS.en.goal, yes: true });
  writeFileSync(
    join(root, TARGET),
    readFileSync(join(root, ".work/05_user_stories.md"), "utf8").replace("In Review", "Approved"),
  );
  expect(await op.approve(offered)).toMatchObject({ status: "ok", draft: { promoted: true, paths: [TARGET] } });
});
