import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CHARTS } from "../support/charts.js";
import { bookshop, CLEAN, cliIn, STORIES } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";
import { latch, modelServer, send } from "../support/server.js";

describe("the built CLI", () => {
  it("draws the progress tree on stderr, sums up on stdout, and exits 1 on a reject", async () => {
    const { code, stdout, stderr } = await cliIn(project())("run", "-C", bookshop());
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /└── review-lead {2}merged 5 reviews\n {4}├── completeness {2}✓ reviewer:completeness \(1 finding\)/,
    );
    expect(stdout).toMatch(/^REJECT → back to Phase 2.*07_review_unified\.md.*rules only.*--model/s);
    expect(stdout + stderr).not.toContain("\x1b");
  });

  it("prints one JSON document, keeps its work where it is told, and exits 0 on a pass", async () => {
    const cli = cliIn(project({ "spec.md": CLEAN }));
    const { code, json } = await cli("--json", "review", "spec.md", "--work", "out");
    expect([code, json.gate_decision.result, json.artifacts[0].path]).toEqual([0, "pass", "out/07_review_unified.md"]);
    expect(readdirSync(cli.root)).toEqual(["out", "spec.md"]);
    expect((await cli.json("runs", "--work", "out")).runs).toMatchObject([{ run_id: json.run_id, state: "completed" }]);
  });

  it.each([
    [["frobnicate"], {}, "usage"],
    [["review", "missing.md"], {}, "not_found"],
    [["run"], { "config.json": '{"animas": {' }, "broken_json"],
    [["org"], { "config.json": { animas: { a: { supervisor: "b" }, b: { supervisor: "a" } } } }, "supervisor_cycle"],
    [["run", "--model", "some-model"], {}, "no_endpoint"],
  ])("answers %j with exit 2 and a cause, and starts no run", async (args, files, code) => {
    const cli = cliIn(project(files));
    const result = await cli(...args, "--json");
    expect([result.code, result.json.error.code]).toEqual([2, code]);
    expect(result.stderr).toBe(`error: ${result.json.error.message}\n`);
    expect(existsSync(join(cli.root, ".work"))).toBe(false);
  });

  it("draws the chart and its routes", async () => {
    const cli = commandsIn(project({ "config.json": { locale: "ja", animas: CHARTS.layered } }));
    expect((await cli("org")).stdout).toMatch(
      /^alice（CEO・全体統括）.*\n├── bob（開発部長）\n│ {3}├── dave（バックエンド）/,
    );
    expect(await cli.json("org", "route", "dave", "frank")).toEqual({
      route: ["dave", "bob", "alice", "carol", "frank"],
    });
  });

  it("init writes a config and the roles, and never overwrites", async () => {
    const cli = cliIn(project({ "prompts/common.en.md": "Mine." }));
    expect((await cli.json("init", "--roles")).kept).toEqual(["prompts/common.en.md"]);
    expect((await cli.json("org")).animas).toHaveLength(16);
    cli.write({ "config.json": "{}" });
    expect(await cli.json("init")).toEqual({ written: [], kept: ["config.json"] });
    expect([cli.read("config.json"), cli.read("prompts/common.en.md")]).toEqual(["{}", "Mine."]);
  });

  it("keeps a document's escape codes from the terminal", async () => {
    const cli = commandsIn(
      project({ "e.json": { agent_id: "reviewer:x", findings: { p0_issues: ["\x1b[2Jwipe\n::error::forged"] } } }),
    );
    const { stdout } = await cli("aggregate", "e.json");
    expect(stdout).toContain("[2Jwipe ::error::forged");
    expect(stdout).not.toContain("\x1b");
  });

  it("ends quietly with its own exit code when the pipe is closed", async () => {
    const { child, done } = cliIn(project({ [STORIES]: CLEAN.replace("AC-002-2", "AC-002-1") })).start("review");
    child.stdout.destroy();
    expect(await done).toMatchObject({ code: 1, stderr: expect.not.stringContaining("EPIPE") });
  });
});

