import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bookshop, CLEAN, cliIn, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { latch } from "../support/server.js";
import { CODE, chartOf, delegating, QUOTE, SIX, teamServer } from "../support/team.js";
import { BIN, hostOf, INITIALIZE, overStdio } from "./support.js";

const TEAM = { ...CODE, "config.json": { animas: chartOf(SIX) } };

test("review gives the verdict first, then the findings with their fixes, and passes once they are mended", async () => {
  const root = bookshop();
  const host = hostOf(root);
  const { call } = await host.connect();
  const news = [];
  const brief = await call("review", {}, { onprogress: ({ message }) => news.push(message) });
  const whole = await host.person("review", { files: [] });
  expect(Object.keys(brief).slice(0, 3)).toEqual(["verdict", "gate_decision", "findings"]);
  expect(brief).toMatchObject({ verdict: "reject", gate_decision: whole.gate_decision, rules_only: true });
  expect(brief.findings).toMatchObject(whole.findings.map(({ id, fix }) => ({ id, fix })));
  expect(news).toContainEqual(expect.stringMatching(/: done$/));
  write(root, { [STORIES]: CLEAN });
  expect(await call("review", { files: [STORIES] })).toMatchObject({ verdict: "pass", findings: [] });
});

test("a review with nothing to review is blocked, and says why", async () => {
  const { call } = await hostOf(project()).connect();
  const { verdict, blockers } = await call("review");
  expect([verdict, blockers.join()]).toEqual(["blocked", expect.stringContaining("No requirements were found")]);
});

test("a long result keeps the heaviest findings and every kind of fact, and counts the rest", async () => {
  const stories = Array.from(
    { length: 80 },
    (_, i) => `### US-${i || 79}: Thing ${i}\n\nAs a clerk, I want item${i} quickly.\n`,
  );
  const dependencies = Object.fromEntries(Array.from({ length: 400 }, (_, i) => [`package-${i}`, "1.0.0"]));
  const root = bookshop({
    [STORIES]: `## User Stories\n\n${stories.join("\n")}`,
    "extra/package.json": { dependencies },
  });
  const { call } = await hostOf(root).connect();
  const [review, map] = [await call("review"), await call("explore")];
  const { p0_count, p1_count, p2_count } = review.gate_decision;
  expect(review.findings_omitted).toBeGreaterThan(0);
  expect(review.findings.length + review.findings_omitted).toBe(p0_count + p1_count + p2_count);
  const severities = review.findings.map(({ severity }) => severity);
  expect(severities).toEqual(severities.toSorted());
  expect(severities[0]).not.toBe("P2");
  expect(map.facts_omitted).toBeGreaterThan(0);
  expect(map.facts.filter(({ kind }) => kind === "endpoint")).toHaveLength(map.kinds.endpoint);
  for (const result of [review, map]) expect(JSON.stringify(result).length).toBeLessThan(20_000);
  const { facts } = await call("explore", { kinds: ["endpoint"] });
  expect(facts).toHaveLength(map.kinds.endpoint);
});

test("review reads only what an anima's tools could read", async () => {
  const outside = project({ "spec.md": CLEAN });
  const root = project({
    "specs [v2]/notes.md": CLEAN,
    "specs [v2]/private.md": "# Private\n",
    ".gitignore": "private.md\n",
    ".env": "KEY=1",
    ".work/daemon.md": CLEAN,
    "src/a.js": "",
  });
  symlinkSync(join(outside, "spec.md"), join(root, "link.md"));
  symlinkSync(outside, join(root, "linked"));
  const { call, refused } = await hostOf(root).connect();
  for (const [file, cause] of [
    [join(outside, "spec.md"), "outside the project"],
    ["src/../../spec.md", "outside the project"],
    ["link.md", "leads outside"],
    ["linked", "leads outside"],
    ["linked/spec.md", "leads outside"],
    [".env", "secrets"],
    ["specs [v2]/private.md", ".gitignore"],
    [".work/daemon.md", "not among"],
    ["missing.md", "not among"],
    ["src", "no requirements file"],
  ])
    expect((await refused("review", { files: [file] })).error, file).toContain(cause);
  expect(existsSync(join(root, ".work/runs"))).toBe(false);
  for (const file of [join(root, "specs [v2]/notes.md"), ".\\specs [v2]\\notes.md", "specs [v2]/", "."])
    expect((await call("review", { files: [file] })).verdict, file).toBe("pass");
});

test("the reports are resources, and nothing else in the work folder is", async () => {
  const root = bookshop({ ".work/daemon.json": { token: "secret" }, ".work/team/notes.md": "Ours" });
  const { call, client } = await hostOf(root).connect();
  expect((await client.listResources()).resources).toEqual([]);
  const { reports } = await call("review");
  expect(reports).toEqual(["animaworks://reports/07_review_unified.md"]);
  const { resources } = await client.listResources();
  expect(resources.map(({ name }) => name)).toContain("06_reviewer/quality.md");
  expect(resources.map(({ uri }) => uri)).toContain(reports[0]);
  for (const { uri, name } of resources) {
    const text = readFileSync(join(root, ".work", name), "utf8");
    expect((await client.readResource({ uri })).contents).toEqual([{ uri, mimeType: "text/markdown", text }]);
  }
  for (const name of ["daemon.json", "team/notes.md", "tasks/../team/notes.md", `../${STORIES}`])
    await expect(client.readResource({ uri: `animaworks://reports/${name}` })).rejects.toMatchObject({ code: -32002 });
});

