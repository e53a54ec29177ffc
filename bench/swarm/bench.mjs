// N agents make one call each, 32 at a time, and their replies are merged: by the built CLI, and by each peer.
import { inTurns } from "../support/measure.mjs";
import { thousands } from "../support/report.mjs";
import { startServer } from "../support/server.mjs";
import { CONCURRENCY, crashOne, newJob, RUNNERS, timeOne } from "./runners.mjs";

const NAMES = Object.keys(RUNNERS);
const SLOW_MS = 200;

const each = (names, make) => Object.fromEntries(names.map((name) => [name, () => make(name)]));
const cell = ({ seconds, cpu, mb }) => `${seconds.toFixed(1)} / ${cpu.toFixed(1)} / ${mb.toFixed(0)}`;
const times = (ratio) => `${ratio.toFixed(2)} ×`;

export default async function swarm(report, { rounds }) {
  const server = await startServer();
  try {
    await besidePeers(server, report, rounds);
    await growth(server, report, rounds);
    await crash(server, report, rounds);
  } finally {
    server.stop();
  }
}

async function besidePeers(server, report, rounds) {
  const columns = {};
  for (const [agents, delayMs] of [[10], [100], [1000], [5000], [1000, SLOW_MS]]) {
    const job = await newJob(server, agents);
    const title = `${thousands(agents)}${delayMs ? `, ${delayMs} ms replies` : ""}`;
    columns[title] = await inTurns(
      rounds,
      each(NAMES, (name) => timeOne(server, name, job, delayMs)),
    );
  }
  report.table(
    `Wall seconds / CPU seconds / peak MB, ${CONCURRENCY} calls at a time. Replies are instant unless it says otherwise.`,
    ["Agents", ...Object.keys(columns)],
    NAMES.map((name) => [name, ...Object.values(columns).map((runs) => cell(runs[name]))]),
    columns,
  );

  const { AnimaWorks: ours, Floor: floor, LangGraph: graph, ...others } = columns["5,000"];
  const cpu = ours.cpu / floor.cpu;
  report.target("CPU at 5,000 agents", "at most the floor's", times(cpu), cpu <= 1);
  for (const [name, { seconds }] of Object.entries({ LangGraph: graph, ...others })) {
    const lead = seconds / ours.seconds;
    const [target, met] = name === "LangGraph" ? ["at least 2.5 × as fast", lead >= 2.5] : ["faster", lead > 1];
    report.target(`Wall time at 5,000 agents, against ${name}`, target, `${times(lead)} as fast`, met);
  }
  const slow = Object.values(columns).at(-1);
  const wait = slow.AnimaWorks.seconds / slow.Floor.seconds;
  report.target(
    `Wall time at 1,000 agents, ${SLOW_MS} ms replies`,
    "at most 1.1 × the floor's",
    times(wait),
    wait <= 1.1,
  );
}

async function growth(server, report, rounds) {
  const shapes = {};
  for (const shape of ["flat", "deep"]) {
    const jobs = { small: await newJob(server, 1000, shape), large: await newJob(server, 10_000, shape) };
    const { small, large } = await inTurns(
      rounds,
      each(Object.keys(jobs), (size) => timeOne(server, "AnimaWorks", jobs[size])),
    );
    const ratio = large.seconds / small.seconds;
    shapes[shape] = { small, large, ratio };
    report.target(
      `10,000 agents against 1,000, ${shape} chart`,
      "at most 12 × the time, under 500 MB",
      `${times(ratio)}, ${large.mb.toFixed(0)} MB`,
      ratio <= 12 && large.mb < 500,
    );
  }
  report.table(
    "AnimaWorks by the chart's shape. Wall seconds / CPU seconds / peak MB.",
    ["Chart", "1,000 agents", "10,000 agents", "Time"],
    Object.entries(shapes).map(([shape, { small, large, ratio }]) => [shape, cell(small), cell(large), times(ratio)]),
    shapes,
  );
}

async function crash(server, report, rounds) {
  const job = await newJob(server, 400);
  const runs = await inTurns(
    rounds,
    each(NAMES, (name) => crashOne(server, name, job, 50)),
  );
  report.table(
    "Calls made twice when a run of 400 agents is killed with SIGKILL at its 200th call, and started again.",
    NAMES,
    [NAMES.map((name) => runs[name].repeated)],
    runs,
  );
}
