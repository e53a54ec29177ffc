import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decideOneByOne } from "../../src/cli/decide.js";
import { requestKey } from "../../src/run/request-kinds.js";
import { Run } from "../../src/run/run.js";
import { Work } from "../../src/run/work.js";
import { planOf, reportOf, split } from "../plan/fixtures.js";
import { call, commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const NOTE = `Leaked ${TOKEN} today`;

function expectMasked(log, times) {
  const text = readFileSync(log, "utf8");
  expect(text).not.toContain(TOKEN);
  expect(text.split("Leaked [masked] today").length - 1).toBe(times);
}

test("a secret in a person's comment on a diff is masked in the plan's log, by every way of deciding", async () => {
  const cli = commandsIn(project({ "plan.json": planOf(["a"]), "report.json": reportOf(split("a")) }));
  await cli("plan", "import", "plan.json");
  const id = (await cli.json("organize", "--report", "report.json")).diffs[0].diff_id;
  for (const command of ["reject", "undo", "approve", "undo"]) await cli(command, id, "--comment", NOTE);
  await call(cli.root, "decide", { id, approved: false, comment: NOTE });
  await decideOneByOne("undo", { C: cli.root, comment: NOTE }, { show() {}, ask: async () => "u" });
  expectMasked(new Work(cli.root).planLog, 6);
});

test("a secret in an answer to a request, or in the reason for an abort, is masked in the run's log", async () => {
  const cli = commandsIn(project());
  const { run_id: run } = await call(cli.root, "startRun", { goal: "Ship it" });
  const ask = async () => {
    const command = { type: "request_approval", description: "May I?" };
    return (await call(cli.root, "commandRun", { run, command })).event.payload.requirement_id;
  };
  await cli("approve", await ask(), "--comment", NOTE);
  await cli("approve", await ask(), "--option", NOTE);
  await call(cli.root, "decide", { id: await ask(), run, approved: true, option: NOTE });
  const question = { request_id: "asked", key: requestKey("question", "Q-001"), description: "Who?", options: ["All"] };
  await new Run(new Work(cli.root), run, () => {}).send({ type: "request_approval", ...question, actor: "lead" });
  await cli("answer", "Q-001", ...NOTE.split(" "));
  await cli("abort", run, "--reason", NOTE);
  expectMasked(new Work(cli.root).runLog(run), 5);
});
