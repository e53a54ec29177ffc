import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newId } from "../../src/log/ids.js";
import { askApproval } from "../../src/run/approval.js";
import { Run } from "../../src/run/run.js";
import { watchSilence } from "../../src/run/silence.js";
import { cliIn } from "../support/cli.js";
import { project } from "../support/project.js";
import { latch, modelServer } from "../support/server.js";
import { MODEL, notesApp, ofType, opsIn, reportsIn, workFiles } from "./support.js";

const cause = { actor: "ann", parents: [] };
const never = () => new Promise(() => {});

/** Starts or resumes a run whose whole job is `work`. */
function drive(ops, work, { id = newId(), signal = undefined } = {}) {
  const run = new Run(ops.work, id, () => {});
  const opening = () => ({ type: run.state.started ? "resume" : "start", goal: "Ship it", details: {}, actor: "user" });
  return run.drive(opening, { silenceSeconds: 60, signal }, () => work(run));
}

describe("silence", () => {
  function fakeClock() {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
  }

  test("is told at the first check that ends a whole limit without activity", () => {
    fakeClock();
    const told = vi.fn();
    let activity = "start";
    onTestFinished(watchSilence(60, { activity: () => activity, excused: () => false }, told));
    vi.advanceTimersByTime(29_000);
    activity = "at 29 s";
    vi.advanceTimersByTime(60_000);
    expect(told).not.toHaveBeenCalled();
    vi.advanceTimersByTime(1000);
    expect(told).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ last_activity: "at 29 s" }));
  });

  test("is logged, stops the work, and leaves the run to be resumed", async () => {
    fakeClock();
    const ops = opsIn(project());
    const stuck = drive(ops, () => {
      vi.advanceTimersByTime(90_000);
      return never();
    });
    await expect(stuck).rejects.toMatchObject({ code: "silence", exitCode: 3 });
    expect(ofType(ops.events(), "system.silence_detected")).toMatchObject([{ payload: { threshold_seconds: 60 } }]);
    expect((await ops("status")).state).toBe("blocked");
    expect(await drive(ops, async () => "done", { id: ops.work.findRun() })).toBe("done");
  });

  test("is not a model call within its time limit", async () => {
    fakeClock();
    const ops = opsIn(notesApp());
    const modelFunction = async () => {
      vi.advanceTimersByTime(600_000);
      return { text: '{"findings":[],"open_questions":[]}' };
    };
    const result = await ops("review", { files: [] }, { model: MODEL, modelFunction });
    expect([result.usage.calls, ops.count("system.silence_detected")]).toEqual([5, 0]);
  });
});

describe("abort", () => {
  test("from another process hangs up on the calls in flight, and ends the run for good", async () => {
    const [asked, hungUp] = [latch(), latch()];
    const server = await modelServer((_call, response) => {
      response.on("close", () => server.load.now === 0 && hungUp.open());
      if (server.calls.length === 5) asked.open();
      return never();
    });
    const ops = opsIn(notesApp(), server.env);
    const { done } = cliIn(ops.root, server.env).start("review", "--model", MODEL);
    await asked;
    expect(await ops("abort", { reason: "wrong branch" })).toEqual({ aborted: ops.work.runIds() });
    await hungUp;
    expect(await done).toMatchObject({ code: 130, stderr: expect.stringContaining("was aborted: wrong branch") });

    const status = await ops("status");
    expect([status.state, status.tasks.failed.length, server.calls.length]).toEqual(["aborted", 5, 5]);
    expect(ops.events().at(-1)).toMatchObject({ type: "system.emergency_stop", payload: { scope: "run" } });
    await expect(ops("resume")).rejects.toThrow(/is aborted, and cannot be resumed/);
  });

  test("--all stops every open run, driven or not, and leaves the ended ones", async () => {
    const ops = opsIn(notesApp());
    await ops("review", { files: [] });
    await drive(ops, async () => "left open");
    const begun = [latch(), latch()];
    const driven = begun.map((it) => drive(ops, () => never(it.open())).catch((error) => error.code));
    await Promise.all(begun);

    expect((await ops("abort", { all: true })).aborted).toEqual(ops.work.runIds().slice(1));
    expect(await Promise.all(driven)).toEqual(["aborted", "aborted"]);
    expect((await ops("runs")).runs.map((run) => run.state)).toEqual(["aborted", "aborted", "aborted", "completed"]);
    expect(ops.events().at(-1).payload.scope).toBe("system");
  });
});

