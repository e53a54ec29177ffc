// Loads the built CLI's daemon on loopback, and checks that nothing fails, is lost or piles up.
// Linux only, as it reads /proc.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startDaemon } from "../support/daemon.mjs";
import { BIN, measure, PACKAGE, scratch } from "../support/measure.mjs";

const [CLIENTS, REQUESTS, IDLE_SECONDS] = [50, 20_000, 20];
const SILENCE_SECONDS = 60;
const TICKS = Number(execFileSync("getconf", ["CLK_TCK"], { encoding: "utf8" }));

// Resident memory swings with the collector, so the daemon is also asked what a full collection leaves.
const PROBE = 'data:text/javascript,process.on("message",()=>{gc();process.send(process.memoryUsage().heapUsed)})';

const proc = ({ pid }, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
const rssMb = (child) => Math.round(Number(/VmRSS:\s*(\d+)/.exec(proc(child, "status"))[1]) / 1024);
async function heapMb(child) {
  child.send("heap");
  return Number(((await once(child, "message"))[0] / 2 ** 20).toFixed(1));
}
function cpuMs(child) {
  const [user, system] = proc(child, "stat").split(") ").at(-1).split(" ").slice(11, 13);
  return ((Number(user) + Number(system)) * 1000) / TICKS;
}

async function idlePercent(child) {
  // Past the moments in which the folder counts as just changed.
  await sleep(3000);
  const before = cpuMs(child);
  await sleep(IDLE_SECONDS * 1000);
  return (cpuMs(child) - before) / (IDLE_SECONDS * 10);
}

async function load(report, root, agent, { child, url, token, kill }) {
  const open = async (method, path, body) => {
    const out = request(url + path, { method, agent, headers: { authorization: `Bearer ${token}` } });
    return (await once(out.end(body), "response"))[0];
  };
  const [acknowledged, streamed, latencies, unexpected, fifths] = [new Set(), [], [], [], []];
  let [sent, failed, cpuBefore] = [0, 0, 0];

  const call = async (expected, method, path, body) => {
    if (sent === REQUESTS) throw "done";
    sent++;
    const began = performance.now();
    const response = await open(method, path, typeof body === "object" ? JSON.stringify(body) : body);
    const answer = JSON.parse(Buffer.concat(await response.toArray()));
    if (response.statusCode >= 500) failed++;
    if (response.statusCode !== expected) unexpected.push(`${method} ${path}: ${response.statusCode} ${answer.detail}`);
    if (method === "POST" && response.statusCode < 300 && answer.event_id) acknowledged.add(answer.event_id);
    if (latencies.push(performance.now() - began) % (REQUESTS / 5) === 0) {
      const runs = readdirSync(join(root, ".work/runs")).length;
      fifths.push({
        requests: latencies.length,
        runs,
        cpu_ms_each: (cpuMs(child) - cpuBefore) / (REQUESTS / 5),
        rss_mb: rssMb(child),
        heap_mb: await heapMb(child),
      });
      cpuBefore = cpuMs(child);
    }
    return answer;
  };

  // Each client does runs of its own, and also writes to and reads from one run that all share and that only grows.
  const client = async (shared) => {
    for (;;) {
      const run = `/runs/${(await call(201, "POST", "/runs", { goal: "Load" })).run_id}`;
      for (let i = 0; i < 3; i++) {
        const { task_id, event_id } = await call(201, "POST", `${run}/tasks`, { title: `Task ${i}` });
        const task = `${run}/tasks/${task_id}`;
        await call(200, "POST", `${task}/assign`);
        await call(200, "POST", `${task}/progress`, { progress: 50, message: "Halfway" });
        if (i === 0) await call(409, "POST", `${task}/assign`);
        if (i === 1) await call(400, "POST", `${run}/complete`);
        if (i === 2) await call(422, "POST", `${task}/progress`, '{"progress": ');
        await call(200, "POST", `${task}/complete`, { result: { files: i } });
        await call(200, "GET", `${run}/events/${event_id}/lineage`);
        const beat = await call(200, "POST", `${shared}/heartbeat`);
        await call(200, "GET", `${shared}/events?since=${beat.event_id}&limit=10`);
        await call(200, "GET", [run, shared, `${run}/tasks`][i]);
      }
      const { requirement_id } = await call(201, "POST", `${run}/requirements`, { description: "May I?" });
      await call(200, "POST", `${run}/requirements/${requirement_id}/resolve`, { approved: true });
      await call(200, "GET", `${run}/events`);
      await call(200, "GET", "/runs");
      await call(200, "GET", "/health");
      await call(200, "POST", "/ops/org");
      await call(200, "POST", `${run}/complete`);
    }
  };

  const follow = async () => {
    let rest = "";
    for await (const text of reader.setEncoding("utf8")) {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines) if (line.startsWith("data: ")) streamed.push(JSON.parse(line.slice(6)).id);
    }
  };

  const idleBefore = await idlePercent(child);
  const rssBefore = rssMb(child);
  const [reader, stalled] = [await open("GET", "/events/stream"), await open("GET", "/events/stream")];
  follow().catch(() => {});
  cpuBefore = cpuMs(child);
  const began = performance.now();
  const shared = `/runs/${(await call(201, "POST", "/runs", { goal: "Shared" })).run_id}`;
  const ends = await Promise.allSettled(Array.from({ length: CLIENTS }, () => client(shared)));
  const seconds = (performance.now() - began) / 1000;
  for (const { reason } of ends) if (reason !== "done") throw reason;
  stalled.destroy();
  // The runs that the load left open each log a silence, a minute after their last report. That is work, not idling.
  await sleep(SILENCE_SECONDS * 1000);
  const idleStreaming = await idlePercent(child);
  reader.destroy();
  const idleAfter = await idlePercent(child);
  const rssAfter = rssMb(child);

  // Killed outright, so that only what had reached the logs counts.
  await kill();
  const logs = readdirSync(join(root, ".work/runs")).map((id) => join(root, ".work/runs", id, "events.jsonl"));
  const lines = logs.flatMap((log) => readFileSync(log, "utf8").trim().split("\n"));
  const missingFrom = (ids) => [...acknowledged].filter((id) => !ids.has(id)).length;
  const verified = JSON.parse(
    (await measure([BIN, "verify", "--all", "--json"], { cwd: root, statuses: [0, 1] })).stdout,
  );
  latencies.sort((a, b) => a - b);
  const faults = {
    answers_5xx: failed,
    unexpected_statuses: unexpected.length,
    writes_lost: missingFrom(new Set(lines.map((line) => JSON.parse(line).id))),
    missing_from_stream: missingFrom(new Set(streamed)),
    repeated_in_stream: streamed.length - new Set(streamed).size,
    logs_that_fail: verified.logs.filter(({ ok }) => !ok).length,
  };

  report.table(
    `The daemon under ${CLIENTS} clients, by fifths of the load.`,
    Object.keys(fifths[0]),
    fifths.map(Object.values),
  );
  const figures = {
    requests: latencies.length,
    per_second: Math.round(latencies.length / seconds),
    median_ms: Math.round(latencies[latencies.length >> 1]),
    p99_ms: Math.round(latencies[Math.floor(latencies.length * 0.99)]),
    writes_acknowledged: acknowledged.size,
    logs_verified: verified.logs.length,
    ...faults,
    rss_mb_before: rssBefore,
    rss_mb_after_idling: rssAfter,
    idle_cpu_percent_before: idleBefore,
    idle_cpu_percent_with_a_stream: idleStreaming,
    idle_cpu_percent_after: idleAfter,
  };
  report.table("The whole load.", ["Measure", "Figure"], Object.entries(figures));
  for (const line of unexpected.slice(0, 10)) console.error(line);
  const total = Object.values(faults).reduce((a, b) => a + b);
  report.target("Requests failed, or writes lost or repeated, under load", "none", total, total === 0);
}

export default async function http(report) {
  const root = scratch();
  cpSync(join(PACKAGE, "examples/bookshop"), root, { recursive: true, filter: (path) => !path.endsWith(".work") });
  const daemon = await startDaemon(root, ["--expose-gc", `--import=${PROBE}`]);
  const agent = new Agent({ keepAlive: true });
  try {
    await load(report, root, agent, daemon);
  } finally {
    await daemon.kill();
    agent.destroy();
  }
}
