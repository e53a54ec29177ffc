import { expect, test } from "vitest";
import { inspectRun, outlineRuns } from "../../src/run/inspect.js";
import { Run } from "../../src/run/run.js";
import { Work } from "../../src/run/work.js";
import { project } from "../support/project.js";

const actor = "system";
const record = (event, payload = {}) => ({ type: "record", event, payload, actor });
const filler = (kb) => Array(kb / 10).fill(record("step.completed", { output: "x".repeat(10_000) }));
const RESULT = record("result.recorded", { verdict: "pass" });
const PAUSE = { type: "pause", reason: "blocked", message: "No budget", actor };
const RESUME = { type: "resume", details: {}, actor };

test.each([
  ["completed", [RESULT, { type: "complete", actor }], true],
  ["blocked", [RESULT, PAUSE], true],
  ["interrupted", [RESULT, PAUSE, RESUME, ...filler(100)], true],
  ["aborted", [RESULT, PAUSE, { type: "abort", reason: "Enough", scope: "run", actor }], true],
  ["blocked", [PAUSE, ...filler(100)], false],
])("a long run that is %s is listed as a whole reading would list it", async (standing, ending, skipsMiddle) => {
  const work = new Work(project());
  const run = new Run(work, "R1", () => {});
  const commands = [{ type: "start", goal: "Grow", details: {}, actor }, ...filler(1200), ...ending];
  await Promise.all(commands.map((command) => run.send(command)));
  const [[outline], whole] = [outlineRuns(work, () => {}), inspectRun(work, "R1", () => {})];
  const { status, started, result, events } = whole.state;
  expect(outline).toMatchObject({ standing, state: { status, started } });
  expect([whole.standing, outline.state.result]).toEqual([standing, result]);
  expect(outline.state.events < events).toBe(skipsMiddle);
});
