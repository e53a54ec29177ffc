// How every suite runs and measures a process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = process.env.ANIMAWORKS_BIN ?? join(PACKAGE, "dist/cli/main.js");
const USAGE = fileURLToPath(new URL("usage.cjs", import.meta.url));

let top;

/** A new folder that holds these pairs of a path and its text, and is removed when the bench exits. */
export function scratch(files = []) {
  if (!top) {
    top = mkdtempSync(join(tmpdir(), "animaworks-bench-"));
    process.on("exit", () => rmSync(top, { recursive: true, force: true }));
  }
  const root = mkdtempSync(join(top, "folder-"));
  for (const [path, content] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/**
 * Starts `node ...args` with an empty HOME and no variable but those in `env`. `done` gives the whole process's
 * `seconds`, `cpu` seconds and peak `mb`, with its `status`, `stdout` and `stderr`.
 * @param options.usage false to preload nothing, for runs of milliseconds. There is then no `cpu` or `mb`
 */
export function launch(args, { cwd, env, usage = true } = {}) {
  const options = { cwd, env: { HOME: env?.HOME ?? scratch(), ...env }, stdio: ["ignore", "pipe", "pipe", "pipe"] };
  const began = performance.now();
  const child = spawn(process.execPath, usage ? [`--require=${USAGE}`, ...args] : args, options);
  const exit = once(child, "exit").then(([status]) => ({ status, seconds: (performance.now() - began) / 1000 }));
  const done = Promise.all([exit, ...child.stdio.slice(1).map((stream) => text(stream))]).then(
    ([ended, stdout, stderr, used]) => ({ ...ended, ...JSON.parse(used || "{}"), stdout, stderr }),
  );
  return { child, done };
}

/** As `launch`, to the end. Throws unless the exit code is one of `statuses`. */
export async function measure(args, { statuses = [0], ...options } = {}) {
  const run = await launch(args, options).done;
  if (statuses.includes(run.status)) return run;
  throw new Error(`node ${args.join(" ")} exited with ${run.status}:\n${(run.stderr || run.stdout).slice(-2000)}`);
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median of each number that the runs hold. Whatever else they hold is taken from the last. */
export function medianOf(runs) {
  const fields = Object.entries(runs.at(-1));
  return Object.fromEntries(
    fields.map(([key, last]) => [key, typeof last === "number" ? median(runs.map((run) => run[key])) : last]),
  );
}

/** Runs each of `{name: measurement}` in turn, so that a change in the machine's load falls on all alike. Gives medians. */
export async function inTurns(rounds, measurements) {
  const all = Object.entries(measurements).map(([name, take]) => ({ name, take, runs: [] }));
  for (let round = 0; round < rounds; round++) for (const { take, runs } of all) runs.push(await take());
  return Object.fromEntries(all.map(({ name, runs }) => [name, medianOf(runs)]));
}

/** How long some work in this process takes, in milliseconds. */
export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