test("work that outlives its stopped driver writes nothing more", async () => {
  const ops = opsIn(project());
  const stop = new AbortController();
  let late;
  const work = (run) => {
    late = () => run.send({ type: "complete", actor: "system" });
    stop.abort();
    return never();
  };
  await expect(drive(ops, work, { signal: stop.signal })).rejects.toMatchObject({ exitCode: 130 });
  await expect(late()).rejects.toMatchObject({ exitCode: 130 });
  expect(ops.events().at(-1).type).toBe("run.paused");
});

test.each([
  ["approve", "approved"],
  ["reject", "rejected"],
])("a run waits for a person, asks once, and goes on after `%s`", async (command, state) => {
  const ops = opsIn(project());
  const id = newId();
  const question = { key: "login", description: "Which login? \ud83d", options: ["oauth", "password"] };
  const prepare = vi.fn(() => "prepared");
  const work = async (run) => {
    await run.step("prepare", null, prepare, cause);
    const request = await askApproval(run, question, cause);
    await run.send({ type: "complete", actor: "system" });
    return request;
  };
  for (let i = 0; i < 2; i++) await expect(drive(ops, work, { id })).rejects.toMatchObject({ exitCode: 4 });
  const waiting = await ops("status");
  expect(waiting).toMatchObject({ state: "waiting", pending_requirements: [{ options: question.options }] });
  expect((await ops("prune", { keep: 0 })).kept).toEqual([id]);

  const request = waiting.pending_requirements[0].id;
  const decided = await cliIn(ops.root)(command, request, "--option", "oauth", "--comment", "安全");
  expect(decided).toMatchObject({ code: 0, stdout: expect.stringContaining(`animaworks resume ${id}`) });
  expect(await ops("status")).toMatchObject({ message: "Every request is decided.", pending_requirements: [] });
  expect(await drive(ops, work, { id })).toMatchObject({
    state,
    decision: { selected_option: "oauth", comment: "安全" },
  });
  expect(prepare).toHaveBeenCalledOnce();
});

describe.skipIf(process.platform === "win32")("a disk that takes no more", () => {
  test("stops the run with a clear error, keeps earlier reports and logs whole, and resume finishes", async () => {
    const ops = opsIn(notesApp());
    await ops("run");
    const reports = reportsIn(ops.work.folder);
    const bin = process.env.ANIMAWORKS_BIN ?? resolve(import.meta.dirname, "../../dist/cli/main.js");
    const limited = spawnSync("sh", ["-c", 'ulimit -f 16 && exec "$@"', "sh", process.execPath, bin, "run"], {
      cwd: ops.root,
      encoding: "utf8",
    });
    expect(limited.stderr).toMatch(/error: Cannot write .*events\.jsonl: the file size limit is reached/);
    expect(limited.status).toBe(3);
    expect(reportsIn(ops.work.folder)).toEqual(reports);
    expect(await ops("verify", { all: true })).toMatchObject({ ok: true, logs: { length: 3 } });
    expect((await ops("resume")).gate_decision.result).toBe("pass");
  });

  test("because .work is read-only gives a clear error, changes nothing, and can still be read", async () => {
    const ops = opsIn(notesApp());
    await ops("review", { files: [] });
    await ops("verify");
    const files = workFiles(ops.root);
    const paths = [ops.root, ops.work.folder, ...files.map((name) => join(ops.work.folder, name))];
    // Root may write anywhere, so it acts as nobody meanwhile.
    const isRoot = process.geteuid() === 0;
    for (const path of paths) chmodSync(path, 0o555);
    if (isRoot) process.seteuid(65534);
    try {
      await expect(drive(ops, never)).rejects.toMatchObject({
        exitCode: 3,
        message: expect.stringMatching(/^Cannot write \.work\/runs: permission is denied.*--work DIR/),
      });
      expect((await ops("verify")).ok).toBe(true);
    } finally {
      if (isRoot) process.seteuid(0);
      for (const path of paths) chmodSync(path, 0o755);
    }
    expect(readdirSync(ops.work.folder, { recursive: true })).toEqual(files);
  });
});
