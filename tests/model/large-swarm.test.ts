import { setMaxListeners } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Throttle } from "../../src/model/throttle.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { FOUND, swarm } from "./support.js";

test("a large swarm begins its turns as there is room, shares its pages, and costs nothing the second time", async () => {
  const names = Array.from({ length: 130 }, (_, i) => `r${String(i).padStart(3, "0")}`);
  const animas = Object.fromEntries(names.map((name) => [name, { role: "reviewer:own", speciality: name }]));
  const files = { [STORIES]: CLEAN, "agents/own.yaml": "kind: reviewer\nprompt: Judge them.\n" };
  const { perform, calls, root } = await swarm(() => FOUND, { animas, files });
  const { findings } = await perform("review");
  expect(findings.map(({ sources }) => sources.length)).toEqual([130]);

  const { events } = await perform("log");
  const types = events.map(({ type }) => type);
  expect(types.indexOf("llm.response")).toBeLessThan(types.lastIndexOf("task.created"));
  expect(events.filter(({ payload }) => payload.rules)).toEqual([]);
  expect((await perform("verify")).ok).toBe(true);
  const { ancestors } = await perform("why", { id: findings[0].id });
  const responses = events.filter(({ type }) => type === "llm.response").map(({ id }) => id);
  expect(ancestors).toEqual(expect.arrayContaining(responses));

  const folder = join(root, ".work/06_reviewer");
  expect(readdirSync(folder)).toEqual(["own.1-100.md", "own.101-130.md"]);
  const pages = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(pages.join("").match(/(?<=what )r\d+(?= handed over)/g)).toEqual(names);
  expect(readFileSync(join(root, ".work/07_review_unified.md"), "utf8")).toMatch(
    /r100 .*\(06_reviewer\/own\.101-130\.md\)/,
  );

  expect((await perform("review")).usage).toMatchObject({ calls: 0, cached: 130 });
  expect(calls).toHaveLength(130);
});

test("turns that wait to retry keep no other turn from beginning", async () => {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const throttle = new Throttle(1, stop.signal);
  const resting = Array.from({ length: 200 }, () => throttle.admit(() => throttle.rest(3_600_000)));
  expect(await throttle.admit(async () => "begun")).toBe("begun");
  stop.abort();
  expect((await Promise.allSettled(resting)).map(({ status }) => status)).toEqual(Array(200).fill("rejected"));
});
