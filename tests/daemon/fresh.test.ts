import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { operations } from "../../src/ops/table.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { latch, modelServer } from "../support/server.js";
import { CODE, chartOf, delegating, edges, SIX, teamServer } from "../support/team.js";
import { daemonsIn, eventually } from "./support.js";

const REVIEW = ".work/07_review_unified.md";

describe("fresh reports", () => {
  it("follow saves, also in a folder that is new, keep only a few refreshes, and leave the latest run alone", async () => {
    const root = project({ "team.json": {} });
    const daemon = await daemonsIn(root)();
    expect(daemon.first.gate_decision.result).toBe("blocked");
    const { run_id } = await daemon.op("explore");
    for (const word of ["quickly", "various", "intuitive", "periodically", "adequate"]) {
      write(root, { [STORIES]: CLEAN.replace("shows the note", `shows ${word} notes`) });
      await eventually(() => expect(daemon.read(REVIEW)).toContain(`"${word}"`));
    }
    await daemon.idle();
    expect(readdirSync(join(root, ".work/runs"))).toHaveLength(4);
    expect(await daemon.op("status")).toMatchObject({ run_id, refreshed: { verdict: "pass" } });
    expect((await daemon.op("status", { run: run_id })).refreshed).toBeUndefined();
  });

  it("follow a waiver", async () => {
    const root = project({ "team.json": {}, [STORIES]: CLEAN.replace("US-002:", "US-001:") });
    const daemon = await daemonsIn(root)();
    const [{ fingerprint }] = (await daemon.op("review", { files: [] })).findings;
    expect(daemon.read(REVIEW)).toContain("REJECT");
    await daemon.op("waive", { fingerprint, reason: "Known" });
    await eventually(() => expect(daemon.read(REVIEW)).toContain("**Decision**: PASS"));
  });

  it("keep a model's finding while its quote stands, and never pass by leaving it out", async () => {
    const quote = "Given a saved note";
    const finding = {
      severity: "P0",
      category: "missing",
      description: "A deleted note cannot be restored.",
      evidence: [{ path: STORIES, line: 20, quote }],
    };
    let isFaulty = true;
    const server = await modelServer(({ speciality }) =>
      speciality === "Gaps" && isFaulty ? { findings: [finding] } : undefined,
    );
    const root = project({ "team.json": {}, [STORIES]: CLEAN, "other.md": CLEAN });
    const daemon = await daemonsIn(root, { env: server.env, model: "scripted" })();
    expect([daemon.first.gate_decision.result, server.calls.length]).toEqual(["pass", 0]);
    await daemon.op("review");
    isFaulty = false;
    await daemon.op("review", { files: ["other.md"] });
    const made = server.calls.length;

    write(root, { [STORIES]: `\n\n${CLEAN}` });
    expect(await daemon.op("reload")).toMatchObject({
      gate_decision: { result: "reject" },
      findings: [{ origin: "model", evidence: [{ line: 22 }] }],
    });
    write(root, { [STORIES]: CLEAN.replace(quote, "Given a note in the bin") });
    expect(await daemon.op("reload")).toMatchObject({
      gate_decision: { result: "blocked", p0_count: 0 },
      findings: [{ stale: true }],
    });
    expect(daemon.read(REVIEW)).toMatch(/## Stale Findings.*cannot be restored/s);
    expect(server.calls).toHaveLength(made);

    await daemon.op("review");
    expect(await daemon.op("reload")).toMatchObject({ gate_decision: { result: "pass" }, findings: [] });
  });

  it("get a model's review after a save only where the config asks for it", async () => {
    const server = await modelServer();
    const root = project({ "team.json": { on_save: "model" }, [STORIES]: CLEAN });
    await daemonsIn(root, { env: server.env, model: "scripted" })();
    expect(server.calls).toEqual([]);
    write(root, { [STORIES]: CLEAN.replace("10 words", "12 words") });
    await eventually(() => expect(server.calls.filter((call) => call.text.includes("12 words"))).toHaveLength(5));
  });
});

describe("reorganising", () => {
  const teamJson = (supervisors) => ({ "team.json": { animas: chartOf(supervisors) } });
  const told = async (daemon, name) =>
    (await daemon.op("inbox", { name })).messages.map(({ from, text }) => `${from}: ${text}`);

  it("lets work in flight finish under the old chart, logs the change, and tells those it touches at no cost", async () => {
    const [asked, saved] = [latch(), latch()];
    const server = await teamServer(async (step) => {
      asked.open();
      await saved;
      return delegating(SIX)(step);
    });
    const root = project({ ...CODE, ...teamJson(SIX) });
    const daemon = await daemonsIn(root, { env: server.env, model: "scripted" })();
    const inFlight = daemon.op("ask", { text: "Why?" });
    await asked;
    write(root, teamJson({ ...SIX, dave: "carol" }));
    await eventually(async () =>
      expect(await told(daemon, "dave")).toEqual([expect.stringContaining("Your supervisor is now carol.")]),
    );
    expect([await told(daemon, "bob"), await told(daemon, "carol"), await told(daemon, "alice")]).toEqual([
      [expect.stringContaining("dave no longer reports to you.")],
      [expect.stringContaining("dave now reports to you.")],
      [],
    ]);
    saved.open();
    expect(edges(await inFlight)).toContain("bob>dave");
    await daemon.idle();
    expect(server.calls).toHaveLength(15);
    expect(
      (await daemon.op("log", { source: "team" })).events.filter((event) => event.type === "chart.changed"),
    ).toHaveLength(2);
  });

  it("gives a removed anima's mail and open task to its supervisor, even if it went while the daemon was down", async () => {
    const server = await teamServer(({ who, turn }) =>
      who === "dave" && turn === 0 ? [["ask_person", { question: "Which?" }]] : undefined,
    );
    const root = project({ ...CODE, ...teamJson(SIX) });
    const start = daemonsIn(root, { env: server.env });
    const before = await start();
    const withModel = (daemon, name, input) =>
      operations[name].call({ ...daemon.context(), settings: undefined, model: "scripted" }, input);
    await before.op("send", { from: "eve", to: "dave", text: "The build is red." });
    await expect(withModel(before, "ask", { text: "Mend it.", to: "dave" })).rejects.toMatchObject({ exitCode: 4 });
    await before.close();
    const { dave: _gone, ...rest } = SIX;
    write(root, teamJson(rest));
    const daemon = await start();
    expect(await told(daemon, "bob")).toEqual([
      expect.stringMatching(/dave has left.*open tasks of dave are now yours: "Mend it\."/),
      "eve: (For dave, who has left the team.)\nThe build is red.",
    ]);
    expect((await withModel(daemon, "resume", {})).answer).toBe("Answer of bob.");
  });

  it("dismisses nobody while config.json is deleted, until a reload accepts that", async () => {
    const root = project({ "config.json": { animas: chartOf(SIX) } });
    const daemon = await daemonsIn(root, { config: null })();
    rmSync(join(root, "config.json"));
    await eventually(() => expect(daemon.error).toContain("config.json is gone"));
    expect((await daemon.op("org")).animas).toHaveLength(6);
    await daemon.op("reload");
    expect([daemon.error, (await daemon.op("org")).animas[0].name]).toEqual([null, "lead"]);
  });

  it("spends no heartbeat on a notice", async () => {
    const server = await teamServer(() => undefined);
    const root = project(teamJson(SIX));
    const daemon = await daemonsIn(root, { env: server.env, model: "scripted" })();
    write(root, teamJson({ ...SIX, dave: "carol" }));
    await daemon.op("reload");
    expect(await told(daemon, "dave")).toHaveLength(1);
    expect([(await daemon.op("heartbeat", { name: "dave" })).woke, server.calls]).toEqual([false, []]);
  });

  it.each([
    ['{"animas": {', "broken JSON"],
    [{ animas: chartOf({ a: "b", b: "a" }) }, "cycle"],
    [{ animas: { a: { cron: [{ schedule: "soon", task: "x" }] } } }, "five fields"],
  ])("keeps the last good chart through the broken edit %j", async (config, cause) => {
    const root = project(teamJson(SIX));
    const daemon = await daemonsIn(root)();
    write(root, { "team.json": config });
    await eventually(() => expect(daemon.error).toContain(cause));
    expect((await daemon.op("org")).animas).toHaveLength(6);
    write(root, teamJson({ solo: null }));
    await eventually(() => expect(daemon.error).toBeNull());
    expect((await daemon.op("org")).animas).toHaveLength(1);
  });
});
