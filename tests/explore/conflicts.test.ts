import { expect, it } from "vitest";
import { createExplorer } from "../../src/checks/explore/index.js";
import { bundleOf } from "../../src/reduce/bundle.js";
import { settleFacts } from "../../src/reduce/facts.js";
import { valuesAgree } from "../../src/reduce/likeness.js";
import { Repo } from "../../src/repo/repo.js";
import { sayIn } from "../../src/text/locale.js";
import { project } from "../support/project.js";

/** Runs rules as one explorer, and then the reduce. */
async function settle(files, rules = ["manifests", "stated-versions"], locale = "en") {
  const say = sayIn(locale);
  const found = await createExplorer(new Repo(project(files)), say)(rules);
  const facts = found.facts.map((fact, i) => ({ ...fact, original_id: `F${i}`, origin: "rule", verified: true }));
  const settled = settleFacts(bundleOf({ agent_id: "explorer:tech", facts, findings: [] }), say);
  const told = settled.conflicts.map(({ subject, source_a: a, source_b: b }) => `${subject}: ${a.value} / ${b.value}`);
  return { ...settled, told, questions: found.questions };
}

it.each([
  ["18+", "20", true],
  [">=3.9,<3.12", "3.12", false],
  ["^18 || ^20", "20.1.0", true],
  ["~> 7.1", "8", false],
  ["<18", "18", false],
  ["16 - 18", "18.4", true],
])("understands the range %s beside %s", (a, b, agree) => {
  expect([valuesAgree("runtime", a, b), valuesAgree("runtime", b, a)]).toEqual([agree, agree]);
});

const APP = { "package.json": { dependencies: { react: "^18.2.0", next: "14" }, engines: { node: "20.x" } } };

it.each(["Built with **React** 17.", "![](https://img.shields.io/badge/React-17-blue?logo=react)", "React 17 を使用"])(
  "lets the manifest prevail over the README's %s, and names both places",
  async (line) => {
    const { conflicts, facts, told } = await settle({ ...APP, "README.md": `# Shop\n${line}` });
    expect(told).toEqual(["framework react: ^18.2.0 / 17"]);
    expect(conflicts[0].reasoning).toBe("Confidence: high (package.json:3) over low (README.md:2)");
    expect(facts.find(({ key }) => key === "react").value).toBe("^18.2.0");
  },
);

it("sees no conflict in a floor, a minor version, the past, an example or an everyday word", async () => {
  const readme = `Node 18+\nNode.js v16 or later\nNode 14 以上\nNode.js V8 heap\nthe next 3 steps
We migrated from Next.js 12.\n\`\`\`\nnext 11\n\`\`\`\nReact 18.0\n## Changelog\nNext.js 13`;
  expect((await settle({ ...APP, "README.md": readme })).told).toEqual([]);
});

it("sees a conflict between a pin and an image, though both fit the manifest's range", async () => {
  const { told, conflicts } = await settle({
    "package.json": { engines: { node: ">=18" } },
    ".nvmrc": "lts/iron\n",
    Dockerfile: `ARG V=18\nFROM --platform=x node:\${V}-alpine AS build\nFROM nginx:1`,
    "api/pyproject.toml": '[project]\nrequires-python = ">=3.11"',
    "api/.tool-versions": "python 3.10.4",
  });
  expect(told).toEqual(["runtime node: 20 / 18", "runtime python: >=3.11 / 3.10.4"]);
  expect(conflicts[0].reasoning).toMatch(/\.nvmrc:1.*Dockerfile:2/);
});

it("sees no conflict between workspaces, patch releases, or a floor and a newer image", async () => {
  const { told } = await settle({
    "README.md": "React 17",
    "a/package.json": { dependencies: { react: "^18" } },
    "a/.nvmrc": "v20.1.0",
    "a/Dockerfile": "FROM node:20.9",
    "b/package.json": { dependencies: { react: "^17" } },
    "b/Dockerfile": "FROM node:18",
    "c/go.mod": "go 1.21",
    "c/Dockerfile": "FROM golang:1.22",
  });
  expect(told).toEqual([]);
});

const API = ["express-routes", "openapi"];
const SERVER = `const app = require("express")();
app.get("/v1/pets", h);\napp.get("/v1/pets/:id", h);\napp.post("/v1/pets", h);\napp.get("/about", h);`;
const documented = (more = "") => `openapi: 3.0.0
servers: [{url: "https://pets.example/v1"}]
paths:
  /pets: {get: {}}
  /pets/{pet-id}: {get: {}, delete: {}}
  /live: {get: {responses: {"101": {}}}}\n${more}`;
const endpoints = ({ facts }) => facts.filter(({ kind }) => kind === "endpoint").map(({ key }) => key);

it.each(["en", "ja"])(
  "holds OpenAPI against the code both ways in %s, and lists only what is served",
  async (locale) => {
    const found = await settle({ "app.js": SERVER, "openapi.yaml": documented() }, API, locale);
    expect(found.conflicts.map(({ subject }) => subject)).toEqual([
      "contract DELETE /v1/pets/:pet-id",
      "contract POST /v1/pets",
    ]);
    expect(found.conflicts[0].reasoning).toMatch(/app\.js:3.*openapi\.yaml:5/);
    expect(endpoints(found)).toEqual(["GET /about", "GET /v1/pets", "GET /v1/pets/:id", "POST /v1/pets"]);
  },
);

it("tells hundreds of missing operations as one conflict", async () => {
  const more = Array.from({ length: 300 }, (_, i) => `  /x${i}: {get: {}}`).join("\n");
  const { told } = await settle({ "app.js": SERVER, "openapi.yaml": documented(more) }, API);
  expect(told).toEqual([expect.stringContaining("and 296 more: not in the code"), expect.stringContaining("POST")]);
});

it("takes the endpoints from a document where the code gave none, and reads past a broken one", async () => {
  const swagger = JSON.stringify({ swagger: "2.0", basePath: "/api", paths: { "/a": { $ref: "parts.yml#/a" } } });
  const files = { "swagger.json": swagger, "parts.yml": "a: {put: {}}", "api.yml": "openapi: 3.0.0\npaths: [" };
  const found = await settle(files, API);
  expect([endpoints(found), found.told]).toEqual([["PUT /api/a"], []]);
});

it("asks about a document of another API rather than calling it a conflict", async () => {
  const found = await settle({ "app.js": SERVER, "bank-api.yml": "openapi: 3.1.0\npaths:\n  /fees: {get: {}}" }, API);
  expect([found.told, found.questions]).toEqual([[], [expect.stringContaining("bank-api.yml")]]);
});
