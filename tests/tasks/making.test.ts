import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { withAnimas } from "../../src/config/edit.js";
import { parseJson } from "../../src/text/json.js";
import { bookshop, CLEAN, STORIES } from "../support/cli.js";
import { call, commandsIn } from "../support/operations.js";
import { project, write } from "../support/project.js";
import { modelServer } from "../support/server.js";
import { CODE, QUOTE } from "../support/team.js";

const read = (root, path) => readFileSync(join(root, path), "utf8");

describe("role add", () => {
  it("gives a security reviewer that rejects the example app on a pattern, with no model", async () => {
    const cli = commandsIn(bookshop({ [STORIES]: CLEAN }));
    expect((await cli("review")).code).toBe(0);
    await cli(
      "role",
      "add",
      "security",
      "--under",
      "review-lead",
      "--code",
      "--pattern",
      "jwt\\.verify\\(",
      "--severity",
      "P0",
    );
    const { code, json } = await cli("review", "--json");
    expect([code, json.usage.calls]).toEqual([1, 0]);
    expect(json.findings).toMatchObject([
      {
        severity: "P0",
        category: "security",
        origin: "rule",
        evidence: [{ path: "api/src/middleware/auth.ts" }],
        sources: [{ agent_id: "reviewer:security" }],
      },
    ]);
    expect((await cli("org", "--format", "mermaid")).stdout).toMatch(
      /^flowchart TD.*n16\["security<br>security<br>reviewer:security"\].*n10 --> n16/s,
    );
  });

  it("lists a new reviewer that has nothing to work with as not run", async () => {
    const root = project({ [STORIES]: CLEAN });
    await call(root, "addRole", { name: "privacy", under: "lead", speciality: "Personal data" });
    expect((await call(root, "prompt", { name: "privacy" })).prompt).toContain(
      "Review from one angle only: Personal data.",
    );
    expect((await call(root, "review")).gate_decision.result).toBe("pass");
    expect(read(root, ".work/07_review_unified.md")).toMatch(/Not run, as .*: reviewer:privacy/);
  });

  it.each([
    [{ name: "../x" }, "cannot name a role"],
    [{ name: "quality" }, "exists already"],
    [{ under: "nobody" }, 'No anima is named "nobody"'],
    [{ pattern: ["("] }, "broken pattern"],
    [{ pattern: ["a*"] }, "matches an empty line"],
  ])("refuses %j and writes nothing", async (input, message) => {
    const root = project();
    await expect(call(root, "addRole", { name: "new", under: "lead", ...input })).rejects.toThrow(message);
    expect(["agents", "prompts", "config.json"].filter((path) => existsSync(join(root, path)))).toEqual([]);
  });

  const NEW = '"n": { "role": "r" }';
  it.each([
    [
      '{\n  "animas": {\n    "a": {"x":1} // first\n  }\n}\n',
      `{\n  "animas": {\n    "a": {"x":1}, // first\n    ${NEW}\n  }\n}\n`,
    ],
    [
      '\uFEFF{\r\n\t"animas": {\r\n\t\t"a": {},\r\n\t},\r\n}',
      `\uFEFF{\r\n\t"animas": {\r\n\t\t"a": {},\r\n\t\t${NEW}\r\n\t},\r\n}`,
    ],
    ['{"animas": {"a": {} /* a, b */}}', `{"animas": {"a": {}, /* a, b */\n  ${NEW}\n}}`],
    ['{\n  "locale": "ja"\n}', `{\n  "locale": "ja",\n  "animas": {\n    ${NEW}\n  }\n}`],
  ])("keeps the rest of the config as it was: %j", (before, after) => {
    expect(withAnimas(Buffer.from(before), { n: { role: "r" } }, "c").toString()).toBe(after);
    expect(parseJson(after.replace("\uFEFF", ""), "c").animas.n).toEqual({ role: "r" });
  });

  it("keeps UTF-16, and will not mangle an encoding that it cannot write", () => {
    const wide = withAnimas(Buffer.from('\uFEFF{"animas": {}}', "utf16le"), { n: {} }, "c");
    expect(wide.toString("utf16le")).toBe('\uFEFF{"animas": {\n  "n": {}\n}}');
    expect(() => withAnimas(Buffer.from('{"animas": {"\x8aJ": {}}}', "latin1"), { n: {} }, "c")).toThrow(
      "Save it as UTF-8",
    );
  });
});

