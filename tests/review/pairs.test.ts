import { expect, it } from "vitest";
import { neighbours } from "../../src/checks/review/consistency/pairs/neighbours.js";
import { runReviewRules } from "../../src/checks/review/index.js";
import { sayIn } from "../../src/text/locale.js";
import { commit, gate, git } from "../gate/support.js";
import { swarm } from "../model/support.js";
import { read } from "../spec/samples.js";

function linesFound(rules, files) {
  const documents = Object.entries(files).map(([path, text]) => read(text, path));
  const findings = runReviewRules(rules, { documents, facts: [], say: sayIn("en") });
  return findings.map(({ evidence }) => evidence.map(({ line }) => line));
}

it("sees past an opening that every requirement has", () => {
  const things = ["evidence records", "safety cases", "audit trails", "project baselines", "argument patterns"];
  const wishes = ["create", "edit", "delete", "export"].flatMap((verb) => things.map((thing) => `${verb} ${thing}`));
  const lines = [...wishes, "merge 2 hazard logs", "merge 5 hazard logs"].map(
    (wish) => `The assurance platform shall provide registered engineers with the ability to ${wish}.`,
  );
  expect(linesFound(["duplicate", "near-duplicate", "contradiction"], { "list.txt": lines.join("\n") })).toEqual([
    [22, 21],
  ]);
});

const platform = (...wishes) => ({
  "list.txt": wishes.map((wish) => `The depot platform must be able to ${wish}.`).join("\n"),
});

it.each([
  ["accept unsigned loan forms", "reject unsigned loan forms"],
  ["include spare parts in the invoice", "exclude spare parts from the invoice"],
  ["keep broken tools in the catalogue", "remove broken tools from the catalogue"],
  ["increase the deposit of a loan", "decrease the deposit of a loan"],
  ["lock a shelf before its audit", "lock a shelf after its audit"],
  ["link a tool loan to one depot", "associate a tool loan with multiple depots"],
])("finds the conflict after a long opening: %s, %s", (...wishes) => {
  expect(linesFound(["contradiction"], platform(...wishes))).toEqual([[2, 1]]);
});

it.each([
  ["enable overdue loan alerts", "disable overdue loan alerts"],
  ["specify the links between spare tool parts", "visualise the links between spare tool parts"],
  ["modify a tool loan", "notify the depot manager of changes in tool loans"],
])("takes these abilities for siblings: %s, %s", (...wishes) => {
  expect(linesFound(["duplicate", "near-duplicate", "contradiction"], platform(...wishes))).toEqual([]);
});

it("lets two of many specs repeat a story, but not two files of one folder", () => {
  const told = "## US-1: Renew\nAs a member, I want to renew a loan, so that I avoid a fine.";
  const rest = { "rest.md": Array.from({ length: 45 }, (_, i) => `- FR-${i}: Bin b${i} shall hold p${i}.`).join("\n") };
  const copy = told.replace("US-1", "US-2");
  expect(linesFound(["duplicate"], { "specs/a/spec.md": told, "specs/b/spec.md": copy, ...rest })).toEqual([]);
  expect(linesFound(["duplicate"], { "docs/a.md": told, "docs/b.md": copy, ...rest })).toEqual([[1, 1]]);
});

it("weighs a bounded number of pairs for each of many like items", () => {
  const items = Array.from({ length: 1000 }, () => ({ terms: ["lend", "member", "tool"] }));
  expect([...neighbours(items, 0)].length).toBeLessThan(1000 * 15);
});

it("keeps the ids of two specs apart, and joins those of one", () => {
  const ours = "- FR-001: It shall lend.\n- FR-002: It shall mend as FR-003 says.";
  const theirs = "- FR-001: Invoices shall be numbered.\n- FR-003: Refunds shall be logged.";
  const rules = ["repeated-id", "dangling-reference"];
  expect(linesFound(rules, { "specs/a/spec.md": ours, "specs/b/spec.md": theirs })).toEqual([[2]]);
  expect(linesFound(rules, { "specs/a/spec.md": ours, "specs/a/more.md": theirs })).toEqual([[1, 1]]);
});

