import { join } from "node:path";
import { expect, it } from "vitest";
import { Journal } from "../../src/log/journal.js";
import { runFold } from "../../src/run/state.js";
import { project } from "../../tests/support/project.js";
import { daemonIn, editorOn } from "./editor.js";

const story = (n) => `### US-${n}: Open report ${n}

As a clerk, I want to open report ${n}, so that I can read figure ${n}.

#### Acceptance Criteria

- **AC-${n}-1** (normal): Given report ${n}, When I open it, Then it is shown quickly.
`;
const storiesFrom = (first) => `# Reports\n\n${Array.from({ length: 50 }, (_, i) => story(first + i)).join("\n")}`;

it("shows a run of 100,000 events a page at a time, and 5,000 findings", async () => {
  const files = Array.from({ length: 50 }, (_, i) => [`docs/requirements/${i}.md`, storiesFrom(1000 + 50 * i)]);
  const root = project(Object.fromEntries(files));
  const { post } = await daemonIn(root);
  const { run_id: runId } = await post("/runs", { goal: "A long run" });
  const log = new Journal(join(root, ".work/runs", runId, "events.jsonl"), runFold, { runId, warn: expect.fail });
  const beat = (n) => ({ type: "system.heartbeat", actor: "user", payload: { message: `beat ${n}` } });
  await log.commit(() => Array.from({ length: 100_000 }, (_, i) => beat(i + 1)));
  await post(`/runs/${runId}/requirements`, { description: "Go on?" });
  const { findings, gate_decision: gate } = (await post("/ops/currentReview")).review;
  expect(findings.length).toBeGreaterThanOrEqual(5000);

  const { page, shot, showViews, row, pane, pressOn, labels, command } = await editorOn(root);
  await showViews();
  await row("Events", "beat 100000").waitFor();
  await pane("Events").locator(".monaco-list").press("End");
  await row("Events", "99,902 more").click();
  await row("Events", "99,902 more").waitFor({ state: "detached" });
  await pane("Events").locator(".monaco-list").press("End");
  await row("Events", "beat 99802").click();
  await page.locator(".view-line", { hasText: /"beat\s99802"/ }).waitFor();
  await command("Focus on Problems View");
  const counts = async () => (await page.locator('[id="status.problems"]').getAttribute("aria-label")).match(/\d+/g);
  await expect.poll(counts).toEqual(expect.arrayContaining([String(gate.p1_count), String(gate.p2_count)]));
  await shot("scale");

  await pressOn("Approval requests", "Go on?", "Approve");
  await expect.poll(() => labels("Approval requests")).toEqual([]);
});
