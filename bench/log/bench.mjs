// How verify, why and an append grow with the log.
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { BIN, inTurns, measure, PACKAGE, scratch, timed } from "../support/measure.mjs";
import { thousands } from "../support/report.mjs";

const SIZES = [100_000, 1_000_000];
const APPENDS = 500;
const TASK = ["task.created", "task.assigned", "llm.request", "llm.response", "task.completed"];

const outfile = join(scratch(), "journal.mjs");
buildSync({
  entryPoints: [join(PACKAGE, "src/log/journal.ts")],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
});
const { Journal } = await import(pathToFileURL(outfile));

const idOf = (n) => String(n).padStart(26, "0");

/** A goal, and then tasks of five events each, so that `why` on the goal has every other event to list. */
function draftOf(n) {
  if (n === 0) return { id: idOf(n), type: "run.started", actor: "user", payload: { goal: "Grow" } };
  const step = (n - 1) % TASK.length;
  const payload = { key: `review/quality/shard-${n}/answer-1`, model: "scripted", input_tokens: 100 };
  const parents = [idOf(step === 0 ? 0 : n - 1)];
  return { id: idOf(n), type: TASK[step], actor: "carol", task_id: idOf(n - step), payload, parents };
}

async function logOf(size) {
  const journal = new Journal(join(scratch(), "events.jsonl"), { initial: () => null, evolve: () => null });
  for (let from = 0; from < size; from += 10_000) {
    await journal.commit(() => Array.from({ length: Math.min(10_000, size - from) }, (_, i) => draftOf(from + i)));
  }
  return journal;
}

async function command(isRight, ...args) {
  const { stdout, seconds, mb } = await measure([BIN, ...args, "--json"], { cwd: scratch() });
  if (!isRight(JSON.parse(stdout))) throw new Error(`${args.join(" ")} gave a wrong answer.`);
  return { seconds, mb };
}

const COMMANDS = {
  "`verify`": (path, size) => command((it) => it.ok && it.events === size, "verify", path),
  "`why`, of the last event": (path, size) =>
    command((it) => it.ancestors.includes(idOf(0)), "why", idOf(size - 1), "--in", path),
  "`why`, of the goal (lists every event)": (path, size) =>
    command((it) => it.descendants.length === size - 1, "why", idOf(0), "--in", path),
};

export default async function log(report) {
  const journals = [await logOf(SIZES[0]), await logOf(SIZES[1])];
  const shown = ({ seconds, mb }) => `${seconds.toFixed(1)} s, ${mb.toFixed(0)} MB`;
  const rows = [];
  for (const [name, run] of Object.entries(COMMANDS)) {
    const [short, long] = [await run(journals[0].path, SIZES[0]), await run(journals[1].path, SIZES[1])];
    rows.push([name, shown(short), shown(long), (long.seconds / short.seconds).toFixed(1)]);
  }
  const sizes = journals.map(
    ({ path }, i) => `${thousands(SIZES[i])} events (${thousands(statSync(path).size / 2 ** 20)} MB)`,
  );
  report.table("Reading a log, in one run each.", ["Command", ...sizes, "Time ratio"], rows);

  const append = (journal) => async () => ({
    ms: await timed(() => journal.commit(() => [{ type: "system.heartbeat", actor: "system", payload: {} }])),
  });
  const { few, many } = await inTurns(APPENDS, { few: append(await logOf(10)), many: append(journals[1]) });
  report.table(
    `An append with its fsync, median of ${APPENDS}.`,
    ["After 10 events", `After ${thousands(SIZES[1])}`],
    [[few, many].map(({ ms }) => `${ms.toFixed(2)} ms`)],
  );
}
