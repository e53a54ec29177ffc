// The built CLI as a coordinator and as its workers, with a real Valkey or Redis between them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { BIN, inTurns, launch, measure, scratch } from "../support/measure.mjs";
import { thousands } from "../support/report.mjs";
import { startServer } from "../support/server.mjs";
import { REPLIES, REVIEW, swarmFiles } from "../support/swarm.mjs";
import { NO_REDIS, REDIS_SERVER, startRedis } from "./redis.mjs";

const CALLS = 1000;
const DELAY_MS = 200;
const MODEL = REVIEW[REVIEW.indexOf("--model") + 1];

export default async function workers(report, { rounds }) {
  if (!REDIS_SERVER) return report.target("Workers", "a server to measure on", NO_REDIS, false);
  const [server, redis] = await Promise.all([startServer(), startRedis()]);
  try {
    const bench = { server, redis, endpoint: { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "bench-key-0123456789" } };
    await server.script({ replies: REPLIES });
    const expected = (await review({ agents: CALLS, env: bench.endpoint })).report;
    await throughput(bench, report, rounds, expected);
    await outages(bench, report, expected);
    await costs(bench, report, rounds);
  } finally {
    server.stop();
    await redis.kill();
  }
}

/** A review in a new project. Its config sets no `concurrency`, so the queue's URL is the only change. */
async function review({ agents, env, concurrency = null }) {
  const cwd = scratch(swarmFiles({ agents, concurrency }));
  const { stdout, ...used } = await measure(REVIEW, { cwd, env });
  const { run_id, ...result } = JSON.parse(stdout);
  const page = readFileSync(join(cwd, ".work/07_review_unified.md"), "utf8");
  const cached = readdirSync(join(cwd, ".work/cache"), { recursive: true }).sort();
  const log = readFileSync(join(cwd, ".work/runs", run_id, "events.jsonl"), "utf8");
  const events = log.trimEnd().split("\n").map(JSON.parse);
  return { ...used, cwd, events, report: JSON.stringify([result, page.replaceAll(run_id, "RUN"), cached]) };
}

/** Does some work while that many workers serve. Gives what it gives, and the CPU seconds that they used. */
async function withWorkers({ redis, endpoint }, count, concurrency, work) {
  const env = { ANIMAWORKS_QUEUE_URL: redis.url };
  const args = [BIN, "worker", "--model", MODEL, "--concurrency", String(concurrency)];
  const all = Array.from({ length: count }, () => launch(args, { env: { ...env, ...endpoint } }));
  const stop = () => {
    for (const { child } of all) child.kill("SIGTERM");
    return Promise.all(all.map(({ done }) => done));
  };
  try {
    const failed = ({ stderr }) => assert.fail(`A worker ended: ${stderr}`);
    await Promise.all(all.map(({ child, done }) => Promise.race([once(child.stdout, "data"), done.then(failed)])));
    const outcome = await work(env, all);
    return { ...outcome, workersCpu: (await stop()).reduce((sum, { cpu = 0 }) => sum + cpu, 0) };
  } finally {
    await stop();
  }
}

async function throughput(bench, report, rounds, expected) {
  let isSame = true;
  const on = (count, concurrency, agents, delayMs) => () =>
    withWorkers(bench, count, concurrency, async (env) => {
      await bench.server.script({ replies: REPLIES, delayMs });
      const { seconds, mb, report, events } = await review({ agents, env });
      const { calls, peak } = await bench.server.seen();
      assert.equal(calls, agents);
      if (agents === CALLS) isSame &&= report === expected;
      const times = events.filter(({ type }) => type.startsWith("llm.")).map((event) => Date.parse(event.timestamp));
      const rate = (agents / (times.at(-1) - times[0])) * 1000;
      return { seconds, mb, peak, agents, delayMs, rate, most: (count * concurrency * 1000) / delayMs };
    });
  const runs = await inTurns(rounds, {
    "1 × 8": on(1, 8, CALLS, DELAY_MS),
    "4 × 8": on(4, 8, CALLS, DELAY_MS),
    "4 × 200": on(4, 200, 4000, 4000),
  });
  report.table(
    "A review through the queue. The rate is from the first request to the last answer, and the seconds are the whole process's.",
    [
      "Workers × calls at once",
      "Calls",
      "Reply ms",
      "Most in flight",
      "Calls/s",
      "Most possible",
      "Seconds",
      "Peak MB",
    ],
    Object.entries(runs).map(([name, { agents, delayMs, peak, rate, most, seconds, mb }]) => [
      ...[name, thousands(agents), thousands(delayMs), peak],
      ...[rate.toFixed(1), most, seconds.toFixed(1), mb.toFixed(0)],
    ]),
    runs,
  );
  const [one, four] = Object.values(runs);
  const gain = four.rate / one.rate;
  const figure = `${gain.toFixed(2)} × (${(one.seconds / four.seconds).toFixed(2)} × with start-up and reports)`;
  report.target("4 workers against 1", "at least 3.5 × the throughput", figure, gain >= 3.5);
  report.target("Result, report and cache keys", "the same as in process", isSame ? "the same" : "different", isSame);
}

