import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { parse as parseJsonc } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packagedSchemas } from "../../scripts/schemas/schemas.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";

const PACKAGE = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(PACKAGE, path), "utf8");
const filesIn = (folder, name) =>
  readdirSync(join(PACKAGE, folder), { recursive: true }).flatMap((it) => (name.test(it) ? `${folder}/${it}` : []));
const samplesIn = (language, pages) =>
  pages
    .flatMap((page) => read(`docs/${page}.md`).split(`\`\`\`${language}\n`).slice(1))
    .map((it) => it.split("```")[0]);

// Strict about keywords, so that no editor's own slips in.
const ajv = new Ajv({ allowUnionTypes: true, validateSchema: false, code: { optimize: false } });
const [config, role] = ["config", "role"].map((name) => ajv.compile(JSON.parse(read(`schemas/${name}.schema.json`))));
const faultsOf = (fits, data) => (fits(data) ? [] : fits.errors);

describe("the JSON Schemas in schemas/", () => {
  test("are current, and shipped", () => {
    const stored = filesIn("schemas", /./).map((path) => [path.slice("schemas/".length), JSON.parse(read(path))]);
    expect(Object.fromEntries(stored), "Run `node scripts/schemas/write.mjs`").toEqual(packagedSchemas());
    expect(JSON.parse(read("package.json")).files).toContain("schemas");
  });

  test("take the packaged files and the manual's examples", () => {
    const configs = [
      ...["config.json", ...filesIn("templates", /config\.json$/)].map(read),
      ...samplesIn("json", ["configuration", "daemon", "models", "tasks"]),
    ];
    const roleFiles = ["agents", "templates"].flatMap((folder) => filesIn(folder, /\.yaml$/));
    const roles = [...roleFiles.map(read), ...samplesIn("yaml", ["roles"])];
    expect(Math.min(configs.length - 7, roles.length - 19)).toBeGreaterThan(0);
    expect(configs.flatMap((text) => faultsOf(config, parseJsonc(text)))).toEqual([]);
    expect(roles.flatMap((text) => faultsOf(role, parse(text)))).toEqual([]);
    expect(faultsOf(config, { "//": "", animas: { a: { specialty: "x", supervisor: null }, b: null } })).toEqual([]);
  });

  test.each([
    { anmias: {} },
    { gate: { p1: 0 } },
    { gate: { model_findings: "advisary" } },
    { rules: { "vague-word": "P3" } },
    { animas: { a: { supervisr: "b" } } },
    { animas: { a: { cron: [{ task: "x" }] } } },
  ])("refuse the config %j", (data) => expect(config(data)).toBe(false));

  test.each([
    "{ name: x }",
    "{ kind: reviwer }",
    "{ kind: reviewer, promt: x }",
    "{ kind: reviewer, prompt: { jp: x } }",
    "{ kind: reviewer, tools: [read_files] }",
    "{ kind: reviewer, rules: [vague-words] }",
    "{ kind: reviewer, rules: [{ name: x }] }",
    "{ kind: reviewer, rules: [{ name: x, words: a, pattern: b }] }",
    "{ kind: reviewer, rules: [{ name: x, words: a, severty: P0 }] }",
    "{ kind: reviewer, rules: [{ name: x, words: a, return_phase: 5 }] }",
  ])("refuse the role %s", (text) => expect(role(parse(text))).toBe(false));

  test("init names the schema where the package is installed in the project, and the config still loads", async () => {
    const schema = "node_modules/animaworks/schemas/config.schema.json";
    const named = async (files, file = "config.json") => {
      const [root, warnings] = [project(files), []];
      const flags = { config: file === "config.json" ? undefined : file, warn: (it) => warnings.push(it) };
      await call(root, "init", {}, flags);
      expect([(await call(root, "org", {}, flags)).animas.length > 1, warnings]).toEqual([true, []]);
      return JSON.parse(readFileSync(join(root, file), "utf8")).$schema;
    };
    expect(await named({})).toBeUndefined();
    expect(await named({ [schema]: "{}" })).toBe(`./${schema}`);
    expect(await named({ [schema]: "{}" }, "ci/team.json")).toBe(`../${schema}`);
  });
});
