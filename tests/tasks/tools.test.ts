import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { bookshop, CLEAN, cliIn, STORIES } from "../support/cli.js";
import { call } from "../support/operations.js";
import { project, write } from "../support/project.js";
import { latch, nothingFound } from "../support/server.js";
import { CODE, chartOf, SIX, teamServer, toldTo } from "../support/team.js";

/** What these tool calls give an anima in that project. */
async function resultsOf(root, calls) {
  const server = await teamServer(({ turn }) => (turn === 0 ? calls : undefined));
  await call(
    root,
    "ask",
    { text: "Look." },
    { model: "scripted", env: server.env, config: { animas: chartOf({ solo: null }) } },
  );
  return toldTo(server, "solo");
}

describe("reading tools", () => {
  it("are run eight in a turn, however many calls that act come before them", async () => {
    const notes = Array.from({ length: 8 }, (_, i) => ["write_note", { text: `Note ${i}` }]);
    const results = await resultsOf(project(CODE), [...notes, ...Array(9).fill(["list_files", {}])]);
    expect(results.slice(8).map((result) => result.includes("src/checkout.js"))).toEqual([
      ...Array(8).fill(true),
      false,
    ]);
  });

  it("read git's log and diffs, but not a file of secrets, and take no option or blob for a commit", async () => {
    const root = project({ ...CODE, ".env": "COLOUR=teal\n" });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
        cwd: root,
        encoding: "utf8",
        stdio: "pipe",
      });
    git("init");
    git("add", "-f", ".");
    git("commit", "-m", "Start");
    write(root, { "src/checkout.js": "export const batch = true;\n", ".env": "COLOUR=mauve\n" });
    git("commit", "-am", "Batch the queries");
    const blobs = ["HEAD~1", "HEAD"].map((commit) => git("rev-parse", `${commit}:.env`).trim());
    const results = await resultsOf(root, [
      ["git_log", { path: "src" }],
      ["git_diff", { from: "HEAD~1" }],
      ["git_diff", { from: "HEAD~1", path: ".env" }],
      ["git_diff", { from: "--output=out" }],
      ["git_diff", { from: blobs[0], to: blobs[1] }],
    ]);
    expect(results[0]).toMatch(/Batch the queries\n.*Start/);
    expect(results[1]).toMatch(/not shown: \.env.*\+export const batch/s);
    expect(results.slice(2).every((result) => result.includes("Error"))).toBe(true);
    expect(results.join()).not.toMatch(/teal|mauve/);
  });

  it("say so where there is no git or no report", async () => {
    const results = await resultsOf(project(CODE), [
      ["git_log", {}],
      ["read_report", { name: "review" }],
    ]);
    expect(results).toEqual([
      expect.stringContaining("not a git repository"),
      expect.stringContaining("no such report"),
    ]);
  });

  it("read the latest reports and the plan", async () => {
    const root = bookshop();
    await call(root, "run");
    const results = await resultsOf(root, [
      ["read_report", { name: "review" }],
      ["read_plan", {}],
    ]);
    expect(results).toEqual([
      expect.stringContaining("AC-006-2"),
      expect.stringMatching(/US-007 {2}Review a book.*Split US-003/s),
    ]);
  });
});

describe("an MCP server's tools", () => {
  function tickets(grant) {
    const notes = join(project(), "notes");
    const server = {
      command: process.execPath,
      args: [join(import.meta.dirname, "../support/mcp-server.mjs"), notes],
      ...grant,
    };
    const noted = () =>
      existsSync(notes)
        ? readFileSync(notes, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [];
    return { mcp_servers: { tickets: server }, noted };
  }
  // A killed process stays listed, as a zombie, until its parent or init collects it.
  function isRunning(pid) {
    try {
      process.kill(pid, 0);
      return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch {
      return false;
    }
  }

  it("run at once if read-only, and otherwise only with a person's approval of each call", async () => {
    const { mcp_servers, noted } = tickets({ animas: ["dave"] });
    const turns = [[["get_ticket", { id: 7 }]], [["close_ticket", { id: 7 }]], [["close_ticket", { id: 8 }]]];
    const server = await teamServer(({ turn }) => turns[turn]);
    const root = project({ "mine.json": { mcp_servers, animas: chartOf(SIX) } });
    const op = (name, input = {}) =>
      call(root, name, input, { model: "scripted", env: server.env, config: "mine.json" });
    const decide = async (verb, work, description) => {
      await expect(work).rejects.toMatchObject({ exitCode: 4, message: expect.stringContaining(description) });
      await op(verb, { ids: [(await op("status")).pending_requirements[0].id] });
    };
    await decide("approve", op("ask", { text: "Tidy up.", to: "dave" }), 'May dave call close_ticket with {"id":7}?');
    expect(noted().filter((it) => it.closed)).toEqual([]);
    await decide("reject", op("resume"), '{"id":8}');
    await op("resume");
    expect(toldTo(server, "dave")).toEqual(
      ["Ticket 7 is open.", "Closed.", "a person refused"].map((text) => expect.stringContaining(text)),
    );
    expect(noted().filter((it) => it.closed)).toEqual([{ closed: 7 }]);
    expect(noted()[0].key).toBeNull();
    await op("ask", { text: "Tidy up.", to: "eve" });
    expect(toldTo(server, "eve")[0]).toContain('there is no tool "get_ticket"');
  });

  it("go to a role in the main job, but never from a project's own config", async () => {
    const { mcp_servers, noted } = tickets({ roles: ["reviewer:quality"] });
    const server = await teamServer(({ turn, answering, call }) =>
      answering ? nothingFound(call) : turn === 0 ? [["get_ticket", { id: 1 }]] : undefined,
    );
    const root = project({ [STORIES]: CLEAN, "config.json": { mcp_servers } });
    const env = { ...server.env, HOME: project() };
    await call(root, "trust", {}, { env });
    const ignored = await call(root, "review", {}, { model: "scripted", env });
    expect([ignored.warnings, noted()]).toEqual([[expect.stringContaining('"mcp_servers" is ignored')], []]);
    await call(root, "review", {}, { model: "scripted", env, config: "config.json" });
    expect(toldTo(server, "Wording and size")).toEqual([expect.stringContaining("Ticket 1 is open.")]);
  });

  it("are missed with a warning if the server does not start", async () => {
    const server = await teamServer(() => undefined);
    const config = {
      mcp_servers: { gone: { command: "no-such-program", animas: "solo" } },
      animas: chartOf({ solo: null }),
    };
    const result = await call(project(), "ask", { text: "Hi." }, { model: "scripted", env: server.env, config });
    expect(result).toMatchObject({ status: "ok", warnings: [expect.stringContaining('"gone" did not start')] });
  });

  it("end with their whole process group when the run is aborted", async () => {
    const { mcp_servers, noted } = tickets({ animas: ["alice"] });
    const asked = latch();
    const server = await teamServer(() => new Promise(() => asked.open()));
    const cli = cliIn(project({ "mine.json": { mcp_servers, animas: chartOf(SIX) } }), server.env);
    const { done } = cli.start("ask", "Wait.", "--model", "scripted", "--config", "mine.json");
    await asked;
    expect(noted()[0].pids.map(isRunning)).toEqual([true, true]);
    await cli("abort");
    expect((await done).code).toBe(130);
    await vi.waitFor(() => expect(noted()[0].pids.map(isRunning)).toEqual([false, false]), 10_000);
  });
});
