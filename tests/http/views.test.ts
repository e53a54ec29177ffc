import { describe, expect, it } from "vitest";
import { operations } from "../../src/ops/table.js";
import { authorServer, NO_QUESTIONS } from "../author/support.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { latch, modelServer } from "../support/server.js";
import { chartOf, teamServer } from "../support/team.js";
import { api, idOf } from "./api.js";

const FAULTY = CLEAN.replace("AC-002-2", "AC-002-1").replace("save a note,", "save a note quickly,");
const PAIR = { animas: chartOf({ alice: null, bob: "alice" }) };

/** Each answer is checked against its operation's schema. */
async function views(root, flags) {
  const client = await api(root, flags);
  const ask = async (name, input) => {
    const { status, body } = await client.post(`/ops/${name}`, input);
    expect(status, body.detail).toBe(200);
    return operations[name].output.parse(body);
  };
  const until = (run, state) =>
    expect.poll(async () => (await ask("runTimeline", { run })).state, { timeout: 50_000 }).toBe(state);
  return { ...client, ask, until };
}

describe("the current review", () => {
  it("is none at first, then the newest, whatever other runs follow", async () => {
    const { root, ask, run } = await views(project({ [STORIES]: CLEAN }));
    expect(await ask("currentReview")).toEqual({ root, review: null });
    await ask("review");
    expect((await ask("currentReview")).review.gate_decision.result).toBe("pass");
    write(root, { [STORIES]: FAULTY });
    const { run_id } = await ask("review");
    await run();
    const { review } = await ask("currentReview");
    expect(review).toMatchObject({ run_id, gate_decision: { result: "reject" } });
    expect(review.findings[0]).toMatchObject({ rule: "repeated-id", change: "new" });

    const all = await ask("findingList", { limit: 1, offset: 99 });
    expect(all.findings).toMatchObject({ total: review.findings.length, offset: review.findings.length - 1 });
    const { findings, facets } = await ask("findingList", { severity: "P0" });
    expect(findings.items).toMatchObject([{ rule: "repeated-id", reviewers: ["consistency"], can_waive: true }]);
    expect(facets.reviewer).toEqual([{ value: "consistency", count: 1 }]);
    expect(facets.severity).toEqual(all.facets.severity);
    expect((await ask("findingList", { origin: "model" })).findings.total).toBe(0);
    expect((await ask("findingList", { search: "ＱＵＩＣＫＬＹ" })).findings.items).toMatchObject([
      { rule: "vague-word" },
    ]);
  });
});

describe("after a newer run has judged a draft", () => {
  it("a finding's id and the report still lead to the review on show", async () => {
    const model = await authorServer(NO_QUESTIONS);
    const { ask } = await views(project({ [STORIES]: FAULTY }), { env: model.env, model: "m" });
    const { run_id: run } = await ask("review");
    await ask("run", { goal: model.words.goal });
    expect((await ask("findingList")).review.run_id).toBe(run);
    expect((await ask("whyGraph", { id: "p0-001" })).sources).toEqual([run]);
    expect((await ask("reportPage", { run })).markdown).toContain(run);
    expect((await ask("reportPage", { run: "../.." })).markdown).not.toContain(run);
  });
});

