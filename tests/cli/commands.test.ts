import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";
import { call, commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";

async function clientsRun() {
  const cli = commandsIn(project());
  const { run_id: run } = await call(cli.root, "startRun", { goal: "Ship it" });
  const command = { type: "request_approval", description: "May I?" };
  const { event } = await call(cli.root, "commandRun", { run, command });
  return { cli, run, request: event.payload.requirement_id };
}

test.each([
  ["en", "If the run is waiting"],
  ["ja", "実行が待機中であれば"],
])("approving a request (%s) does not promise that `resume` continues a client's own run", async (locale, words) => {
  const { cli, request } = await clientsRun();
  expect((await cli("approve", request, "--locale", locale)).stdout).toContain(words);
});

test("`log --follow` prints each event once, and with --json only the one document", async () => {
  const { cli, run } = await clientsRun();
  const { stdout } = await cli("log", run);
  expect(stdout.trimEnd().split("\n")).toHaveLength(2);
  expect((await cli("log", run, "--follow")).stdout).toBe(stdout);
  expect((await cli.json("log", run, "--follow")).events).toHaveLength(2);
});

test("a repeated --model is kept whole for `worker`, and the last one counts elsewhere", () => {
  const program = buildProgram();
  program.parseOptions(["--model", "a", "--model", "b"]);
  expect(program.opts()).toMatchObject({ model: "b", everyModel: ["a", "b"] });
});