describe("a role's own rules", () => {
  const withRole = (yaml, files = {}) =>
    project({
      ...CODE,
      [STORIES]: CLEAN,
      "agents/own.yaml": `kind: reviewer\n${yaml}`,
      "config.json": { animas: { a: { role: "own" } } },
      ...files,
    });

  it("find whole words in the requirements, in any case, and obey the config", async () => {
    const root = withRole(
      "rules:\n  - {name: no-purge, words: [PURGED, urge], message: {en: Say erased., ja: 消去と書く}}",
    );
    expect((await call(root, "review", {}, { locale: "ja" })).findings).toMatchObject([
      { rule: "no-purge", severity: "P2", description: "消去と書く" },
    ]);
    write(root, { "config.json": { rules: { "no-purge": "P0" }, animas: { a: { role: "own" } } } });
    expect((await call(root, "review")).gate_decision.veto).toBe(true);
  });

  it("judge the product's code, or the files that are named, and need no requirements", async () => {
    const files = { [STORIES]: "", "src/b.js": "await db.find(1);\n", "tests/c.test.js": "await db.find(2);\n" };
    const root = withRole("subject: code\nrules: [{name: query, pattern: 'db\\.find'}]", files);
    const places = async (named) =>
      (await call(root, "review", { files: named })).findings.map(({ evidence: [it] }) => `${it.path}:${it.line}`);
    expect(await places([])).toEqual(["src/b.js:1", "src/checkout.js:2"]);
    expect(await places(["src/b.js"])).toEqual(["src/b.js:1"]);
    expect(read(root, ".work/07_review_unified.md")).toMatch(/Scope: 1 source file.*PASS/s);
  });

  it("never pass when there was no file to judge", async () => {
    const result = await call(withRole("subject: code\nfiles: ['*.py']\nrules: [{name: x, pattern: eval}]"), "review");
    expect(result.gate_decision.result).toBe("blocked");
  });

  it("do not repeat the secret that a pattern finds", async () => {
    const secret = ["sk", "Abc123".repeat(5)].join("-");
    const root = withRole("subject: code\nrules: [{name: key, pattern: 'sk-\\w{12}'}]", {
      "src/k.js": `const k = "${secret}";`,
    });
    const { findings } = await call(root, "review");
    expect(findings).toHaveLength(1);
    expect(JSON.stringify(findings)).not.toContain("Abc123");
  });

  it("are stopped when a pattern would take for ever", async () => {
    const root = withRole("subject: code\nrules: [{name: slow, pattern: '(a+)+$'}]", {
      "src/a.js": `${"a".repeat(60)}!`,
    });
    await expect(call(root, "review")).rejects.toMatchObject({ exitCode: 2, code: "slow_pattern" });
  });

  it("feed the gate a model's checked findings on code", async () => {
    const findings = [{ severity: "P0", category: "speed", description: "One query per item.", evidence: [QUOTE] }];
    const server = await modelServer(({ system }) => (system.includes("# Reviewing code") ? { findings } : undefined));
    const result = await call(
      withRole("subject: code\ncategories: [speed]\nprompt: Mind the speed."),
      "review",
      {},
      { model: "scripted", env: server.env },
    );
    expect(result).toMatchObject({
      gate_decision: { result: "reject" },
      findings: [{ category: "speed", verified: true }],
    });
  });
});

it.each([
  ["requirements", 16, "reject"],
  ["trio", 3, "reject"],
  ["code-review", 5, "pass"],
])("init --template %s gives a team that does the main job", async (template, size, verdict) => {
  const root = bookshop();
  await call(root, "init", { template });
  expect((await call(root, "org")).animas).toHaveLength(size);
  expect(await call(root, "run")).toMatchObject({ warnings: [], gate_decision: { result: verdict } });
});