describe("a launched job", () => {
  it("is answered while it works, and is one that a stopping server waits for", async () => {
    const held = latch();
    const model = await modelServer(() => held);
    const { ask, tracked } = await views(project({ [STORIES]: CLEAN }), { env: model.env, model: "m" });
    const { run_id: run } = await ask("launch", { command: "review" });
    expect(await ask("overview")).toMatchObject({ running: 1, has_model: true, verdict: null });
    held.open();
    await Promise.all(tracked);
    const timeline = await ask("runTimeline", { run });
    expect(timeline).toMatchObject({
      state: "completed",
      verdict: "pass",
      peak: 5,
      usage: { calls: model.calls.length },
    });
    expect((await ask("teamView")).usage).toEqual(timeline.usage);
  });

  it("that cannot begin is refused, and leaves no run", async () => {
    const { ask, post } = await views();
    expect((await post("/ops/launch", { command: "ask", text: "Hello" })).status).toBe(422);
    expect((await post("/ops/launch", { command: "chat", text: "Hello" })).body.detail).toContain('"to"');
    expect((await ask("runList")).total).toBe(0);
  });

  it("goes on after an answer that came before it had stopped to wait", async () => {
    const held = latch();
    const model = await teamServer(async ({ who, turn, answering, call }) => {
      if (who === "bob") await held;
      const isOwnPart = who === "alice" && !call.text.includes("Answer of bob");
      return isOwnPart && turn === 0 && !answering ? [["ask_person", { question: "Which shop?" }]] : undefined;
    });
    const root = project({ "config.json": { animas: chartOf({ alice: null, bob: null }) } });
    const { ask, until } = await views(root, { env: model.env, model: "m" });
    const { run_id: run } = await ask("launch", { command: "ask", text: "Count the orders" });
    const states = async () => (await ask("teamView")).animas.map(({ state }) => state);
    await expect.poll(states, { timeout: 50_000 }).toEqual(["waiting", "working"]);
    const [{ id }] = (await ask("decisionList")).requests;
    expect(await ask("decide", { id, run, approved: true, comment: "Kyoto" })).toMatchObject({ resumed: true });
    held.open();
    await until(run, "completed");
    expect(model.calls.some(({ text }) => text.includes("Kyoto"))).toBe(true);
  });
});

describe("a client's run", () => {
  it("has its request decided, but is never resumed", async () => {
    const { ask, post, run: start } = await views();
    const path = await start();
    const { requirement_id: id } = (await post(`${path}/requirements`, { description: "Deploy?" })).body;
    const decision = { id, run: idOf(path), approved: false };
    expect((await post("/ops/decide", { ...decision, id: "other" })).status).toBe(404);
    expect(await ask("decide", decision)).toEqual({ resumed: false, warnings: [] });
    expect((await post("/ops/decide", decision)).status).toBe(409);
    expect(await ask("decisionList")).toMatchObject({ requests: [], answered: [], resumed: [] });
    const { items } = await ask("runLog", { run: idOf(path), limit: 2, offset: 1 });
    expect(items.map(({ type }) => type)).toEqual(["requirement.created", "run.started"]);
  });
});

describe("the pulse", () => {
  it("tells who passed what to whom, and nothing of what it said", async () => {
    const { ask, stream } = await views(project({ "config.json": PAIR }));
    await ask("send", { from: "bob", to: "alice", text: "Private" });
    const pulses = (await (await stream("/events/pulse", "0")).take(3)).map(({ event }) => event);
    expect(pulses.flatMap(({ hop }) => hop ?? [])).toEqual([{ from: "bob", to: "alice", kind: "mail" }]);
    expect(pulses.at(-1)).toEqual({ id: expect.any(String), type: "mail.delivered", run_id: null });
    expect(await ask("animaView", { name: "alice" })).toMatchObject({ letters: [{ text: "Private" }], candidates: [] });
  });
});

describe("a report", () => {
  it("comes in parts that lose no line, with a cut table's head again", async () => {
    const rows = Array.from({ length: 2000 }, (_, i) => `| ${i} | ${"x".repeat(80)} |`);
    const report = ["# Long", "| n | text |", "|---|---|", ...rows, "```", "# not a heading", "```"].join("\n");
    const { ask } = await views(project({ ".work/02_long.md": report }));
    const [first, second] = [await ask("reportPage"), await ask("reportPage", { part: 9 })];
    expect([first.parts, second.part]).toEqual([2, 1]);
    expect(first.markdown + second.markdown.replace("| n | text |\n|---|---|\n", "")).toBe(`${report}\n`);
    expect(second.markdown).toMatch(/^\| n \| text \|/);
  });

  it("is the only kind of file that is read", async () => {
    const { post } = await views(project({ ".work/daemon/daemon.json": "{}", "notes.md": "Mine" }));
    for (const name of ["daemon/daemon.json", "../notes.md", "tasks/../../notes.md"])
      expect((await post("/ops/reportPage", { name })).status).toBe(404);
  });
});
