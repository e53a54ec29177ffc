import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { holderOf, tryAcquire } from "../../src/log/lock.js";
import { newOwner, scratchPath } from "../../src/log/owner.js";
import { readEvents, verifyLog } from "../../src/log/read.js";
import { project, write } from "../support/project.js";
import { journalAt } from "./support.js";

const APPENDS = Number(process.env.ANIMAWORKS_APPENDS ?? 20);

function appender() {
  const outfile = join(project(), "appender.mjs");
  const entryPoints = [join(import.meta.dirname, "appender.ts")];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", minify: true });
  return (...args) =>
    new Promise((resolve) =>
      execFile(process.execPath, [outfile, ...args.map(String)], (error, stdout, stderr) =>
        resolve({ ids: stdout.split("\n").slice(0, -1), killed: error !== null, stderr }),
      ),
    );
}

test(`8 processes append ${APPENDS} events each, half of them killed while they hold the lock, and lose none`, {
  timeout: 300_000,
}, async () => {
  const [append, log] = [appender(), join(project(), "events.jsonl")];
  const deaths = fc.sample(fc.noBias(fc.integer({ min: 1, max: APPENDS - 1 })), { seed: 8, numRuns: 4 });
  const writer = async (i) => {
    const first = await append(log, `w${i}`, APPENDS, deaths[i] ?? -1, ...(i < 2 ? ["torn"] : []));
    expect(first).toMatchObject({ killed: i < 4, stderr: "" });
    return [...first.ids, ...(first.killed ? (await append(log, `w${i}`, APPENDS - first.ids.length)).ids : [])];
  };
  const acknowledged = (await Promise.all(Array.from({ length: 8 }, (_, i) => writer(i)))).flat();

  expect(acknowledged).toHaveLength(8 * APPENDS);
  const noted = [...readEvents(log, () => {})].filter((event) => event.type === "test.noted");
  expect(noted.map((event) => event.id).sort()).toEqual(acknowledged.sort());
  expect(verifyLog(log)).toMatchObject({ ok: true, events: 8 * APPENDS + 2 });
  expect(readdirSync(dirname(log)).filter((name) => /\.(?:tmp|lock)$/.test(name))).toEqual([]);
});

test("a torn line is on record even if the writer that set it aside dies too", async () => {
  const [append, log] = [appender(), join(project(), "events.jsonl")];
  await append(log, "first", 2, 1, "torn");
  await append(log, "second", 1, 0);
  expect(verifyLog(log)).toMatchObject({ ok: true, warnings: [expect.stringContaining("Line 2 was torn")] });
});

test("the next writer clears away what a killed one was preparing, but not what a living one is", async () => {
  const folder = project();
  const log = join(folder, "events.jsonl");
  await appender()(join(folder, "blobs", "a.json"), "w", "scratch");
  const [left] = readdirSync(join(folder, "blobs"));
  const dead = left.split(".").at(-2);
  write(folder, { [`events.jsonl.lock.${dead}.tmp/${dead}`]: "", [`events.jsonl.lock/${dead}`]: "", "mine.tmp": "" });
  const living = scratchPath("report.md");
  write(folder, { [living]: "" });

  await journalAt(log).add();
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual([
    "blobs",
    "events.jsonl",
    "events.jsonl.head",
    "mine.tmp",
    living,
  ]);
});

test("a lock has one holder until it is released", () => {
  const path = join(project(), "a.lock");
  const lock = tryAcquire(path);
  expect([holderOf(path), tryAcquire(path)]).toEqual([process.pid, undefined]);
  lock.release();
  expect(holderOf(path)).toBeUndefined();
});

test.runIf(process.platform === "linux")("a dead holder's process id, used again, does not hold its lock", () => {
  const folder = project({ [`a.lock/${newOwner().replace(/-\d+-/, "-1-")}`]: "" });
  expect(holderOf(join(folder, "a.lock"))).toBeUndefined();
});

test("a holder on another machine keeps the lock only while it touches it", () => {
  const path = join(project(), "a.lock");
  const owner = join(path, "77-1-00000000-00000000");
  mkdirSync(owner, { recursive: true });
  expect(tryAcquire(path)).toBeUndefined();
  utimesSync(owner, new Date(0), new Date(0));
  tryAcquire(path).release();
  expect(holderOf(path)).toBeUndefined();
});
