import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Queue } from "bullmq";
import { beforeEach, expect, it, onTestFinished } from "vitest";
import { REPLIES } from "../../bench/limits/replies.mjs";
import { channelOf, PREFIX, queueOf } from "../../src/queue/protocol.js";
import { announce } from "../../src/queue/roster.js";
import { EXPLORER, FOUND, failing, inTurn, isolate, KEY, reviewers, verdictOf } from "../model/support.js";
import { latch, modelServer, SENT } from "../support/server.js";
import { CODE, chartOf, delegating, SIX, teamServer } from "../support/team.js";
import { coordinator, describeWithRedis, fleet, never, queue, until } from "./support.js";

/** The same project, making its calls itself. */
function inProcess(server, settings) {
  return coordinator({ url: false }, { ...settings, credentials: { default: { base_url: server.url, api_key: KEY } } });
}

const cacheOf = ({ root }) => readdirSync(join(root, ".work/cache")).sort();
const sent = (calls) => calls.map((call) => JSON.stringify(call.body)).sort();

describeWithRedis("calls through a queue", () => {
  beforeEach(() => isolate());

  it("give the result, the price and the cache keys of a review in process", async () => {
    const settings = { model: "gpt-5-mini", animas: reviewers(3) };
    const remote = await fleet(() => FOUND, { ...settings, service: { models: ["gpt-5-mini"] } });
    const local = inProcess(remote.server, settings);
    const { run_id: _a, ...there } = await remote.perform("review");
    const { run_id: _b, ...here } = await local.perform("review");
    expect(there).toEqual(here);
    expect(there).toMatchObject({ usage: { calls: 3, usd: expect.any(Number) }, findings: [{ origin: "model" }] });
    expect(cacheOf(remote)).toEqual(cacheOf(local));
    expect(remote.notices).toEqual([]);
    await until(async () => expect(await remote.redis.jobs()).toEqual([]));
  });

  it("send the server the same bytes in an ask with tools", async () => {
    const [redis, server] = await Promise.all([queue(), teamServer(delegating(SIX))]);
    await redis.worker(server);
    const settings = { files: CODE, animas: chartOf(SIX) };
    const [remote, local] = [coordinator(redis, settings), inProcess(server, settings)];
    const { answer, tasks } = await remote.perform("ask", { text: "Why is checkout slow?" });
    const there = server.calls.splice(0);
    await local.perform("ask", { text: "Why is checkout slow?" });
    expect([answer, tasks.length]).toEqual(["Answer of alice.", 6]);
    expect(sent(there)).toEqual(sent(server.calls));
    expect(cacheOf(remote)).toEqual(cacheOf(local));
  });

  it("show a chat's first words before its last are written", async () => {
    const seen = latch();
    const { perform } = await fleet(async (_call, response) => {
      const chunk = (choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
      response.writeHead(200, { "content-type": "text/event-stream" });
      chunk({ delta: { content: "こんにちは there " } });
      await seen;
      chunk({ delta: { content: "again." }, finish_reason: "stop" });
      response.end();
      return SENT;
    });
    let shown = "";
    await perform("chat", { to: "r0", text: "Hello" }, { onText: (piece) => seen.open((shown += piece)) });
    expect(shown).toBe("こんにちは there again.");
  });

  it("are not made again when the reply is over the limit", async () => {
    const { perform, server } = await fleet((_call, response) => REPLIES[0].send(response) ?? SENT);
    expect((await perform("review")).blockers).toEqual([expect.stringMatching(/over the limit of 16 MB$/)]);
    expect(server.calls).toHaveLength(1);
  });

  it("are retried, timed out and refused as in process", async () => {
    const script = inTurn(failing(500, "busy"), never, failing(401, `Wrong key ${KEY}`));
    const { perform, events, notices, server } = await fleet(script, { calls: { timeout_seconds: 1 } });
    expect(verdictOf(await perform("review"))).toBe("blocked");
    const refusal = "HTTP 401: Wrong key [masked] (Check the API key)";
    const failures = (await events("llm.failed")).map(({ payload }) => [payload.kind, payload.error]);
    expect(failures).toEqual([
      ["transient", "HTTP 500: busy"],
      ["lost", expect.stringContaining("no reply within 1 s")],
      ["permanent", refusal],
    ]);
    expect(notices).toEqual([`Worker w1: ${refusal}`]);
    await until(() => expect(server.load.now).toBe(0));
  });

  it("tell every run that the worker's server takes no tools", async () => {
    const script = (call, response) => call.body.tools && failing(400, "does not support tools")(call, response);
    const { perform, server } = await fleet(script, { files: CODE, animas: EXPLORER });
    for (const _run of [1, 2])
      expect(String((await perform("explore", { cache: false })).warnings)).toContain("scripted takes no tools");
    expect(server.calls.filter((call) => call.body.tools)).toHaveLength(1);
  });

  it("fill all the workers when no concurrency is set, and keep to one that is", async () => {
    const full = latch();
    const { redis, server, perform } = await fleet(() => (server.load.now === 16 ? full.open() : full), {
      animas: reviewers(20),
    });
    await redis.worker(server);
    expect(verdictOf(await perform("review"))).toBe("pass");
    expect(server.load.peak).toBe(16);
    server.load.peak = 0;
    await coordinator(redis, { animas: reviewers(6), concurrency: 1 }).perform("review");
    expect(server.load.peak).toBe(1);
  });

  it("go to a worker of their model, and come back to their own coordinator", async () => {
    const [redis, first, second] = await Promise.all([queue(), modelServer(() => FOUND), modelServer()]);
    await redis.worker(first, { models: ["qwen3:8b"] });
    await redis.worker(second, { models: ["qwen3/8b"] });
    const results = await Promise.all(
      ["qwen3:8b", "qwen3/8b", "qwen3:8b"].map((model) => coordinator(redis, { model }).perform("review")),
    );
    expect(results.map(({ findings, usage }) => [findings.length, usage.calls])).toEqual([
      [1, 1],
      [0, 1],
      [1, 1],
    ]);
    expect([first.calls.length, second.calls.length]).toEqual([2, 1]);
  });

  it("are left to the others by a worker whose server fails them all", async () => {
    const done = latch();
    const { redis, perform } = await fleet(() => done, { animas: reviewers(3), service: { concurrency: 1 } });
    const down = await modelServer(failing(404, "no such model"));
    const broken = await redis.worker(down, { concurrency: 1 });
    const run = perform("review");
    await until(() => expect(broken.warnings[0]).toBe("Leaving scripted to the other workers for 2 s."));
    done.open();
    await run;
    expect(down.calls).toHaveLength(broken.warnings.length);
  });

  it("are held back on every worker by one worker's rate, and by its 429", async () => {
    const script = inTurn(undefined, undefined, failing(429, "slow down", { "retry-after": "100" }));
    const { redis, server, perform } = await fleet(script, { animas: reviewers(5) });
    await redis.worker(server, { rate: { max: 2, duration: 50_000 } });
    const bull = new Queue(queueOf("scripted"), { connection: redis.client, prefix: PREFIX });
    const stop = new AbortController();
    const run = perform("review", {}, { signal: stop.signal }).catch((error) => error.code);
    await until(async () => expect(await bull.getJobCounts("wait", "active")).toMatchObject({ wait: 3, active: 0 }));
    expect(server.calls).toHaveLength(2);

    // The window ends, and lets one more call through.
    await redis.client.decr(bull.toKey("limiter"));
    await until(async () => expect(await bull.getRateLimitTtl(2)).toBeGreaterThan(50_000));
    expect(server.calls).toHaveLength(3);
    stop.abort();
    expect(await run).toBe("interrupted");
  });

  it("are refused if the job is expired, of another version, malformed, or for another model", async () => {
    const { redis, server } = await fleet();
    const listener = redis.client.duplicate();
    onTestFinished(() => listener.disconnect());
    const notes = [];
    await listener.on("message", (_channel, text) => notes.push(JSON.parse(text))).subscribe(channelOf("me"));
    const request = { model: "scripted", messages: [{ role: "user", content: "Hi" }], max_tokens: 16 };
    const job = { version: 1, coordinator: "me", request, timeout_seconds: 60, stream: false };
    const other = await modelServer();
    const jobs = {
      junk: "text",
      orphan: { ...job, coordinator: "nobody" },
      newer: { ...job, version: 2 },
      malformed: { ...job, request: { ...request, messages: "Hi" } },
      foreign: { ...job, request: { ...request, model: "dearer" } },
      redirected: { ...job, endpoint: other.url, request: { ...request, base_url: other.url, n: 9 } },
    };
    const bull = new Queue(queueOf("scripted"), { connection: redis.client, prefix: PREFIX });
    await redis.client.lpush(bull.toKey("wait"), "expired");
    await bull.addBulk(Object.entries(jobs).map(([jobId, data]) => ({ name: "call", data, opts: { jobId } })));
    await until(() => expect(notes).toHaveLength(8));
    const ends = notes.filter((note) => note.type !== "started").map((note) => [note.id, note.message ?? note.type]);
    expect(Object.fromEntries(ends)).toEqual({
      newer: expect.stringMatching(/^worker w1 takes jobs of version 1, not 2 \(Run the same version/),
      malformed: expect.stringMatching(/cannot read the job: .*request\.messages/),
      foreign: "worker w1 does not serve dearer",
      redirected: "reply",
    });
    expect([server.calls.map((call) => call.body), other.calls]).toEqual([[request], []]);
    await until(async () => expect(await redis.client.exists(["expired", "wait", "active"].map(bull.toKey))).toBe(0));
  });

  it("are checked by doctor, which lists who serves what", async () => {
    const animas = {
      ...reviewers(1),
      ann: { role: "reviewer:nfr", model: "next" },
      bob: { role: "writer", model: "none" },
    };
    const { redis, server, perform } = await fleet(failing(401, "no"), { animas });
    await announce(redis.client, "x", { version: 2, worker: "w9", model: "next" });
    await redis.client.persist("animaworks:offers:x");
    const { ok, checks } = await perform("doctor");
    const lines = checks.map(({ name, status, detail }) => `${status} ${name}: ${detail}`).join("\n");
    expect(ok).toBe(false);
    expect(lines).toContain(`ok queue: ${redis.url} answers, and has 2 workers.`);
    expect(lines).toContain(`ok worker: w1 serves scripted at ${server.url} (8 calls at once).`);
    expect(lines).toMatch(/failed worker: The workers of next .* version 2.* Upgrade AnimaWorks on this machine/);
    expect(lines).toMatch(/failed worker: No worker serves none .* Its workers serve next, scripted\./);
    expect(lines).toContain("failed key: scripted: HTTP 401");
  });
});
