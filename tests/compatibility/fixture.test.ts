import { cpSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";
import { scriptedModel } from "./project.js";

const FIXTURES = join(import.meta.dirname, "../fixtures");

describe.each(readdirSync(FIXTURES).filter((name) => /^\d/.test(name)))("a project left by version %s", (version) => {
  const ids = JSON.parse(readFileSync(join(FIXTURES, version, "ids.json"), "utf8"));
  const opened = () => {
    const root = project();
    cpSync(join(FIXTURES, version, "project"), root, { recursive: true });
    renameSync(join(root, ".work/gitignore"), join(root, ".work/.gitignore"));
    return (name, input, more) => call(root, name, input, more);
  };

  it("is read whole, with no warning", async () => {
    const [open, warnings] = [opened(), []];
    const op = (name, input) => open(name, input, { warn: (message) => warnings.push(message) });

    const { ok, logs } = await op("verify", { all: true });
    expect(ok).toBe(true);
    expect(new Set(logs.map(({ path }) => path.split("/")[1]))).toEqual(new Set(["runs", "plan", "team", "waivers"]));
    const states = Object.fromEntries((await op("runs")).runs.map(({ run_id, state }) => [run_id, state]));
    expect(states).toMatchObject({
      [ids.finished]: "completed",
      [ids.interrupted]: "interrupted",
      [ids.waiting]: "waiting",
    });
    expect(await op("status", { run: ids.finished })).toMatchObject({ run_id: ids.finished, state: "completed" });
    expect((await op("cost", { run: ids.finished })).usage.calls).toBeGreaterThan(0);
    expect((await op("why", { id: "P1-001", source: ids.finished })).ancestors.length).toBeGreaterThan(1);
    expect((await op("why", { id: ids.applied })).ancestors.length).toBeGreaterThan(1);
    expect((await op("inbox", { name: "theo", all: true })).messages).toMatchObject([
      { from: "quinn", text: "Which database holds the notes?" },
    ]);
    expect(warnings).toEqual([]);
    expect(await op("resume", { run: ids.finished })).toMatchObject({ gate_decision: { result: "reject" } });
  });

  it("has a plan whose diffs can be approved and undone", async () => {
    const op = opened();
    const group = { group_label: "Notes", node_ids: ["US-001", "US-002"] };
    expect(await op("plan")).toMatchObject({
      nodes: [{ id: "US-001" }, { id: "US-002" }],
      groups: [group],
      relations: [],
    });
    expect((await op("diffs")).diffs.map(({ diff_id }) => diff_id)).toContain(ids.pending);
    await op("approve", { ids: [ids.pending] });
    await op("undo", { ids: [ids.applied] });
    expect(await op("plan")).toMatchObject({
      groups: [],
      relations: [{ from_node_id: "US-002", to_node_id: "US-001" }],
    });
    expect((await op("verify", { all: true })).ok).toBe(true);
  });

  it("has a baseline and a waiver that still name their findings", async () => {
    const { findings } = await opened()("review");
    const of = (name) => findings.find(({ rule }) => rule === name);
    expect(of("guarantee")).toMatchObject({
      fingerprint: ids.waived,
      suppressed: "waived",
      reason: "The lawyer agreed.",
    });
    expect([of("forever").suppressed, of("vague-word").suppressed]).toEqual(["baseline", "baseline"]);
  });

  it("has an interrupted run that goes on with its spend, and a question that can be answered", async () => {
    const op = opened();
    let calls = 0;
    const modelFunction = (request) => {
      calls++;
      return scriptedModel(request);
    };
    const resumed = await op("resume", { run: ids.interrupted, cache: false }, { model: "scripted", modelFunction });
    expect(resumed).toMatchObject({ run_id: ids.interrupted, status: "ok" });
    expect(resumed.usage.calls).toBeGreaterThan(calls);

    expect(await op("answer", { words: ["Q-001", "2"] })).toMatchObject({
      run_id: ids.waiting,
      answered: [{ answer: "Members" }],
      requests: [],
    });
    const asked = [];
    const listening = (request) => {
      asked.push(request);
      return scriptedModel(request);
    };
    await op("resume", { run: ids.waiting }, { model: "scripted", modelFunction: listening });
    expect(JSON.stringify(asked)).toContain("Members");
    expect((await op("verify", { all: true })).ok).toBe(true);
  });
});
