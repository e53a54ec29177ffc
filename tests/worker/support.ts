// The lazy parts of a run are imported here, so that loading them on a busy machine uses up no test's patience.
import { Redis } from "ioredis";
import "../../src/ops/handlers/jobs.js";
import "../../src/queue/dispatcher.js";
import "../../src/swarm/drive.js";
import { describe, onTestFinished, vi } from "vitest";
import { NO_REDIS, REDIS_SERVER, startRedis } from "../../bench/workers/redis.mjs";
import { addressOf } from "../../src/config/queue.js";
import { operations } from "../../src/ops/table.js";
import { startWorker } from "../../src/worker/worker.js";
import { KEY, reviewers } from "../model/support.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project } from "../support/project.js";
import { modelServer } from "../support/server.js";

/** Without a server these tests are skipped aloud, except in CI, where they fail. */
export function describeWithRedis(name, tests) {
  const skips = !REDIS_SERVER && !process.env.CI;
  if (skips) process.stderr.write(`Skipping "${name}". ${NO_REDIS}\n`);
  describe.skipIf(skips)(name, tests);
}

export const until = (check) => vi.waitFor(check, { timeout: 55_000, interval: 20 });
export const never = () => new Promise(() => {});

/** A Redis for this test, and a way to start workers for it in this process. */
export async function queue(settings?) {
  const redis = await startRedis(settings);
  const client = new Redis({ port: redis.port, lazyConnect: true, retryStrategy: () => 20 }).on("error", () => {});
  const workers = [];
  onTestFinished(async () => {
    for (const worker of workers) worker.stopCalls();
    await Promise.all(workers.map((worker) => worker.drain()));
    client.disconnect();
    await redis.kill();
  });
  const worker = async (server, { models = ["scripted"], key = KEY, ...service } = {}) => {
    const warnings = [];
    const working = await startWorker(
      addressOf({ url: redis.url, source: "the test" }),
      models,
      {
        name: `w${workers.length + 1}`,
        endpoint: { url: server.url, key, fromEnvironment: false },
        concurrency: 8,
        warn: (message) => warnings.push(message),
        ...service,
      },
      new AbortController().signal,
    );
    workers.push(working);
    return Object.assign(working, { warnings });
  };
  /** The keys that hold a job, and with it a prompt. */
  const jobs = async () => (await client.keys("animaworks:v*")).filter((key) => /:[\da-f-]{36}-\d+$/.test(key));
  return { ...redis, client, worker, jobs };
}

/** A project with no key or endpoint, whose calls go to this queue, and the operations on it in this process. */
export function coordinator({ url }, { files = { [STORIES]: CLEAN }, ...settings } = {}) {
  const root = project(files);
  const config = { model: "scripted", animas: reviewers(1), ...settings };
  const notices = [];
  const context = { root, config, queue: url, warn: (message) => notices.push(message) };
  const perform = (name, input = {}, more = {}) =>
    operations[name].call({ ...context, ...more }, { files: [], ...input });
  const events = async (type) => (await perform("log")).events.filter((event) => event.type === type);
  return { root, config, notices, perform, events };
}

/** A queue, one worker whose server follows the script, and a coordinator. */
export async function fleet(script?, { service, ...settings } = {}) {
  const [redis, server] = await Promise.all([queue(), modelServer(script)]);
  return { redis, server, worker: await redis.worker(server, service), ...coordinator(redis, settings) };
}
