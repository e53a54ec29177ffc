// AnimaWorks and its peers, each doing one job against one server, which checks that they all did the same.
import { fileURLToPath } from "node:url";
import { BIN, launch, measure, scratch } from "../support/measure.mjs";
import { REPLIES, REVIEW, swarmFiles } from "../support/swarm.mjs";

export const CONCURRENCY = 32;

const peer = (name, env) => {
  const script = fileURLToPath(new URL(`peers/${name}.mjs`, import.meta.url));
  return { files: ({ workload }) => [["workload.json", workload]], start: [script], resume: [script, "resume"], env };
};

export const RUNNERS = {
  AnimaWorks: { files: ({ chart }) => swarmFiles(chart), start: REVIEW, resume: [BIN, "resume", "--json"] },
  Floor: peer("floor"),
  LangGraph: peer("langgraph"),
  "OpenAI Agents": peer("agents"),
  Mastra: peer("mastra", { MASTRA_TELEMETRY_DISABLED: "1" }),
};

/** Runs AnimaWorks once, unmeasured, to learn the requests that everyone must make. */
export async function newJob(server, agents, shape = "flat") {
  const chart = { agents, shape, concurrency: CONCURRENCY };
  await server.script({ replies: REPLIES, record: true });
  const { stdout } = await inFolder(server, RUNNERS.AnimaWorks, { chart }, (options) => measure(REVIEW, options));
  const { bodies, ...expected } = await server.seen();
  if (expected.distinct !== agents || expected.calls !== agents)
    throw new Error(`${agents} agents made ${expected.calls} calls, ${expected.distinct} of them distinct.`);
  return { chart, workload: workloadOf(bodies), expected: { ...expected, findings: faultsIn(stdout) } };
}

/** What the requests share is given once, so that no peer pays for reading it many times. */
function workloadOf(bodies) {
  const { messages, ...rest } = JSON.parse(bodies[0]);
  const systems = bodies.map((body) => JSON.parse(body).messages[0].content);
  let shared = systems[0];
  for (const system of systems) while (!system.startsWith(shared)) shared = shared.slice(0, -1);
  const positions = systems.map((system) => system.slice(shared.length));
  return JSON.stringify({ concurrency: CONCURRENCY, shared, positions, material: messages[1].content, rest });
}

/** A new folder each time, so that no cache is warm. */
function inFolder(server, runner, job, work) {
  return work({ cwd: scratch(runner.files(job)), env: { OPENAI_BASE_URL: server.url, ...runner.env } });
}

function faultsIn(stdout) {
  const { findings } = JSON.parse(stdout);
  return String(
    findings.map(({ description, sources, reporters }) => [description, reporters ?? sources.length]).sort(),
  );
}

function check(name, job, seen, stdout) {
  const { prompts, findings } = job.expected;
  if (seen.prompts !== prompts) throw new Error(`${name} sent other prompts than the recorded ones.`);
  if (faultsIn(stdout) !== findings) throw new Error(`${name} merged the replies into other findings.`);
  if (seen.peak > CONCURRENCY) throw new Error(`${name} had ${seen.peak} calls open at once.`);
}

export async function timeOne(server, name, job, delayMs) {
  await server.script({ replies: REPLIES, delayMs });
  const runner = RUNNERS[name];
  const { seconds, cpu, mb, stdout } = await inFolder(server, runner, job, (options) => measure(runner.start, options));
  const [seen, { calls, bytes }] = [await server.seen(), job.expected];
  // A framework may add a field such as `"stream":false`.
  if (seen.calls !== calls || Math.abs(seen.bytes / bytes - 1) > 0.005)
    throw new Error(`${name} made ${seen.calls} calls of ${seen.bytes} bytes, and not ${calls} of ${bytes}.`);
  check(name, job, seen, stdout);
  return { seconds, cpu, mb };
}

/** Kills it halfway and starts it again. Gives how many calls were made twice. */
export async function crashOne(server, name, job, delayMs) {
  await server.script({ replies: REPLIES, delayMs });
  const runner = RUNNERS[name];
  const { stdout } = await inFolder(server, runner, job, async (options) => {
    const { child, done } = launch(runner.start, options);
    await Promise.race([server.reached(job.chart.agents / 2), done]);
    child.kill("SIGKILL");
    const { status, stderr } = await done;
    if (status !== null) throw new Error(`${name} exited with ${status} before it could be killed: ${stderr}`);
    return measure(runner.resume, options);
  });
  const seen = await server.seen();
  // Calls of the killed process may still be open when the next one begins.
  check(name, job, { ...seen, peak: 0 }, stdout);
  return { repeated: seen.calls - job.expected.calls };
}
