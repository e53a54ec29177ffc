import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { tryAcquire } from "../../src/log/lock.js";
import { operations } from "../../src/ops/table.js";
import { daemonLock, writePresence } from "../../src/run/presence.js";
import { Work } from "../../src/run/work.js";
import { newestEvents, wholeEvent } from "../../vscode/src/client/events.js";
import { locate } from "../../vscode/src/client/locate.js";
import { Project } from "../../vscode/src/client/project.js";
import { askedOf } from "../../vscode/src/client/request.js";
import { throttled } from "../../vscode/src/client/throttle.js";
import { authorServer } from "../author/support.js";
import { api, idOf, TOKEN } from "../http/api.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project, write } from "../support/project.js";
import { latch } from "../support/server.js";

const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

/** Leaves in `.work/` what a daemon on that port would. */
function announce(root, port, more = {}) {
  const work = new Work(root);
  mkdirSync(work.path("daemon"), { recursive: true });
  const lock = tryAcquire(daemonLock(work));
  onTestFinished(() => lock?.release());
  writePresence(work, {
    version: 1,
    pid: process.pid,
    port,
    token: TOKEN,
    wakes: false,
    error: null,
    flags: {},
    ...more,
  });
  return lock;
}

async function served(root = project(), flags = {}) {
  const server = await api(root, flags);
  return { ...server, lock: announce(root, server.port) };
}

function follow(root) {
  const failures = [];
  const followed = new Project(root, { changed() {}, failed: (it) => failures.push(it) }, { lookMs: 10, refreshMs: 5 });
  onTestFinished(() => followed.dispose());
  return Object.assign(followed, { failures });
}

describe("finding the daemon", () => {
  it("finds the living one, on loopback whatever its file says", async () => {
    const { root, port } = await served();
    announce(root, port, { url: "http://daemon.invalid", host: "daemon.invalid" });
    expect((await locate(root)).daemon.dashboard).toBe(`http://127.0.0.1:${port}/#token=${TOKEN}`);
  });

  it("believes neither a dead one's file, nor one that git tracks, nor a copied project's", async () => {
    const { root, lock } = await served();
    const copy = project();
    cpSync(root, copy, { recursive: true });
    expect(await locate(copy)).toBeUndefined();
    expect(await locate(root)).toBeDefined();
    for (const args of ["init -q", "add -f .work"]) execFileSync("git", args.split(" "), { cwd: root });
    expect(await locate(root)).toBeUndefined();
    execFileSync("git", ["rm", "-qr", "--cached", ".work"], { cwd: root });
    lock.release();
    expect(await locate(root)).toBeUndefined();
  });

  it("gives no token to another program on that port, and follows no redirect", async () => {
    const seen = [];
    const stranger = createServer((request, response) => {
      seen.push([request.url, request.headers.authorization]);
      response.writeHead(307, { location: "/elsewhere" }).end("{}");
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void stranger.close());
    await once(stranger, "listening");
    const root = project();
    announce(root, stranger.address().port);
    expect(await locate(root)).toBeUndefined();
    expect(seen).toEqual([["/health", undefined]]);
  });
});

describe("following a project", () => {
  it("keeps its runs and review fresh, forgets them when the daemon goes, and finds the next one", async () => {
    const root = project({ [STORIES]: CLEAN.replace("AC-001-2", "AC-001-1") });
    const followed = follow(root);
    await eventually(() => expect(followed.hasLooked).toBe(true));
    expect(followed.link).toBeUndefined();

    const first = await served(root);
    await eventually(() => expect(followed.link).toBeDefined());
    await first.post("/ops/review");
    await eventually(() => expect(followed.review.findings.map(({ rule }) => rule)).toContain("repeated-id"));
    write(root, { [STORIES]: CLEAN });
    await first.post("/ops/review");
    await eventually(() => expect(followed.review.findings).toEqual([]));

    await first.close();
    await eventually(() => expect(followed).toMatchObject({ link: undefined, runs: [], review: null }));
    const second = await served(root);
    await second.run("After the restart");
    await eventually(() => expect(followed.runs[0].goal).toBe("After the restart"));
  });

  it("resumes a run after its last answer, and gives a draft's change before it is written", async () => {
    const model = await authorServer();
    const { root, post, get } = await served(project(), { env: { ...model.env, ANIMAWORKS_MODEL: "m" } });
    const { run_id: run, requests } = (await post("/ops/run", { goal: model.words.goal })).body;
    const followed = follow(root);
    await eventually(() => expect(followed.link).toBeDefined());
    const { link } = followed;
    expect(await askedOf(link, run, requests[0].id)).toMatchObject({ kind: "question", change: undefined });
    await followed.decide(link, run, requests[0].id, { approved: true, option: "14 days", comment: " " });
    await followed.decide(link, run, requests[1].id, { approved: true, comment: "Half each" });

    const offered = await eventually(async () => {
      const [{ id }] = (await get(`/runs/${run}`)).body.pending_requirements;
      const asked = await askedOf(link, run, id);
      expect(asked).toMatchObject({ kind: "promotion", change: expect.stringMatching(/^\+.*14 days/m) });
      return id;
    });
    expect(existsSync(join(root, "docs"))).toBe(false);
    await followed.decide(link, run, offered, { approved: true });
    await eventually(() => expect(followed.runs[0].state).toBe("completed"));
    expect(existsSync(join(root, "docs"))).toBe(true);
    const events = await newestEvents(link.daemon, run, 500);
    expect([events.filter(({ type }) => type === "run.resumed").length, followed.failures]).toEqual([2, []]);
    await expect(followed.decide(link, run, offered, { approved: true })).rejects.toThrow(/is completed/);
  });

  it("pages a run's events newest first, and reads one whole", async () => {
    const server = await served();
    const path = await server.run();
    const { daemon } = await locate(server.root);
    const message = "long ".repeat(4000);
    await server.post(`${path}/heartbeat`, { message });
    const beat = { run: idOf(path), actor: "user", command: { type: "heartbeat" } };
    await Promise.all(
      Array.from({ length: 520 }, () =>
        operations.commandRun.call({ root: server.root, warn() {}, signal: AbortSignal.abort() }, beat),
      ),
    );
    const all = (await server.get(`${path}/events?limit=1000`)).body.toReversed();
    for (const count of [100, 510, 1100]) {
      const lines = await newestEvents(daemon, idOf(path), count);
      expect(lines.map(({ id }) => id)).toEqual(all.slice(0, count).map(({ id }) => id));
    }
    expect((await wholeEvent(daemon, idOf(path), all.at(-2))).payload).toEqual({ message });
  });

  it("holds back the news that comes during a read, and then reads again", async () => {
    const reads = [];
    const poke = throttled(() => reads[reads.push(latch()) - 1].then(() => {}), 0);
    for (let i = 0; i < 1000; i++) poke();
    expect(reads).toHaveLength(1);
    reads[0].open();
    await eventually(() => expect(reads).toHaveLength(2));
  });
});