async function outages(bench, report, expected) {
  const { server, redis } = bench;
  await server.script({ replies: REPLIES, delayMs: DELAY_MS });
  const run = await withWorkers(bench, 4, 8, async (env, [victim]) => {
    const harm = async () => {
      await server.reached(CALLS * 0.2);
      victim.child.kill("SIGKILL");
      await server.reached(CALLS * 0.6);
      await redis.kill();
      await redis.start();
    };
    return (await Promise.all([review({ agents: CALLS, env }), harm()]))[0];
  });
  await measure([BIN, "verify"], { cwd: run.cwd });
  const keysOf = (type) => run.events.filter((event) => event.type === type).map(({ payload }) => payload.key);
  const [answers, failures] = [keysOf("llm.response"), keysOf("llm.failed")];
  const [lost, twice] = [CALLS - new Set(answers).size, answers.length - new Set(answers).size];
  const repeated = (await server.seen()).calls - CALLS;
  const isSame = run.report === expected;
  report.table(
    `One of 4 workers killed, and then Redis killed and started empty, during ${thousands(CALLS)} calls.`,
    ["Seconds", "Answers logged", "Calls made again", "Attempts counted as lost", "Report"],
    [[run.seconds.toFixed(1), thousands(answers.length), repeated, failures.length, isSame ? "the same" : "different"]],
  );
  report.target(
    "A worker killed and Redis restarted",
    "none lost, none logged twice",
    `${lost} lost, ${twice} twice`,
    lost === 0 && twice === 0 && isSame,
  );
}

/** What one more call costs: the difference between a large run and a small one, which leaves start-up out. */
async function costs(bench, report, rounds) {
  const [small, large] = [1000, 5000];
  const client = new Redis(bench.redis.url);
  const counters = async () => {
    const info = await client.info();
    const sum = (...names) => names.reduce((all, name) => all + Number(info.match(`\n${name}:(.*)`)[1]), 0);
    return [sum("used_cpu_sys", "used_cpu_user"), sum("total_net_input_bytes", "total_net_output_bytes")];
  };
  const queued = (agents) => () =>
    withWorkers(bench, 1, 32, async (env) => {
      const before = await counters();
      const { cpu } = await review({ agents, env });
      const [redisCpu, bytes] = (await counters()).map((after, i) => after - before[i]);
      return { cpu, redisCpu, bytes };
    });
  const local = (agents) => async () => ({ cpu: (await review({ agents, env: bench.endpoint, concurrency: 32 })).cpu });
  try {
    await bench.server.script({ replies: REPLIES });
    const [a, b, c, d] = Object.values(
      await inTurns(rounds, { a: queued(small), b: queued(large), c: local(small), d: local(large) }),
    );
    const each = (less, more, key) => ((more[key] - less[key]) / (large - small)) * 1000;
    const { calls, bytes } = await bench.server.seen();
    const row = [each(c, d, "cpu"), ...["cpu", "workersCpu", "redisCpu"].map((key) => each(a, b, key))];
    report.table(
      `CPU milliseconds for each further call, with instant replies and requests of ${(bytes / calls / 1000).toFixed(1)} kB.`,
      ["In process", "Coordinator", "Worker", "Redis", "kB through Redis"],
      [[...row.map((ms) => ms.toFixed(2)), (each(a, b, "bytes") / 1e6).toFixed(1)]],
    );
  } finally {
    client.disconnect();
  }
}
