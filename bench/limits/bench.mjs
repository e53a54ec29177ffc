// The built CLI under a 512 MB heap: how soon it refuses input past a limit, and whether it bears input just within.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { startDaemon } from "../support/daemon.mjs";
import { BIN, inTurns, launch, scratch, timed } from "../support/measure.mjs";
import { PAST, WITHIN } from "./cases.mjs";
import { REPLIES } from "./replies.mjs";

const HEAP = "--max-old-space-size=512";
const GIVE_UP_MS = 300_000;

const ENDLESS = [
  { name: "/dev/zero", says: "16 MB", command: "aggregate", file: "/dev/zero" },
  {
    ...{ name: "A named pipe with no writer", says: "is a pipe", command: "aggregate", file: "in.md" },
    prepare: (cwd) => execFileSync("mkfifo", ["in.md"], { cwd }),
  },
];

async function run({ command, file = [], files, prepare, env }) {
  const cwd = scratch(Object.entries(files?.() ?? {}));
  prepare?.(cwd);
  const { child, done } = launch([HEAP, BIN, ...command.split(" ").concat(file)], { cwd, env });
  const timer = setTimeout(() => child.kill("SIGKILL"), GIVE_UP_MS);
  // A process that ran out of memory tells no usage.
  const ended = { cpu: Number.NaN, mb: Number.NaN, ...(await done) };
  clearTimeout(timer);
  rmSync(cwd, { recursive: true });
  return ended;
}

async function refusal(rounds, given, status = 2) {
  const { it } = await inTurns(rounds, { it: () => run(given) });
  const { stdout, stderr, ...figures } = it;
  return { name: given.name, ...figures, ok: it.status === status && (stderr + stdout).includes(given.says) };
}

async function refusedReply(rounds, { name, says, streams, send }) {
  const server = createServer((request, response) => request.resume().on("end", () => send(response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, ANIMAWORKS_MODEL: "mock" };
  const files = () => ({ "config.json": '{"animas": {"ann": {}}}' });
  const result = await refusal(
    rounds,
    { name, says, env, files, command: streams ? "chat ann Hello" : "ask Hello" },
    3,
  );
  server.closeAllConnections();
  server.close();
  return result;
}

async function refusedBody() {
  const daemon = await startDaemon(scratch(), [HEAP]);
  const request = { method: "POST", headers: { authorization: `Bearer ${daemon.token}` }, body: Buffer.alloc(2 ** 23) };
  let status;
  const ms = await timed(async () => ({ status } = await fetch(`${daemon.url}/ops/reload`, request)));
  await daemon.kill();
  return { name: "An HTTP body of 8 MB (the request alone)", seconds: ms / 1000, ok: status === 413 };
}

export default async function benchLimits(report, { rounds }) {
  const [past, within] = [[], []];
  for (const given of [...PAST, ...(process.platform === "win32" ? [] : ENDLESS)])
    past.push(await refusal(rounds, given));
  for (const reply of REPLIES) past.push(await refusedReply(rounds, reply));
  past.push(await refusedBody());
  table(report, "Past a limit, under a 512 MB heap. Each is a whole process.", "Refused", past);

  for (const given of WITHIN) {
    const { status, seconds, cpu, mb } = await run(given);
    within.push({ name: given.name, seconds, cpu, mb, ok: status === 0 || status === 1 });
  }
  table(report, "Just within a limit, under a 512 MB heap. One run each.", "Worked", within);

  for (const [measure, all] of Object.entries({ "Refused past a limit": past, "Worked within a limit": within })) {
    const good = all.filter(({ ok }) => ok).length;
    report.target(measure, `all ${all.length}`, String(good), good === all.length);
  }
  // On a busy machine the clock runs ahead of the CPU, and on an idle one the threads' CPU runs ahead of the clock.
  const isReply = ({ name }) => REPLIES.some((reply) => reply.name === name);
  const groups = { "an input": past.filter((it) => !isReply(it)), "a reply": past.filter(isReply) };
  for (const [what, all] of Object.entries(groups)) {
    const slowest = Math.max(...all.map(({ seconds, cpu = seconds }) => Math.min(seconds, cpu)));
    const measure = `Slowest refusal of ${what}, by the lesser of clock and CPU`;
    report.target(measure, "under 1 s", `${slowest.toFixed(2)} s`, slowest < 1);
  }
}

function table(report, title, outcome, results) {
  const cell = (figure, digits, unit) => (figure === undefined ? "" : `${figure.toFixed(digits)} ${unit}`);
  const rows = results.map(({ name, ok, seconds, cpu, mb }) => [
    ...[name, ok ? "yes" : "**no**"],
    ...[cell(seconds, 2, "s"), cell(cpu, 2, "s"), cell(mb, 0, "MB")],
  ]);
  report.table(title, ["Input", outcome, "Clock", "CPU", "Peak memory"], rows, results);
}
