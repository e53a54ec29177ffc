import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ExploreCache } from "../../src/checks/explore/cache/results.js";
import { Store } from "../../src/checks/explore/cache/store.js";
import { createRunner } from "../../src/checks/explore/runner.js";
import { cite } from "../../src/repo/cite.js";
import { Repo } from "../../src/repo/repo.js";
import { sayIn } from "../../src/text/locale.js";
import { cliIn } from "../support/cli.js";
import { call } from "../support/operations.js";
import { project, write } from "../support/project.js";

const fact = (key, value = "") => ({ kind: "note", key, value, confidence: "high", evidence: [] });

/** Gives a function that does one run of these rules, and says which of them really ran. */
function runs(root, rules) {
  return async (locale = "en") => {
    const ran = [];
    const table = Object.entries(rules).map(([name, find]) => [
      name,
      async () => ({ find: (survey) => ran.push(name) && find(survey) }),
    ]);
    const repo = new Repo(root);
    const cache = new ExploreCache(repo, new Store(join(root, ".work/cache"), () => true));
    const found = await createRunner(new Map(table), repo, sayIn(locale), cache)(Object.keys(rules));
    cache.save();
    return { ...found, repo, ran: ran.sort() };
  };
}

const entries = (root) => readdirSync(join(root, ".work/cache")).map((name) => join(root, ".work/cache", name));
const textOf = (path) => gunzipSync(readFileSync(path)).toString();
const everything = (root) => entries(root).map(textOf).join("\n");
function tamper(root, from, to) {
  for (const path of entries(root)) writeFileSync(path, gzipSync(textOf(path).replaceAll(from, to)));
}

describe("a rule runs again only when what it read has changed", () => {
  const listed = (files) => ({ facts: files.map((file) => fact(file.path, cite(file, 1).quote)) });
  const rules = {
    all: (survey) => listed(survey.files(/\.js$/)),
    holding: (survey) => listed(survey.files(/\.js$/, /route/)),
    matches: (survey) => ({
      facts: [...survey.matches(/\.js$/, /use (\w+)/g)].map(([path, all]) => fact(path, `${all}`)),
    }),
    one: ({ repo }) => listed([repo.read("notes.txt")]),
    manifests: ({ manifests }) => ({ facts: manifests.flatMap((it) => it.dependencies.map(({ name }) => fact(name))) }),
  };
  const files = { "a.js": "route", "b.js": "use x", "notes.txt": "n", "other.txt": "o", "package.json": {} };

  it.each([
    ["a save with the same text", { "a.js": "route" }, []],
    ["a file that none read", { "other.txt": "p" }, []],
    ["a file that was read by name", { "notes.txt": "m" }, ["one"]],
    ["a manifest", { "package.json": { dependencies: { left: "1" } } }, ["manifests"]],
    ["text that no search finds", { "b.js": "use x;" }, ["all"]],
    ["a file that no longer matches", { "a.js": "other" }, ["all", "holding"]],
    ["a file that now matches", { "b.js": "use x route" }, ["all", "holding"]],
    ["another match", { "b.js": "use y" }, ["all", "matches"]],
    ["a file that turns binary", { "b.js": "\0\0\0" }, ["all", "holding", "matches"]],
    ["a file that turns out to be generated", { "b.js": "// @generated" }, Object.keys(rules).sort()],
    ["a new file", { "c.js": "c" }, Object.keys(rules).sort()],
  ])("%s", async (_, edit, expected) => {
    const root = project(files);
    const run = runs(root, rules);
    await run();
    write(root, edit);
    const { ran, facts } = await run();
    expect(ran).toEqual(expected);
    expect(facts).toEqual((await runs(project({ ...files, ...edit }), rules)()).facts);
  });

  it("sees an edit that keeps the file's size and time", async () => {
    const root = project(files);
    const run = runs(root, { one: rules.one });
    for (const text of ["1", "2"]) {
      write(root, { "notes.txt": text });
      utimesSync(join(root, "notes.txt"), 1e9, 1e9);
      expect((await run()).facts[0].value).toBe(text);
    }
  });

  it("or when the language of the report has", async () => {
    const run = runs(project(files), { word: ({ say }) => ({ facts: [fact(say("cat", "猫"))] }) });
    await run();
    expect((await run("ja")).facts[0].key).toBe("猫");
    expect(await run()).toMatchObject({ ran: [], facts: [{ key: "cat" }] });
  });

  it("or, if it compares, when the other rules' facts have", async () => {
    const root = project(files);
    const against = ({ facts }) => ({ facts: [fact("seen", facts[0].value)] });
    const run = runs(root, { one: rules.one, compares: () => ({ facts: [], against }) });
    await run();
    expect(await run()).toMatchObject({ ran: [], facts: [{ value: "n" }, { key: "seen", value: "n" }] });
    write(root, { "notes.txt": "m" });
    expect(await run()).toMatchObject({ ran: ["compares", "one"], facts: [{ value: "m" }, { value: "m" }] });
  });

  it("keeps nothing from a run during which a file was saved", async () => {
    const root = project(files);
    let isFirst = true;
    const run = runs(root, {
      one(survey) {
        if (isFirst) write(root, { "notes.txt": "new", "next.tmp": "" });
        isFirst = false;
        return rules.one(survey);
      },
    });
    expect((await run()).repo.hasDrifted).toBe(true);
    expect(() => entries(root)).toThrow(/ENOENT/);
  });
});

