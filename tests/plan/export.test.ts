import { parse } from "csv-parse/sync";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { exportPlan } from "../../src/plan/export/index.js";
import { isExport } from "../../src/plan/formats/version.js";
import { parsePlan } from "../../src/plan/import.js";
import { sayIn } from "../../src/text/locale.js";
import { mermaidText } from "../../src/text/mermaid.js";
import { edge, newBacklog, node, planOf } from "./fixtures.js";

const exported = (plan, format, locale = "en") => exportPlan(plan, format, sayIn(locale));
const titled = (...titles) => planOf(titles.map((title, i) => node(`n${i}`, { title })));
const idsIn = (plan) =>
  exported(plan, "markdown")
    .match(/(?<=^- \[.\] \*\*)[^*]+/gm)
    .join(" ");

test("cells that a spreadsheet would run are exported as text, and read back as they were", () => {
  const plan = titled("=1+1", "+1", "-1", "@SUM(A1)", "＝1", "'=quoted", "''-twice", "'plain");
  const text = exported(plan, "csv");
  const cells = parse(text, { from: 2 }).map((row) => row[1]);
  expect(cells).toEqual(["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'＝1", "''=quoted", "'''-twice", "'plain"]);
  expect(parsePlan(text, "a.csv")).toEqual(plan);
  expect(parse(exported(titled("\t=1", "\r=1"), "csv"), { from: 2 }).map((row) => row[1])).toEqual(["'\t=1", "'\r=1"]);
});

test("CSV has Jira's columns, parents before children, and one link a cell", () => {
  const nodes = [node("c", { parent_id: "b" }), node("b", { parent_id: "a" }), "a", "d"];
  const [header, ...rows] = parse(exported(planOf(nodes, [edge("d", "b"), edge("d", "c")]), "csv"));
  expect(header.slice(0, 6)).toEqual(["Issue id", "Summary", "Description", "Status", "Parent id", "Issue Type"]);
  expect(rows.map((row) => `${row[0]} ${row[5]}`)).toEqual(["a Epic", "b Story", "c Sub-task", "d Story"]);
  expect(rows[3].filter((_, i) => header[i] === "Depends on")).toEqual(["b", "c"]);
});

test("markdown lists a task after all that it waits for, with that one's children", () => {
  const nodes = ["ship", node("s1", { parent_id: "ship" }), "build", node("b1", { parent_id: "build" }), "free"];
  expect(idsIn(planOf(nodes, [edge("ship", "build")]))).toBe("build b1 ship s1 free");
  expect(idsIn(planOf(nodes, [edge("ship", "s1")]))).toBe("s1 ship build b1 free");
  expect(exported(planOf(nodes, [edge("ship", "free"), edge("free", "ship")]), "markdown")).toMatch(
    /no order suits them: .*free/,
  );
});

test("markdown gives a coding agent the story, its criteria and its source", () => {
  const source = { path: "docs/cart.md", line: 7, story_id: "US-1" };
  const cart = node("US-1", { title: "Cart", context: "As a buyer,\nI pay.", criteria: ["AC-1: It adds up"], source });
  expect(exported(planOf([cart, "b"], [edge("US-1", "b")]), "markdown")).toContain(`- [ ] **US-1**: Cart
  > As a buyer,
  > I pay.
  - Status: CAPTURED
  - Depends on: b
  - Source: docs/cart.md:7 (US-1)
  - Acceptance criteria:
    - AC-1: It adds up
`);
});

test("hostile text stays text when the markdown is rendered", () => {
  const text = "<img src=x> [a](b) **c** `d`\n# e\n- [ ] f\n```\n1. g\n    h\n---";
  const plan = planOf([node("a", { title: text, context: text, criteria: ["# <b>i</b>"] })]);
  const tags = new MarkdownIt({ html: true }).render(exported(plan, "markdown")).match(/(?<=<)[a-z]\w*/g);
  expect(tags).toEqual([
    "h1",
    "p",
    "code",
    "ul",
    "li",
    "strong",
    "blockquote",
    "p",
    "ul",
    "li",
    "ul",
    "li",
    "li",
    "ul",
    "li",
  ]);
});

test("boxes ticked or emptied in an export, and tasks added to it, come back as changes", async () => {
  const { backlog } = newBacklog();
  await backlog.importPlan(
    planOf([node("a", { status: "READY" }), node("b", { status: "DONE" }), node("c", { status: "BLOCKED" })]),
  );
  const text = exported(backlog.plan, "markdown", "ja")
    .replace("[ ] **a**", "[x] **a**")
    .replace("[x] **b**", "[ ] **b**")
    .concat("  - [ ] Fix: a new step\n");
  expect(await backlog.importPlan(parsePlan(text, "a.md"))).toEqual({ added: 1, updated: 2 });
  expect(backlog.plan.nodes.map((it) => [it.title, it.status, it.parent_id])).toEqual([
    ["Task a", "DONE", null],
    ["Task b", "CAPTURED", null],
    ["Task c", "BLOCKED", null],
    ["Fix: a new step", "CAPTURED", "c"],
  ]);
});

test("no title or id reaches Mermaid's syntax", () => {
  const plan = planOf(
    [node("end", { title: '"] --> x\n%%{init: {}}%% <b> direction LR' }), "b"],
    [edge("end", "b", '|"')],
  );
  const [, , box, , link] = exported(plan, "mermaid").split("\n");
  expect(box).toMatch(/^ {2}n0\["end<br>[^"<>%{}]+direction#32;LR<br>CAPTURED"\]$/);
  expect(link).toBe('  n0 -.->|"|#34;"| n1');
});

test.each(["json", "csv", "markdown", "mermaid"])("a %s export is known as one, even of an empty plan", (format) => {
  const text = exported(planOf([]), format);
  expect(isExport(text)).toBe(true);
  expect(isExport(`Notes\n${text}`)).toBe(false);
  if (format === "mermaid") return;
  expect(parsePlan(text, `a.${format}`)).toEqual(planOf([]));
  expect(() => parsePlan(text.replace(/(?<=v|: )1/, "2"), `a.${format}`)).toThrow("an export of version 2");
});

test.each([
  ["csv", (text) => text.replace(/,\r\n$/, ",{broken\r\n"), "a.csv:2 (row 2): its cell"],
  ["markdown", (text) => text.replace("CAPTURED", "dnoe"), 'a.markdown:7: the status "dnoe" is unknown'],
  ["markdown", (text) => `${text}  - Source: nowhere\n`, 'a.markdown:9: the source "nowhere"'],
])("a damaged row of a %s export is named", (format, damage, message) => {
  expect(() => parsePlan(damage(exported(planOf(["a"]), format)), `a.${format}`)).toThrow(message);
});

test.each([
  ["reviewer:security", "reviewer:security"],
  ["evidence: a.md:12", "evidence: a.md:12"],
  ["fa:fa-car", "fa#58;fa-car"],
  ["$$x$$ direction LR", "#36;#36;x#36;#36; direction#32;LR"],
  ["", " "],
])("%j is written for Mermaid as %j", (text, written) => {
  expect(mermaidText(text)).toBe(written);
});