test("the tools that say they only read change no file", async () => {
  const root = bookshop();
  const host = hostOf(root);
  const { diffs } = await host.person("run");
  const { call, client } = await host.connect();
  const { event_id } = await call("start_run", { goal: "Look" });
  const files = () =>
    readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [parentPath, name, readFileSync(join(parentPath, name), "utf8")]);
  const before = files();
  const results = {};
  for (const { name, annotations } of (await client.listTools()).tools)
    if (annotations.readOnlyHint) results[name] = await call(name, name === "get_lineage" ? { event_id } : {});
  expect(files()).toEqual(before);
  expect(Object.keys(results).sort()).toEqual(["diffs", "get_lineage", "get_run_status", "org"]);
  expect(diffs.length).toBeGreaterThan(0);
  expect(results.diffs.diffs).toMatchObject(
    diffs.map(({ diff_id, change }) => ({ diff_id, change, status: "pending" })),
  );
  const { animas } = await host.person("org");
  expect(results.org.animas).toMatchObject(animas.map(({ name, supervisor, roles }) => ({ name, supervisor, roles })));
});

test("ask gives the team's answer and its report", async () => {
  const server = await teamServer(delegating(SIX));
  const { call, refused, client } = await hostOf(project(TEAM), { env: server.env, model: "m" }).connect();
  const result = await call("ask", { text: "Why is checkout slow?", to: "dave" });
  expect(result).toMatchObject({ status: "ok", answer: "One query per item.", evidence: [QUOTE], rules_only: false });
  expect((await client.readResource({ uri: result.reports[0] })).contents[0].text).toContain("One query per item.");
  expect((await refused("ask", { text: "Hello", to: "davy" })).error).toContain('"dave"');
});

test("an agent can neither raise the budget nor name a model", async () => {
  const server = await teamServer(delegating(SIX));
  const root = project({ ...TEAM, "config.json": { animas: chartOf(SIX), budget: { tokens: 1 } } });
  const { call, refused } = await hostOf(root, { env: server.env, model: "m" }).connect();
  for (const extra of [{ budget: { tokens: 1e6 } }, { model: "dear" }, { cache: false }]) {
    for (const tool of ["ask", "review", "explore"])
      expect((await refused(tool, extra)).error).toContain(`no argument "${Object.keys(extra)}"`);
  }
  expect((await call("ask", { text: "Why?" })).status).toBe("blocked");
  expect(server.calls).toEqual([]);
});

/** A team whose model does not answer until `release` is opened. */
async function heldTeam() {
  const [asked, release] = [latch(), latch()];
  const server = await teamServer(async () => {
    asked.open();
    await release;
  });
  return { asked, release, env: server.env, root: project(TEAM) };
}

test.each([
  ["the client cancels", "interrupted", ({ cancel }) => cancel.abort()],
  ["the host stops", "interrupted", ({ stop }) => stop.abort()],
  [
    "the same client calls an emergency stop",
    "aborted",
    ({ call }) => call("emergency_stop", { reason: "x", scope: "system" }),
  ],
])("when %s, a job in flight is %s", async (_when, state, act) => {
  const { asked, env, root } = await heldTeam();
  const [cancel, stop] = [new AbortController(), new AbortController()];
  const host = hostOf(root, { env, model: "m", signal: stop.signal });
  const { call, refused } = await host.connect();
  const answer = refused("ask", { text: "Why?" }, { signal: cancel.signal }).catch(() => {});
  await asked;
  await act({ cancel, stop, call });
  await Promise.all([answer, host.settled()]);
  expect((await host.person("status")).state).toBe(state);
});

test("when stdin closes, the built CLI answers what it was sent, ends, and leaves its job resumable", async () => {
  const { asked, release, env, root } = await heldTeam();
  const child = spawn(process.execPath, [BIN, "mcp", "--model", "m"], { cwd: root, env: { ...env, HOME: project() } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const stdout = child.stdout.toArray();
  const tool = (id, name, args) =>
    JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } });
  child.stdin.write(`${JSON.stringify(INITIALIZE)}\nnot JSON\n${tool(1, "ask", { text: "Why?" })}\n`);
  await asked;
  child.stdin.end(`${tool(2, "start_run", { goal: "Last" })}\n${tool(3, "create_task", { title: "Words" })}\n`);
  expect(await once(child, "exit")).toEqual([0, null]);
  const lines = Buffer.concat(await stdout)
    .toString()
    .trimEnd()
    .split("\n");
  const [, job, , task] = lines.map((line) => JSON.parse(line)).sort((a, b) => a.id - b.id);
  expect(JSON.parse(job.result.content[0].text).code).toBe("interrupted");
  expect(JSON.parse(task.result.content[0].text).status).toBe("created");

  release.open();
  const { person } = hostOf(root, { env });
  const { run_id: run } = (await person("runs")).runs.find(({ state }) => state === "interrupted");
  expect((await person("resume", { run })).answer).toBe("Answer of alice.");
});

test("the built CLI takes the global flags, and refuses a folder that is not there", async () => {
  const root = project({
    [STORIES]: CLEAN.replace("AC-002-2", "AC-002-1"),
    "team.json": { animas: chartOf(SIX), colour: "red" },
  });
  const flags = ["-C", root, "--config", "team.json", "--work", "out", "--locale", "ja"];
  const { call, client, errors } = await overStdio(["mcp", ...flags]);
  expect((await call("org")).animas.map(({ name }) => name).sort()).toEqual(Object.keys(SIX));
  const { findings, reports, warnings } = await call("review");
  expect(findings[0].fix).toMatch(/\p{Script=Hiragana}/u);
  expect(warnings.join()).toContain("colour");
  const [{ text }] = (await client.readResource({ uri: reports[0] })).contents;
  expect(text).toBe(readFileSync(join(root, "out/07_review_unified.md"), "utf8"));
  expect(errors).toEqual([]);
  expect(await cliIn(root)("mcp", "-C", "nowhere")).toMatchObject({ code: 2, stdout: "" });
});
