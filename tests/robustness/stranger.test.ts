import { existsSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Allowance } from "../../src/daemon/allowance.js";
import { Repo } from "../../src/repo/repo.js";
import { gitDiff } from "../../src/swarm/tools/git.js";
import { git } from "../safety/support.js";
import { write } from "../support/project.js";
import { chained, isolated, operate } from "./readers.js";

it.skipIf(process.platform === "win32")("git_diff runs no program that an unpacked .git folder names", async () => {
  const root = isolated({ "a.txt": "old\n", "b.txt": "same\n", ".gitattributes": "*.txt filter=mine\n" });
  git(root, "init");
  git(root, "add", ".");
  git(root, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "First");
  git(root, "config", "filter.mine.clean", "touch filtered; cat");
  git(root, "config", "filter.mine.required", "true");
  writeFileSync(join(root, ".git/hooks/post-index-change"), "#!/bin/sh\ntouch hooked\n", { mode: 0o755 });
  write(root, { "a.txt": "new\n" });
  utimesSync(join(root, "b.txt"), 1000, 1000);

  const context = { repo: new Repo(root), job: { run: { signal: new AbortController().signal } }, allowance: 1000 };
  expect(await gitDiff.run({}, context)).toContain("-old\n+new");
  expect(["filtered", "hooked"].filter((name) => existsSync(join(root, name)))).toEqual([]);
});

it("a shipped team log whose chain is sound, and whose event is not, is named with its line", async () => {
  const event = { id: "a", type: "chat.exchanged", timestamp: "now", actor: "lead", payload: {}, parents: [] };
  const root = isolated({ ".work/team/000001.jsonl": chained(event) });
  await expect(operate(root, "inbox", { name: "lead" })).rejects.toMatchObject({
    code: "broken_log",
    message: expect.stringContaining("000001.jsonl:1: the event is not of the shape"),
  });
});

it("a shipped team log cannot raise the daily cap with a spend below zero", () => {
  const leftAfter = (usd) => {
    const records = new Map([["spend.recorded team", { day: new Date().toLocaleDateString("sv"), tokens: 0, usd }]]);
    const allowance = new Allowance({ log: { state: { records } } }, () => {});
    return allowance.pursesOf({ budget: { daily_usd: 5, daily_tokens: 1000 }, animas: {} }, "lead").at(-1).left.usd;
  };
  expect([leftAfter(2), leftAfter(-100)]).toEqual([3, 5]);
});