describe("the built CLI with a model", () => {
  const roles = ["completeness", "consistency", "quality", "testability", "nfr"];
  const chart = (nfrSupervisor) => ({
    ann: { speciality: "Lead A", role: "aggregator" },
    ben: { speciality: "Lead B", role: "organizer" },
    ...Object.fromEntries(
      roles.map((role) => [
        role,
        { speciality: role, role: `reviewer:${role}`, supervisor: role === "nfr" ? nfrSupervisor : "ann" },
      ]),
    ),
  });

  it("overlaps its calls up to `concurrency` and no further, each with that anima's position block", async () => {
    const full = latch();
    const server = await modelServer(async () => {
      // Held for a moment once three are in, so that a fourth would be seen.
      if (server.load.now === 3) setTimeout(full.open, 150);
      await full;
    });
    const cli = cliIn(
      project({ [STORIES]: CLEAN, "config.json": { concurrency: 3, animas: chart("ann") } }),
      server.env,
    );
    expect((await cli("review", "--model", "scripted")).code).toBe(0);
    expect(server.load.peak).toBe(3);
    expect(server.calls.map((call) => call.speciality).sort()).toEqual(roles.toSorted());
    const { system, body, headers } = server.calls.find((call) => call.speciality === "nfr");
    expect(`${system}\n`).toBe((await commandsIn(cli.root)("org", "prompt", "nfr")).stdout);
    expect([body.response_format.type, headers.authorization]).toEqual([
      "json_schema",
      `Bearer ${server.env.OPENAI_API_KEY}`,
    ]);
  });

  it("changes the prompts, and who merges, when a supervisor is edited", async () => {
    const server = await modelServer();
    const cli = commandsIn(project({ [STORIES]: CLEAN }), server.env);
    const review = async (supervisor) => {
      cli.write({ "config.json": { animas: chart(supervisor) } });
      await cli("review", "--model", "scripted");
      const merges = (await cli.json("log")).events.filter((event) => event.type === "reduce.merged");
      return {
        prompt: server.calls.findLast((call) => call.speciality === "nfr").system,
        mergers: merges.filter((event) => event.payload.from.includes("nfr")).map((event) => event.actor),
      };
    };
    expect(await review("ann")).toEqual({
      prompt: expect.stringMatching(/Supervisor: ann \(Lead A\).*Peers: completeness/s),
      mergers: ["ann"],
    });
    expect(await review("ben")).toEqual({
      prompt: expect.stringMatching(/Supervisor: ben \(Lead B\).*Peers: \(none\)/s),
      mergers: ["ben"],
    });
    expect(cli.read(".work/07_review_unified.md")).toContain("| reviewer:nfr | nfr | ben |");
  });

  it("exits 3, never a pass, when one reviewer fails", async () => {
    const server = await modelServer((call, response) =>
      call.speciality === "quality" ? send(response, 400, { error: { message: "Out of ink" } }) : undefined,
    );
    const cli = cliIn(project({ [STORIES]: CLEAN, "config.json": { animas: chart("ann") } }), server.env);
    const { code, stdout } = await cli("review", "--model", "scripted");
    expect(code).toBe(3);
    expect(stdout).toMatch(/^BLOCKED.*\n {2}reviewer:quality did not finish: HTTP 400: Out of ink/);
    expect(cli.read(".work/07_review_unified.md")).not.toContain("PASS");
  });
});

describe("the package", () => {
  it("exports a small library that plain Node can import by name", () => {
    const script = 'console.log(Object.keys(await import("animaworks")).join(" "))';
    expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" })).toBe(
      "aggregate ask buildOrg runSwarm transformOrganizerReportToDiffs validateDiff verifyLog\n",
    );
  });

  it("has an import check that catches an upward import and an impure one", () => {
    const source = project({
      "org/a.ts": 'import { x } from "../cli/b.js";\nimport fs from "node:fs";',
      "cli/b.ts": 'import("../org/a.js");',
    });
    const { status, stderr } = spawnSync(process.execPath, ["scripts/check-imports.mjs", source], { encoding: "utf8" });
    expect(status).toBe(1);
    expect(stderr.trim().split("\n")).toEqual([
      expect.stringContaining("org/ imports upward from cli/"),
      expect.stringContaining("org/ is pure"),
    ]);
  });
});
