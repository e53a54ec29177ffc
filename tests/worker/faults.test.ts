import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, it, onTestFinished } from "vitest";
import { freePort, startRedis } from "../../bench/workers/redis.mjs";
import { inTurn, isolate, reviewers, verdictOf } from "../model/support.js";
import { CLEAN, cliIn, STORIES } from "../support/cli.js";
import { project } from "../support/project.js";
import { latch, modelServer } from "../support/server.js";
import { coordinator, describeWithRedis, fleet, never, queue, until } from "./support.js";

const faultOf = (work) => work.then(expect.unreachable, (error) => error);
const arrived = (server, calls) => until(() => expect(server.calls).toHaveLength(calls));

/** The built CLI as a worker, in an empty folder. */
async function workerProcess(url, server, env = {}) {
  const cli = cliIn(project(), { ...server.env, ANIMAWORKS_QUEUE_URL: url, ...env });
  const worker = cli.start("worker", "--model", "scripted", "--model", "other", "--concurrency", "2");
  const failed = worker.done.then(({ stderr }) => [stderr]);
  expect(String(await Promise.race([once(worker.child.stdout, "data"), failed]))).toContain("serves scripted, other");
  return worker;
}

async function expectEachLoggedOnce({ events, perform }, calls, lost) {
  const keys = (await events("llm.response")).map(({ payload }) => payload.key);
  expect([keys.length, new Set(keys).size]).toEqual([calls, calls]);
  expect((await events("llm.failed")).map(({ payload }) => payload.kind)).toEqual(Array(lost).fill("lost"));
  expect(await events("llm.request")).toHaveLength(calls + lost);
  expect((await perform("verify")).ok).toBe(true);
}

