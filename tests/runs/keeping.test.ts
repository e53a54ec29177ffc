import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { runs, status } from "../../src/cli/views/runs.js";
import { newId } from "../../src/log/ids.js";
import { sayIn } from "../../src/text/locale.js";
import { linesOf, writeLines } from "../log/support.js";
import { cliIn } from "../support/cli.js";
import { write } from "../support/project.js";
import { latch, modelServer, send } from "../support/server.js";
import { MODEL, notesApp, opsIn } from "./support.js";

const review = async (ops, context = {}) => (await ops("review", { files: [] }, context)).run_id;
const makeOld = (path) => utimesSync(path, new Date(0), new Date(0));

test("log --follow gives each event as it comes, and ends with the run, which prune spares meanwhile", async () => {
  const [asked, released] = [latch(), latch()];
  const server = await modelServer(() => {
    asked.open();
    return released;
  });
  const ops = opsIn(notesApp(), server.env);
  const running = review(ops, { model: MODEL });
  await asked;
  expect((await ops("prune", { keep: 0 })).removed).toEqual([]);
  const heard = [];
  const onEvent = (event) => {
    heard.push(event);
    released.open();
  };
  await Promise.all([ops("log", { follow: true }, { onEvent }), running]);
  expect(heard).toEqual(ops.events());
  expect(heard.at(-1).type).toBe("run.completed");
});

test("status and runs say what stopped a run and what to do next", async () => {
  const server = await modelServer((call, response) =>
    call.speciality === "Gaps" ? send(response, 403, { error: { message: "not allowed" } }) : undefined,
  );
  const ops = opsIn(notesApp(), server.env);
  const [first, second] = [await review(ops), await review(ops, { model: MODEL })];
  const text = async (name) => ({ runs, status })[name].text(await ops(name), sayIn("en"), {}).join("\n");
  expect(await text("runs")).toMatch(new RegExp(`${second} .* blocked .*\n${first} .* completed +pass`));
  const shown = await text("status");
  expect(shown).toContain("9 completed, 1 failed");
  expect(shown).toMatch(/failed: reviewer:completeness \(completeness\) .*not allowed/);
  expect(shown).toContain(`animaworks resume ${second}`);
});

test("a damaged or lost log fails verify with exit 1, and hides no other run", async () => {
  const ops = opsIn(notesApp());
  const ids = [await review(ops), await review(ops), await review(ops)];
  const log = ops.work.runLog(ids[0]);
  writeLines(log, linesOf(log).with(2, "<<<<<<< HEAD"));
  rmSync(ops.work.runLog(ids[1]));

  expect((await ops("runs")).runs.map((run) => run.run_id)).toEqual(ids.toReversed());
  expect((await ops("why", { id: "07_review_unified.md" })).ancestors).not.toEqual([]);
  const { code, stdout } = await cliIn(ops.root)("verify", "--all");
  expect(code).toBe(1);
  expect(stdout).toMatch(/^BROKEN .*events\.jsonl:3: .*\nBROKEN .*events\.jsonl:1: .*\nOK /);
});

test("prune keeps the newest runs and those that the plan cites, and a dry run removes nothing", async () => {
  const ops = opsIn(notesApp());
  const [cited, old, newest] = [(await ops("run")).run_id, await review(ops), await review(ops)];
  write(ops.work.folder, { "cache/old.json": "{}", "cache/new.json": "{}" });
  makeOld(ops.work.path("cache/old.json"));

  const expected = { removed: [old], kept: [newest, cited], cache_entries: 1 };
  expect(await ops("prune", { keep: 1, dryRun: true })).toEqual(expected);
  expect(await ops("prune", { keep: 1 })).toEqual(expected);
  expect(readdirSync(ops.work.path("runs"))).toEqual([cited, newest]);
  expect(readdirSync(ops.work.path("cache")).filter((name) => name.endsWith(".json"))).toEqual(["new.json"]);
  expect((await ops("verify", { all: true })).ok).toBe(true);
});

test("prune removes the folder of a run that died before its first event, but not of one that is starting", async () => {
  const ops = opsIn(notesApp());
  const folders = [newId(), newId(), "my-notes"].map((name) => ops.work.path("runs", name));
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  for (const folder of [folders[0], folders[2]]) makeOld(folder);
  await ops("prune");
  expect(folders.map(existsSync)).toEqual([false, true, true]);
});
