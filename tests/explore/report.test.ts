import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { columns } from "../../src/report/terminal/tree.js";
import { factLines } from "../../src/swarm/brief.js";
import { STORIES } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";
import { explore } from "./support.js";

const range = (n) => Array.from({ length: n }, (_, i) => i);
const app = (routes) => ({
  "package.json": { dependencies: { express: "5.0.0" } },
  "app.js": `const app = require("express")();\n${routes.map((path) => `app.get("${path}", show);`).join("\n")}`,
});

it("draws the entities, and keeps a large map short with the whole on the explorer's page", async () => {
  const models = range(40).map((i) => `model Part${i} {\n  id Int @id\n}`);
  const schema = `model Tool {\n  loans Loan[]\n}\nmodel Loan {\n  tool Tool\n}\n${models.join("\n")}`;
  const cli = commandsIn(
    project({ ...app(range(300).map((i) => `/api/area${i % 3}/item${i}`)), "schema.prisma": schema }),
  );
  expect((await cli("explore")).stdout).toMatch(/Has +42 entities, 300 endpoints/);
  const report = cli.read(".work/02_context_unified.md");
  expect(report).toContain('"Loan" }o--|| "Tool" : "tool"');
  expect(report).toContain("| `/api/area1` | 100 |");
  expect(report.split("\n").length).toBeLessThan(200);
  expect(cli.read(".work/01_explorer/integration.md")).toContain("GET /api/area2/item299");
});

it.each(["en", "ja"])("leads with the map where there are no requirements, and starts them in %s", async (locale) => {
  const cli = commandsIn(project(app(["/loans"])));
  const { code, stdout } = await cli("run");
  expect([code, stdout]).toEqual([3, expect.stringMatching(/^MAP\n.*express.*BLOCKED.*init --requirements/s)]);
  expect((await cli.json("init", "--requirements", "--locale", locale)).written).toContain(STORIES);
  const starter = cli.read(STORIES);
  expect(starter).toContain("[ ] `GET /loans` ([`app.js:2`]");
  expect((await cli("review")).code).toBe(3);

  cli.write({ [STORIES]: starter.replace(/<!--.*\n\n(### US-001[^>]*)-->/, "$1") });
  expect((await cli.json("spec")).documents).toMatchObject([
    { format: "animaworks", stories: [{ id: "US-001", criteria: [{}, {}] }], requirements: [] },
  ]);
  expect((await cli.json("init", "--requirements")).kept).toContain(STORIES);
});

it("writes no starter through a link that leads out of the project", async () => {
  const [cli, outside] = [commandsIn(project()), project()];
  symlinkSync(outside, join(cli.root, "docs"));
  expect([(await cli("init", "--requirements")).code, existsSync(join(outside, "requirements"))]).toEqual([2, false]);
});

it("puts some of every kind of fact at the start of a prompt's digest", () => {
  const facts = ["dependency", "endpoint", "entity"].flatMap((kind) =>
    range(50).map((i) => ({ kind, key: `n${i}`, value: "", evidence: [] })),
  );
  const kinds = factLines(facts).map((line) => line.split(" ")[0]);
  expect([...new Set(kinds.slice(0, 20))]).toEqual(["endpoint", "entity"]);
});

it("lists a half-written file that no other rule reads, and not one with a bracket in a string", async () => {
  const { repo } = await explore({ "a.py": "def total(:\n", "b.ts": 'export const face = ":(";' }, "broken-files");
  expect(repo.skipped).toEqual([{ path: "a.py", reason: expect.stringContaining("syntax at line 1") }]);
});

it("lines up columns of Japanese", () => {
  expect(
    columns([
      ["技術", "a"],
      ["CI", "b"],
    ]),
  ).toEqual(["技術  a", "CI    b"]);
});
