import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CHARTS } from "../support/charts.js";
import { bookshop, CLEAN, STORIES } from "../support/cli.js";
import { call } from "../support/operations.js";
import { project, write } from "../support/project.js";
import { modelServer } from "../support/server.js";

const read = (root, path) => readFileSync(join(root, path), "utf8");
const headings = (markdown) => markdown.match(/^## .*/gm).map((line) => line.slice(3).replace(/ - .*/, ""));
const filesIn = (root) => readdirSync(root, { recursive: true }).filter((path) => !path.startsWith(".work"));

describe("the main job on the example", () => {
  it("maps the code, rejects the requirements and proposes diffs, citing a true line for every claim", async () => {
    const root = bookshop();
    const before = filesIn(root);
    const result = await call(root, "run");
    const keys = (kind) => result.facts.filter((fact) => fact.kind === kind).map((fact) => fact.key);
    expect(keys("entity")).toEqual(["Book", "Customer", "Order", "OrderItem", "Review"]);
    expect(keys("page")).toEqual(["/", "/books/:isbn", "/orders", "/sign-in"]);
    expect(keys("endpoint")).toHaveLength(11);
    expect(result.gate_decision).toMatchObject({
      p0_count: 1,
      p1_count: 3,
      result: "reject",
      veto: true,
      return_phase: 2,
    });
    expect(result.findings.slice(0, 4).map((it) => it.rule)).toEqual([
      "repeated-id",
      "no-nfrs",
      "oversize-story",
      "no-failure-case",
    ]);
    expect(result.diffs.map((diff) => diff.type)).toEqual(["decomposition", "grouping", "relation", "relation"]);
    expect(result.diffs[0].reason).toContain("P1-002");
    expect(result.diffs[0].change.add_children.map((child) => child.title.split(": ")[1])).toEqual([
      "basket",
      "delivery",
      "payment",
    ]);
    for (const claim of [...result.facts.filter(({ kind }) => kind !== "not_found"), ...result.findings]) {
      expect(claim).toMatchObject({
        origin: "rule",
        verified: true,
        evidence: expect.arrayContaining([expect.anything()]),
      });
      for (const { path, line, quote } of claim.evidence)
        expect(read(root, path).split("\n")[line - 1]).toContain(quote || "(blank)");
    }
    expect(filesIn(root)).toEqual(before);
  });

  it("writes the specification's sections, the verdict first, and keeps a copy with the run", async () => {
    const root = bookshop();
    const { run_id, artifacts } = await call(root, "run");
    const [context, review] = ["02_context_unified.md", "07_review_unified.md"].map((name) =>
      read(root, `.work/${name}`),
    );
    expect(headings(context)).toEqual([
      ...["Summary", "Tech Stack", "Domain Model", "UI Architecture", "External Integrations"],
      ...["Non-Functional Requirements", "Conflicts Resolved", "Open Questions (Unified)", "Appendix: Raw Outputs"],
    ]);
    expect(headings(review).slice(0, 6)).toEqual([
      ...["Gate Decision", "P0 Issues (Blocker)", "P1 Issues (Major)", "P2 Issues (Minor)"],
      ...["Conflicts Resolved", "Recommended Return Phase"],
    ]);
    expect(review.split("\n", 30).join("\n")).toMatch(
      /\*\*Decision\*\*: REJECT.*\*\*Next\*\*: Mend P0-001.*Rules only/s,
    );
    expect(readdirSync(join(root, ".work/01_explorer"))).toEqual([
      "domain.md",
      "integration.md",
      "nfr.md",
      "tech.md",
      "ui.md",
    ]);
    expect(read(root, ".work/06_reviewer/consistency.md")).toContain("CONS-001");
    expect(artifacts).toHaveLength(4);
    for (const { path } of artifacts)
      expect(read(root, path.replace(".work", `.work/runs/${run_id}`))).toBe(read(root, path));
  });

  it("reports in Japanese, with the same fingerprints", async () => {
    const root = bookshop();
    const [english, japanese] = [await call(root, "review"), await call(root, "review", {}, { locale: "ja" })];
    expect(read(root, ".work/07_review_unified.md")).toContain("**Decision**: REJECT → Phase 2 へ差し戻し");
    expect(japanese.findings.map((it) => it.fingerprint)).toEqual(english.findings.map((it) => it.fingerprint));
    expect(japanese.findings.every((it) => /\p{Script=Hiragana}/u.test(it.description + it.fix))).toBe(true);
  });

  it("does not double the plan or the diffs when run again, nor propose what was decided", async () => {
    const root = bookshop();
    const first = await call(root, "run");
    expect((await call(root, "run")).diffs).toEqual(first.diffs);
    await call(root, "approve", { ids: [first.diffs[0].diff_id.slice(0, 8)] });
    await call(root, "reject", { ids: [first.diffs[1].diff_id] });
    expect((await call(root, "run")).diffs).toEqual(first.diffs.slice(2));
    expect((await call(root, "plan")).nodes).toHaveLength(10);
    expect((await call(root, "verify", { all: true })).logs.map((log) => log.ok)).toEqual([true, true, true, true]);
  });

  describe.each(Object.keys(CHARTS))("with the specification's %s chart, unedited", (name) => {
    it.each([undefined, "scripted"])("gives both unified reports and diffs (model: %s)", async (model) => {
      const server = await modelServer();
      const root = bookshop({ "config.json": { animas: CHARTS[name] } });
      const result = await call(root, "run", {}, { model, env: server.env });
      expect(result).toMatchObject({
        status: "ok",
        warnings: [],
        summary: { inputs_count: 10 },
        gate_decision: { result: "reject" },
      });
      expect(read(root, ".work/02_context_unified.md")).toContain("POST /api/orders/:id/cancel");
      expect(read(root, ".work/07_review_unified.md")).toContain("AC-006-2");
      expect(read(root, ".work/08_diffs.md")).toContain(result.diffs[3].diff_id);
      // Five explorers with one tool turn each, five reviewers, and the organizer.
      expect(server.calls).toHaveLength(model ? 16 : 0);
    });
  });
});

describe("it never passes by accident", () => {
  it("passes clean requirements", async () => {
    expect(await call(project({ [STORIES]: CLEAN }), "run")).toMatchObject({
      mode: "greenfield",
      next: "done",
      findings: [],
      gate_decision: { result: "pass" },
    });
  });

  it("with no requirements, writes the map and ends blocked, saying where it looked", async () => {
    const root = project({ "app.js": 'const app = require("express")();\napp.get("/ping", () => {});\n' });
    const result = await call(root, "run");
    expect(result).toMatchObject({
      status: "blocked",
      gate_decision: { result: "blocked" },
      blockers: [expect.stringContaining("docs/requirements")],
    });
    expect(read(root, ".work/02_context_unified.md")).toContain("GET /ping");
    write(root, { [STORIES]: CLEAN });
    expect(await call(root, "resume")).toMatchObject({ run_id: result.run_id, gate_decision: { result: "pass" } });
  });

  it.each([
    ["an empty document", { "docs/requirements/empty.md": "" }, "empty.md holds no story"],
    ["a binary document", { "docs/requirements/odd.md": Buffer.from([0, 0, 0, 1, 2]) }, "odd.md is not a text file"],
    ["a chart with no reviewer", { "config.json": { animas: { a: { role: "explorer:ui" } } } }, "No reviewer ran"],
    ["an empty chart", { "config.json": { animas: {} } }, "No reviewer ran"],
    [
      "a reviewer with nothing to work with",
      {
        "config.json": { animas: { a: { role: "tone" } } },
        "agents/tone.yaml": "kind: reviewer\nprompt: Judge the tone.",
      },
      "No reviewer ran",
    ],
  ])("is blocked by %s", async (_what, files, cause) => {
    const result = await call(project({ [STORIES]: CLEAN, ...files }), "review");
    expect(result).toMatchObject({ gate_decision: { result: "blocked" }, blockers: [expect.stringContaining(cause)] });
  });
});

describe("the chart is the program", () => {
  it("runs only the reviewers that the chart has, and says which it lacks", async () => {
    const root = bookshop();
    await call(root, "review");
    write(root, { "config.json": { animas: { solo: { role: "reviewer:quality" } } } });
    const result = await call(root, "review");
    expect(new Set(result.findings.map((it) => it.rule))).toEqual(new Set(["oversize-story", "vague-word"]));
    expect(read(root, ".work/07_review_unified.md")).toMatch(
      /Not run, as no anima has the role: reviewer:completeness/,
    );
    expect(readdirSync(join(root, ".work/06_reviewer"))).toEqual(["quality.md"]);
  });

  it("counts once what two animas in one role both find, and gives each a page inside .work/", async () => {
    const root = bookshop({
      "config.json": { animas: { ann: { role: "reviewer:quality" }, "../../Ben": { role: "reviewer:quality" } } },
    });
    const result = await call(root, "review");
    expect(result.findings.map((it) => it.sources.length)).toEqual([2, 2, 2]);
    expect(readdirSync(join(root, ".work/06_reviewer"))).toEqual([
      expect.stringMatching(/^quality\._+Ben-\w+\.md$/),
      "quality.ann.md",
    ]);
  });

  it("runs a role that is one YAML file", async () => {
    const evidence = [{ path: STORIES, line: 7, quote: "save a note" }];
    const findings = [
      { severity: "P2", category: "privacy", description: "Nobody says who may read a note.", evidence },
    ];
    const server = await modelServer(({ system }) =>
      system.includes("Guard personal data.") ? { findings } : undefined,
    );
    const root = project({
      [STORIES]: CLEAN,
      "agents/privacy.yaml": "kind: reviewer\ncategories: [privacy]\nprompt: Guard personal data.",
      "config.json": { animas: { pat: { role: "reviewer:privacy" } } },
    });
    const result = await call(root, "review", {}, { model: "scripted", env: server.env });
    expect(result.findings).toMatchObject([
      { category: "privacy", origin: "model", verified: true, sources: [{ agent_id: "reviewer:privacy" }] },
    ]);
  });

  it("lets the config regrade a rule or turn it off", async () => {
    const root = bookshop({ "config.json": { rules: { "vague-word": "p0", "repeated-id": "off" } } });
    const { findings } = await call(root, "review");
    expect(findings.filter((it) => it.severity === "P0").map((it) => it.rule)).toEqual(["vague-word", "vague-word"]);
    write(root, { "config.json": { rules: { "vague-wrod": "off" } } });
    await expect(call(root, "review")).rejects.toThrow('Did you mean "vague-word"?');
  });

  it("merges up a chain of supervisors deeper than the queue is wide", async () => {
    const chain = Array.from({ length: 30 }, (_, i) => [
      `a${i}`,
      { supervisor: i ? `a${i - 1}` : null, role: "reviewer:nfr" },
    ]);
    const server = await modelServer();
    const root = project({ [STORIES]: CLEAN, "config.json": { concurrency: 1, animas: Object.fromEntries(chain) } });
    const result = await call(root, "review", {}, { model: "scripted", env: server.env });
    expect(result).toMatchObject({ summary: { inputs_count: 30 }, gate_decision: { result: "pass" } });
  });
});

describe("organize and aggregate", () => {
  it("turns a report into diffs on an imported plan, and changes the plan only on approval", async () => {
    const relation = (to) => ({
      from_node_id: "a",
      to_node_id: to,
      relation_type: "depends_on",
      reason: "It needs it.",
    });
    const root = project({
      "plan.json": {
        nodes: [
          { id: "a", title: "A" },
          { id: "b", title: "B" },
        ],
      },
      "report.json": {
        decomposition_proposals: [],
        grouping_proposals: [],
        relation_proposals: [relation("b"), relation("x")],
        summary: "s",
      },
    });
    await call(root, "importPlan", { file: "plan.json" });
    const { diffs, warnings } = await call(root, "organize", { report: "report.json" });
    expect(diffs).toMatchObject([{ type: "relation", status: "pending", validation: { result: "VALID" } }]);
    expect(warnings).toEqual([expect.stringContaining("relation_proposals[1]")]);
    expect((await call(root, "plan")).relations).toEqual([]);
    await call(root, "approve", { ids: [], all: true });
    expect((await call(root, "plan")).relations).toMatchObject([{ from_node_id: "a", to_node_id: "b" }]);
    expect((await call(root, "diffs")).diffs).toEqual([]);
  });

  it("refuses to aggregate nothing, and has a status before the first run", async () => {
    const root = project();
    await expect(call(root, "aggregate")).rejects.toThrow("at least one file");
    expect(await call(root, "status")).toMatchObject({ run_id: null, daemon: { running: false } });
  });

  it("proposes from the requirements without touching the other reports", async () => {
    const root = bookshop();
    expect((await call(root, "organize")).diffs).toHaveLength(4);
    expect(existsSync(join(root, ".work/07_review_unified.md"))).toBe(false);
  });

  it("merges YAML and JSON files, and keeps their text from becoming markup", async () => {
    const description = "<script>x</script> [a](http://b) | c\n# Heading `d`";
    const root = project({
      "a.yaml":
        "```yaml\nagent_id: explorer:tech\nfindings:\n  tech_stack: {framework: React 18}\n---\nagent_id: explorer:ui\nfindings:\n  framework: React 17\n```\n",
      "b.json": [{ agent_id: "reviewer:quality", findings: { p0_issues: [{ description, location: "a`|b" }] } }],
    });
    const result = await call(root, "aggregate", { files: ["a.yaml", "b.json"] });
    expect(result.summary).toMatchObject({ inputs_count: 3, conflicts_found: 1 });
    expect(read(root, ".work/02_context_unified.md")).toMatch(
      /\| C-001 \| explorer:tech: "18" \| explorer:ui: "17" \| framework React: 18 \| Specialisation/,
    );
    const { default: MarkdownIt } = await import("markdown-it");
    const html = new MarkdownIt({ html: true }).render(read(root, ".work/07_review_unified.md"));
    expect(html).not.toMatch(/<script|<a href="http|<h1>Heading/);
    expect(html).toContain("<td>P0-001: &lt;script&gt;x&lt;/script&gt; [a](http://b) | c # Heading `d`</td>");
  });
});