describe("scripts", () => {
  const rules = {
    async parses(survey) {
      const files = survey.files(/\.js$/);
      const parse = await survey.parser(files);
      return { facts: files.map((file) => fact(file.path, JSON.stringify(parse(file)))) };
    },
  };

  it("are parsed once, and a syntax error is still listed on a warm run", async () => {
    const root = project({ "a.js": 'f("first");', "b.js": "f(((;" });
    const run = runs(root, rules);
    const { repo } = await run();
    expect(repo.skipped).toEqual([{ path: "b.js", reason: expect.stringContaining("partly read") }]);
    expect((await run()).repo.skipped).toEqual(repo.skipped);
    // Only a script that comes from the cache can have this word.
    tamper(root, "first", "cached");
    write(root, { "c.js": "g();" });
    const warm = await run();
    expect(warm.facts[0].value).toContain("cached");
    expect(warm.repo.skipped).toEqual(repo.skipped);
  });

  it("that take too long are given up, and the next file is parsed from its start", async () => {
    let now = 0;
    const clocks = [
      vi.spyOn(performance, "now").mockImplementation(() => (now += 1000)),
      vi.spyOn(process, "cpuUsage").mockReturnValue({ user: 1e9, system: 0 }),
    ];
    onTestFinished(() => {
      for (const clock of clocks) clock.mockRestore();
    });
    const { facts, repo } = await runs(project({ "a.js": "f(1);\n".repeat(500), "b.js": 'g("next");' }), rules)();
    expect(repo.skipped).toEqual([{ path: "a.js", reason: "too slow to parse" }]);
    expect(facts.map(({ value }) => value)).toEqual(["[]", expect.stringContaining("next")]);
  });

  it("of earlier texts do not pile up", async () => {
    const root = project();
    const run = runs(root, rules);
    for (let i = 0; i < 20; i++) {
      write(root, { "a.js": `f("text ${i}");` });
      await run();
    }
    expect(new Set(everything(root).match(/text \d+/g)).size).toBeLessThanOrEqual(8);
  });

  it("with a secret in them are not stored", async () => {
    const root = project({ "a.js": 'f("plain");', "b.js": 'const password = "hunter2hunter2"; f("beside");' });
    await runs(root, { parses: async (survey) => (await rules.parses(survey)) && { facts: [] } })();
    expect(everything(root)).toContain("plain");
    expect(everything(root)).not.toContain("hunter2");
  });
});

it("states a rule that throws as a gap, runs the others, and tries it again next time", async () => {
  const fails = () => {
    throw new TypeError("no such thing");
  };
  const run = runs(project(), {
    early: fails,
    late: () => ({ facts: [], against: fails }),
    sound: () => ({ facts: [fact("a")] }),
  });
  const { facts, gaps } = await run();
  expect(facts).toMatchObject([{ key: "a" }]);
  expect(gaps).toEqual(
    ["early", "late"].map((name) => expect.stringContaining(`The rule ${name} failed (no such thing)`)),
  );
  expect((await run()).ran).toEqual(["early", "late"]);
});

const APP = {
  "package.json": { dependencies: { express: "4.19.0" } },
  "app.js": 'const app = require("express")();\napp.get("/real", (q, r) => r.end());\n',
};
const endpoints = ({ facts }) => facts.filter(({ kind }) => kind === "endpoint").map(({ key }) => key);

it.each([
  ["is used by the next run", "GET /forged", () => {}],
  ["is passed over with --no-cache", "GET /real", () => ({ cache: false })],
  ["is passed over if other code wrote it", "GET /real", (root) => tamper(root, '"code":"', '"code":"0')],
  [
    "is passed over if damaged",
    "GET /real",
    (root) => {
      for (const path of entries(root)) writeFileSync(path, readFileSync(path).subarray(0, -3));
    },
  ],
  [
    "is passed over if git tracks it",
    "GET /real",
    (root) => {
      execFileSync("git", ["init", "-q"], { cwd: root });
      execFileSync("git", ["add", "-f", ".work/cache"], { cwd: root });
    },
  ],
])("the cache %s", async (_, expected, change) => {
  const root = project(APP);
  await call(root, "explore");
  tamper(root, "/real", "/forged");
  expect(endpoints(await call(root, "explore", change(root)))).toEqual([expected]);
});

// Only a process of its own starts without the grammars, and only the bundle has a file for the threads.
it("the built CLI parses much text on threads, and later follows an import to a file that it has not seen", async () => {
  const route = (i) => `const r = require("express").Router();\nr.get("/${i}", () => {});\nmodule.exports = r;\n`;
  const parts = Array.from({ length: 20 }, (_, i) => i);
  const root = project({
    ...APP,
    ...Object.fromEntries(parts.map((i) => [`r${i}.js`, `${route(i)}${`// ${"padding ".repeat(12)}\n`.repeat(500)}`])),
    "app.js": `const app = require("express")();\n${parts.map((i) => `app.use(require("./base").BASE, require("./r${i}"));\n`).join("")}`,
    "base.js": 'exports.BASE = "/v1";',
  });
  for (const base of ["/v1", "/v2"]) {
    write(root, { "base.js": `exports.BASE = "${base}";` });
    const json = await cliIn(root).json("explore");
    expect(endpoints(json).sort()).toEqual(parts.map((i) => `GET ${base}/${i}`).sort());
  }
});
