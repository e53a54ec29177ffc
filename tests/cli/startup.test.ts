import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, bookshop, CLEAN, cliIn, STORIES } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";

/** Notes each chunk that the CLI compiles, and each package that it takes from outside the bundle. */
const PROBE = `
const vm = require("node:vm");
const chunks = [];
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    if (options?.filename) chunks.push({ name: options.filename, hasBytecode: this.cachedDataRejected === false });
  }
};
process.on("exit", () => {
  const packages = Object.keys(require.cache).filter((path) => path !== __filename && path !== process.argv[1]);
  require("node:fs").writeFileSync(__dirname + "/loaded.json", JSON.stringify({ chunks, packages }));
});`;

/** Words that only the code of each holds. */
const HEAVY = {
  zod: '"$ZodType"',
  markdown: "MarkdownIt",
  rules: "never mention",
  undici: "undici/lib/",
  prices: "claude-3-haiku",
  ajv: "ajv/dist/compile",
  gherkin: "GherkinLine",
  csv: "CSV_INVALID_OPTION",
  graphql: "GraphQLError",
  hono: "HonoRequest",
  parsers: "tree-sitter-",
};
const codeOf = (name) => readFileSync(join(dirname(BIN), name), "utf8");
const heavyIn = (names) => {
  const code = names.map(codeOf).join();
  return Object.keys(HEAVY).filter((key) => code.includes(HEAVY[key]));
};

async function loadedBy(root, args) {
  const probe = project({ "probe.cjs": PROBE });
  const { code, stderr } = await cliIn(root, { NODE_OPTIONS: `--require ${JSON.stringify(join(probe, "probe.cjs"))}` })(
    ...args,
  );
  expect(code, stderr).toBe(0);
  return JSON.parse(readFileSync(join(probe, "loaded.json"), "utf8"));
}

describe("start-up", () => {
  test("each heavy module can be told by its words", () => {
    expect(heavyIn(readdirSync(dirname(BIN)).filter((name) => name.endsWith(".js")))).toEqual(Object.keys(HEAVY));
  });

  test.each([
    ["--version", []],
    ["org", ["zod"]],
    ["runs", ["zod"]],
    ["inbox lead", ["zod"]],
    ["review", ["zod", "markdown", "rules"]],
  ])("`%s` loads no heavy module but %j, and all from bytecode", async (command, allowed) => {
    const { chunks, packages } = await loadedBy(project({ [STORIES]: CLEAN }), command.split(" "));
    expect(heavyIn(chunks.map(({ name }) => name))).toEqual(allowed);
    expect(packages).toEqual([]);
    expect(chunks.filter(({ hasBytecode }) => !hasBytecode)).toEqual([]);
  });

  test("bytecode that is missing, cut short or of another V8 is passed over in silence", () => {
    const root = project();
    for (const name of ["package.json", "config.json", "agents"])
      cpSync(resolve(import.meta.dirname, "../..", name), join(root, name), { recursive: true });
    cpSync(dirname(BIN), join(root, "cli"), { recursive: true, filter: (path) => basename(path) !== "web" });
    const folder = join(
      root,
      "cli",
      readdirSync(dirname(BIN)).find((name) => name.startsWith("bytecode-")),
    );
    for (const [i, name] of readdirSync(folder).entries()) {
      const [path, bytes] = [join(folder, name), readFileSync(join(folder, name))];
      if (i % 3 === 0) rmSync(path);
      else writeFileSync(path, i % 3 === 1 ? bytes.subarray(0, bytes.length >> 1) : bytes.fill(7, 4, 8));
    }
    const run = (bin) =>
      spawnSync(process.execPath, [bin, "org"], { cwd: project(), env: { HOME: root }, encoding: "utf8" });
    expect(run(join(root, "cli/main.js"))).toMatchObject({ status: 0, stderr: "", stdout: run(BIN).stdout });
  });

  test("a review that skips the rules for the map alone finds and reports what a whole run does", async () => {
    const seen = async (command) => {
      const cli = commandsIn(
        bookshop({ "docs/requirements/more.md": "- FR-90: The system shall answer GET /api/wishlists.\n" }),
      );
      const { findings } = await cli.json(command);
      return {
        findings,
        coverage: /## Code That No Requirement Mentions[^#]+/.exec(cli.read(".work/07_review_unified.md"))[0],
      };
    };
    const review = await seen("review");
    expect(review.findings.map(({ category }) => category)).toContain("drift");
    expect(review).toEqual(await seen("run"));
  });
});