/** Each of these waits out a real lease or patience of some seconds, doing nothing, so they wait side by side. */
const OUTAGES = {
  async "a worker is killed mid-call"() {
    const [redis, stuck, server] = await Promise.all([queue(), modelServer(never), modelServer()]);
    const { child } = await workerProcess(redis.url, stuck);
    const team = coordinator(redis, { animas: reviewers(3) });
    const run = team.perform("review");
    await arrived(stuck, 2);
    await redis.worker(server);
    child.kill("SIGKILL");
    expect(verdictOf(await run)).toBe("pass");
    expect(server.calls).toHaveLength(3);
    await expectEachLoggedOnce(team, 3, 2);
  },

  async "a worker freezes mid-call, as a machine without power does"() {
    const [redis, stuck, server] = await Promise.all([queue(), modelServer(never), modelServer()]);
    const { child } = await workerProcess(redis.url, stuck);
    const team = coordinator(redis);
    const run = team.perform("review");
    await arrived(stuck, 1);
    child.kill("SIGSTOP");
    await redis.worker(server);
    // Its lock runs out.
    await redis.client.del(`${(await redis.jobs())[0]}:lock`);
    expect(verdictOf(await run)).toBe("pass");
    await expectEachLoggedOnce(team, 1, 1);
    child.kill("SIGCONT");
    await until(() => expect(stuck.load.now).toBe(0));
  },

  async "Redis restarts and has lost every job"() {
    const team = await fleet(inTurn(never, never), { animas: reviewers(3), service: { concurrency: 2 } });
    const run = team.perform("review");
    await arrived(team.server, 2);
    await until(async () => expect(await team.redis.jobs()).toHaveLength(3));
    await team.redis.kill();
    await team.redis.start();
    expect(verdictOf(await run)).toBe("pass");
    // The call that was only waiting cost nothing.
    await expectEachLoggedOnce(team, 3, 2);
    await until(() => expect(team.server.load.now).toBe(0));
  },

  async "Redis goes for good"() {
    const { redis, server, worker, perform } = await fleet(never);
    const fault = faultOf(perform("review"));
    await arrived(server, 1);
    await redis.kill();
    expect(await fault).toMatchObject({ code: "queue_unreachable", exitCode: 3 });
    await until(() => expect(server.load.now).toBe(0));
    expect(worker.warnings).toEqual([expect.stringMatching(/^Cannot reach the queue .* Still trying\.$/)]);
  },

  async "no worker serves the model at the start"() {
    const { redis, server, perform } = await fleet(undefined, { service: { models: ["other"] } });
    const { code, exitCode, message } = await faultOf(perform("review"));
    expect([code, exitCode]).toEqual(["no_worker", 3]);
    expect(message).toMatch(/serves scripted.* serve other.*`animaworks worker --model scripted`.*`animaworks resume`/);
    await redis.worker(server);
    expect(verdictOf(await perform("resume"))).toBe("pass");
  },

  async "the last worker leaves mid-run"() {
    const leaving = latch();
    const team = await fleet(() => leaving, { animas: reviewers(3), service: { concurrency: 1 } });
    const fault = faultOf(team.perform("review"));
    await arrived(team.server, 1);
    leaving.open(void team.worker.drain());
    expect((await fault).code).toBe("no_worker");
    expect(await team.redis.jobs()).toEqual([]);
    await team.redis.worker(team.server);
    expect(verdictOf(await team.perform("resume"))).toBe("pass");
    expect(team.server.calls).toHaveLength(3);
  },

  async "the workers are busy with another run for longer than a call may take"() {
    const free = latch();
    const other = await fleet(
      inTurn(() => free),
      { service: { concurrency: 1 } },
    );
    const first = other.perform("review");
    await arrived(other.server, 1);
    const team = coordinator(other.redis, { calls: { timeout_seconds: 4 } });
    const second = team.perform("review");
    await until(() => expect(String(team.notices)).toContain("Calls are waiting for a worker"));
    free.open();
    expect((await Promise.all([first, second])).map(verdictOf)).toEqual(["pass", "pass"]);
    await expectEachLoggedOnce(team, 1, 0);
  },

  async "the coordinator is killed"() {
    const { redis, server } = await fleet(never, { service: { concurrency: 1 } });
    const cli = cliIn(project({ [STORIES]: CLEAN, "config.json": { animas: reviewers(2) } }));
    const { child } = cli.start("review", "--model", "scripted", "--queue", redis.url);
    await arrived(server, 1);
    // With no worker left to drop them, they would expire.
    const lives = async () => Promise.all((await redis.jobs()).map(async (key) => (await redis.client.ttl(key)) > 0));
    await until(async () => expect(await lives()).toEqual([true, true]));
    child.kill("SIGKILL");
    await until(async () => expect([await redis.jobs(), server.load.now]).toEqual([[], 0]));
    expect(server.calls).toHaveLength(1);
  },

  async "a worker gets one signal, and then another"() {
    const [redis, free] = [await queue(), latch()];
    const server = await modelServer(inTurn(() => free, never));
    const { child, done } = await workerProcess(redis.url, server);
    const team = coordinator(redis, { animas: reviewers(3) });
    const run = team.perform("review");
    await arrived(server, 2);
    child.kill("SIGTERM");
    expect(String(await once(child.stderr, "data"))).toContain("Finishing 2 calls");
    free.open();
    await until(async () => expect(await team.events("llm.response")).toHaveLength(1));
    child.kill("SIGTERM");
    expect(await done).toMatchObject({ code: 130, stderr: expect.stringContaining("Stopped after 1 answer") });
    expect(server.calls).toHaveLength(2);
    await redis.worker(server);
    expect(verdictOf(await run)).toBe("pass");
    await expectEachLoggedOnce(team, 3, 1);
  },

  async "the queue has TLS and a password, which resume must be given again"() {
    const folder = project();
    const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=queue -addext";
    const names = ["subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key];
    execFileSync("openssl", [...request.split(" "), ...names], { stdio: "ignore" });
    const tls = ["--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no"];
    const redis = await startRedis((port) => ["--port", 0, "--tls-port", port, ...tls, "--requirepass", "open/sesame"]);
    onTestFinished(redis.kill);
    const url = `rediss://:open%2Fsesame@127.0.0.1:${redis.port}/3`;
    const team = coordinator({ url });
    expect((await faultOf(team.perform("review"))).message).toMatch(/SELF_SIGNED.*NODE_EXTRA_CA_CERTS/);

    const trusting = { NODE_EXTRA_CA_CERTS: cert };
    const worker = await workerProcess(url, await modelServer(), trusting);
    const cli = cliIn(team.root, { ...trusting, ANIMAWORKS_QUEUE_URL: url });
    cli.write({ "config.json": { animas: team.config.animas } });
    const resumed = await cli("resume", "--model", "scripted");
    worker.child.kill("SIGTERM");
    const stopped = await worker.done;
    expect([resumed.code, stopped.code]).toEqual([0, 0]);
    const files = readdirSync(join(team.root, ".work"), { recursive: true, withFileTypes: true });
    const kept = files.filter((it) => it.isFile()).map((it) => readFileSync(join(it.parentPath, it.name), "utf8"));
    expect(kept.join()).toContain(`rediss://127.0.0.1:${redis.port}/3`);
    expect([...kept, resumed.stdout, resumed.stderr, stopped.stdout, stopped.stderr].join()).not.toContain("sesame");
  },
};

describeWithRedis("a queue on a bad day", () => {
  beforeEach(() => isolate());

  it("loses no call, logs none twice and never waits in silence", async () => {
    const outcomes = await Promise.allSettled(Object.values(OUTAGES).map((outage) => outage()));
    for (const [i, when] of Object.keys(OUTAGES).entries())
      expect.soft(outcomes[i].reason?.stack, `when ${when}`).toBeUndefined();
  }, 120_000);

  it.each(["abort", "Ctrl-C"])("is emptied by %s, which ends the calls in flight", async (how) => {
    const { redis, server, perform } = await fleet(never, { animas: reviewers(3), service: { concurrency: 2 } });
    const stop = new AbortController();
    const fault = faultOf(perform("review", {}, { signal: stop.signal }));
    await until(async () => expect([(await redis.jobs()).length, server.load.now]).toEqual([3, 2]));
    await (how === "abort" ? perform("abort") : stop.abort());
    expect((await fault).exitCode).toBe(130);
    await until(async () => expect([await redis.jobs(), server.load.now]).toEqual([[], 0]));
    expect(server.calls).toHaveLength(2);
  });

  it("says at once what is wrong with its address, password or memory", async () => {
    const locked = await startRedis(() => ["--requirepass", "right"]);
    onTestFinished(locked.kill);
    const full = await fleet();
    await full.redis.client.config("SET", "maxmemory", "1");
    const said = async (url) => (await faultOf(coordinator({ url }).perform("review"))).message;
    expect(await said(full.redis.url)).toMatch(/refused a command: OOM/);
    expect(await said(`redis://127.0.0.1:${await freePort()}`)).toMatch(/^Cannot reach the queue .*ECONNREFUSED/);
    expect(await said(`redis://127.0.0.1:${new URL(full.server.url).port}`)).toMatch(/^Cannot reach the queue/);
    expect(await said(locked.url)).toMatch(/needs a password/);
    expect(await said(locked.url.replace("//", "//:guess@"))).toMatch(/refuses that user or password(?!.*guess)/);
    expect(await said(`${locked.url.replace("//", "//:right@")}/99`)).toMatch(/DB index is out of range/);
  });
});
