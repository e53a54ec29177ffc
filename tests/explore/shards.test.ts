import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { shardFinder, shardSources } from "../../src/repo/shards.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";
import { modelServer } from "../support/server.js";

const sources = (folder, count, loc = 10) =>
  Array.from({ length: count }, (_, i) => ({ path: `${folder}f${String(i).padStart(4, "0")}.ts`, loc }));
const brief = (shards) => shards.map(({ id, files }) => `${id} ${files}`);

it("shards only past 150 files or 20,000 lines", () => {
  expect(brief(shardSources([...sources("a/", 75), ...sources("b/", 75)], []))).toEqual(["all 150"]);
  expect(brief(shardSources([...sources("a/", 76), ...sources("b/", 75)], []))).toEqual(["a 76", "b 75"]);
  expect(brief(shardSources([...sources("a/", 1, 10_000), ...sources("b/", 1, 10_000)], []))).toEqual(["all 2"]);
  expect(brief(shardSources([...sources("a/", 1, 10_001), ...sources("b/", 1, 10_000)], []))).toEqual(["a 1", "b 1"]);
});

it("keeps a workspace whole where it would split a plain folder", () => {
  const files = [...sources("api/", 40), ...sources("web/a/", 80), ...sources("web/b/", 80)];
  expect(brief(shardSources(files, [{ path: "web/" }]))).toEqual(["api 40", "web 160"]);
  expect(brief(shardSources(files, []))).toEqual(["a 120", "b 80"]);
});

it("splits one flat folder evenly, into four shards at most", () => {
  expect(brief(shardSources(sources("src/", 2000), []))).toEqual(["src 500", "src-2 500", "src-3 500", "src-4 500"]);
});

it("puts every file in exactly one shard, whatever the tree", () => {
  const folder = fc.array(fc.constantFrom("a/", "a-b/", "src/", "#/"), { maxLength: 3 }).map((parts) => parts.join(""));
  const tree = fc.uniqueArray(fc.tuple(folder, fc.nat(60), fc.nat(900)), { selector: ([path]) => path });
  const property = fc.property(tree, (folders) => {
    const files = folders.flatMap((args) => sources(...args)).sort((a, b) => (a.path < b.path ? -1 : 1));
    const shards = shardSources(files, []);
    const shardOf = shardFinder(shards);
    const misplaced = files.filter(({ path }) => {
      const holders = shards.flatMap((shard) => shard.paths.filter((start) => path.startsWith(start)).map(() => shard));
      return holders.length !== 1 || holders[0] !== shardOf(path);
    });
    expect(misplaced).toEqual([]);
    expect(shards.reduce((sum, shard) => sum + shard.files, 0)).toBe(files.length);
    expect(new Set(shards.map(({ id }) => id)).size).toBe(shards.length);
    expect(shards.length).toBeLessThanOrEqual(4);
  });
  fc.assert(property, { seed: 8, numRuns: 60 });
});

function monorepo(lines) {
  return project({
    "backend/package.json": { dependencies: { express: "4.19.0" } },
    "backend/app.js": `const express = require("express");\nconst app = express();\napp.get(require("../frontend/urls").ORDERS, (q, r) => r.end());\n`,
    "backend/filler.css": "a {}\n".repeat(lines),
    "frontend/package.json": { dependencies: { react: "18.2.0" } },
    "frontend/urls.js": 'exports.ORDERS = "/api/orders";\n',
    "frontend/filler.css": "a {}\n".repeat(lines),
  });
}

it("names the shard in a fact's sources, and finds the same facts as without shards", async () => {
  const root = monorepo(10_000);
  const { facts } = await call(root, "explore");
  const agents = (key) => facts.find((fact) => fact.key === key).sources.map(({ agent_id }) => agent_id);
  expect(agents("react")).toEqual(["explorer:tech#frontend"]);
  expect(agents("GET /api/orders")).toContain("explorer:integration#backend");
  const bare = (all) => all.map(({ sources: _, ...fact }) => fact);
  expect(bare(facts)).toEqual(bare((await call(monorepo(1), "explore")).facts));

  const { shards } = JSON.parse(readFileSync(join(root, ".work/00_scope_manifest.json"), "utf8"));
  expect(shards).toEqual([
    { id: "backend", paths: ["backend/"], files: 2, loc: 10_003 },
    { id: "frontend", paths: ["frontend/"], files: 2, loc: 10_001 },
  ]);
  const pages = ["domain.md", "integration.md", "nfr.md", "tech.md", "ui.md"];
  expect(readdirSync(join(root, ".work/01_explorer")).sort()).toEqual(pages);
});

it("shows a model one shard at a time, with only its files and facts", async () => {
  const evidence = [{ path: "frontend/urls.js", line: 1, quote: "exports.ORDERS" }];
  const { calls, env } = await modelServer(({ schema, text }) =>
    schema && text.includes("frontend/urls.js")
      ? { facts: [{ kind: "pattern", key: "shared URLs", evidence }], open_questions: [] }
      : undefined,
  );
  const config = { animas: { ann: { supervisor: null, role: "explorer:tech" } } };
  const { facts } = await call(monorepo(10_000), "explore", {}, { env, model: "test-model", config });
  const shown = calls
    .filter(({ schema }) => schema)
    .map(({ text }) =>
      ["backend/app.js", "dependency express", "frontend/urls.js", "dependency react"].filter((words) =>
        text.includes(words),
      ),
    );
  expect(shown.sort()).toEqual([
    ["backend/app.js", "dependency express"],
    ["frontend/urls.js", "dependency react"],
  ]);
  expect(facts.find(({ key }) => key === "shared URLs")).toMatchObject({
    verified: true,
    sources: [{ agent_id: "explorer:tech#frontend" }],
  });
});
