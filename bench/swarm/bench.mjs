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
    const jobs = new Map();
    const jobOf = async (agents, shape = "flat") => {
      const key = `${agents} ${shape}`;
      if (!jobs.has(key)) jobs.set(key, await newJob(server, agents, shape));
      return jobs.get(key);
    };
    for (const part of [besidePeers, growth, crash]) await part({ server, jobOf, report, rounds });
  } finally {
    server.stop();
  }
}

/** The long runs that no target rests on are made once. */
const COLUMNS = [
  { agents: 10, repeated: NAMES },
  { agents: 100, repeated: NAMES },
  { agents: 1000, repeated: NAMES },
  { agents: 5000, repeated: NAMES },
  { agents: 10_000, repeated: [] },
  { agents: 1000, delayMs: SLOW_MS, repeated: ["AnimaWorks", "Floor"] },
];

async function besidePeers({ server, jobOf, report, rounds }) {
  const columns = {};
  for (const { agents, delayMs, repeated } of COLUMNS) {
    console.error(`swarm: ${thousands(agents)} agents, replies after ${delayMs ?? 0} ms`);
    const job = await jobOf(agents);
    const timed = (names) => each(names, (name) => timeOne(server, name, job, delayMs));
    columns[`${thousands(agents)}${delayMs ? `, ${delayMs} ms replies` : ""}`] = {
      ...(await inTurns(rounds, timed(repeated))),
      ...(await inTurns(1, timed(NAMES.filter((name) => !repeated.includes(name))))),
    };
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

async function growth({ server, jobOf, report, rounds }) {
  const shapes = {};
  for (const shape of ["flat", "deep"]) {
    const jobs = { small: await jobOf(1000, shape), large: await jobOf(10_000, shape) };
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

async function crash({ server, jobOf, report }) {
  const job = await jobOf(400);
  const runs = await inTurns(
    1,
    each(NAMES, (name) => crashOne(server, name, job, 50)),
  );
  report.table(
    "Calls made twice when a run of 400 agents is killed with SIGKILL at its 200th call, and started again.",
    NAMES,
    [NAMES.map((name) => runs[name].repeated)],
    runs,
  );
}