const PATH = "docs/requirements/list.txt";
const FIRST = "Overdue borrowers shall get a weekly penalty reminder by post.";
const LAST = "Overdue borrowers shall get each penalty reminder by phone alone.";
const COPY = "The kiosk shall print barcode labels.";
const filler = Array.from({ length: 150 }, (_, i) => `Drawer d${i} shall hold part p${i} for machine m${i}.`);
const lines = [FIRST, COPY, ...filler, COPY, LAST];
const isAboutPairs = (call) => call.text.includes("Pair 1:");
const board = (role) => ({
  files: { [PATH]: lines.join("\n") },
  animas: { cora: { role } },
  calls: { context_tokens: 5000 },
});

it("has a model judge likely pairs across shards, once, as the dry run counts", async () => {
  const conflict = (quote) => ({
    severity: "P2",
    category: "conflict",
    description: quote === LAST ? "Post or phone." : "Invented.",
    evidence: [
      { path: PATH, line: lines.length, quote },
      { path: PATH, line: 1, quote: FIRST },
    ],
  });
  const script = (call) =>
    isAboutPairs(call) ? { findings: [conflict(LAST), conflict("By pigeon only")] } : undefined;
  const { perform, calls } = await swarm(script, board("reviewer:consistency"));
  const { rows } = await perform("estimate", { command: "review" });
  const { findings } = await perform("review");
  const asked = calls.filter(isAboutPairs);
  expect(asked.map(({ text }) => [FIRST, LAST, COPY].map((line) => text.includes(line)))).toEqual([
    [true, true, false],
  ]);
  expect(findings.filter((it) => it.origin === "model" && it.verified).map((it) => it.description)).toEqual([
    "Post or phone.",
  ]);
  expect(rows.find(({ anima }) => anima === "cora").calls).toBe(
    calls.filter((call) => call.schema?.properties.findings).length,
  );
  calls.length = 0;
  await perform("review");
  expect(calls).toEqual([]);
});

it("places a conflict of three on the line that the branch added", async () => {
  const keep = (days) => `The depot shall keep each loan record for ${days} days.`;
  const { root, write, review } = gate({ [PATH]: [keep(30), keep(60)].join("\n") }, { rules: { contradiction: "P1" } });
  git(root, "init", "-qb", "main");
  commit(root);
  write({ [PATH]: [keep(30), keep(60), keep(90)].join("\n") });
  const { findings } = await review({ since: "main" });
  const conflict = findings.find(({ rule }) => rule === "contradiction");
  expect(conflict.evidence.map(({ line }) => line)).toEqual([3, 2, 1]);
  expect((await review()).findings.map(({ fingerprint }) => fingerprint)).toContain(conflict.fingerprint);
});

it("asks about no pairs for a role without the pair rules", async () => {
  const { perform, calls } = await swarm(undefined, board("reviewer:nfr"));
  await perform("review");
  expect([calls.length > 1, calls.some(isAboutPairs)]).toEqual([true, false]);
});

it("takes a name that stands twice in an outline for no duplicate", () => {
  const outline = "## Requirements\n### Money\n- Expense tracking\n### Reports\n- Expense tracking";
  expect(linesFound(["duplicate", "near-duplicate"], { "spec.md": outline })).toEqual([]);
});

it.each([
  "- FR-1: The page shall sort the Allowed table by name.\n- FR-2: The page shall sort the Blocked table by name.",
  "**As a baker, I want to:**\n1. Buy flour\n\n**As a baker, I want to:**\n1. Sell bread",
])("finds no pair in: %s", (text) => {
  expect(linesFound(["duplicate", "contradiction", "malformed-story"], { "spec.md": text })).toEqual([]);
});
