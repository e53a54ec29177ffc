import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decideOneByOne } from "../../src/cli/decide.js";
import { cliIn } from "../support/cli.js";
import { call } from "../support/operations.js";
import { project, write } from "../support/project.js";
import { edge, group, planOf, relate, reportOf, split } from "./fixtures.js";

async function proposed(...proposals) {
  const root = project({ "plan.json": planOf(["a", "b", "c"]), "report.json": reportOf(...proposals) });
  await call(root, "importPlan", { file: "plan.json" });
  await call(root, "organize", { report: "report.json" });
  return root;
}
const statuses = async (root) => (await call(root, "diffs", { all: true })).diffs.map((it) => it.status);

/** Types these answers, then Ctrl-D. Gives all that was shown. */
async function type(root, command, ...answers) {
  const shown = [];
  await decideOneByOne(
    command,
    { C: root },
    { show: (lines) => shown.push(...lines), ask: async () => answers.shift() },
  );
  expect(answers).toEqual([]);
  return shown.join("\n");
}

test("each kind of diff is shown as before and after, the same once it is applied", async () => {
  const root = await proposed(split("a"), group("G", "a", "b"), relate("c", "b"));
  const sides = async () => (await call(root, "diffs", { all: true })).diffs.map((it) => [it.before, it.after]);
  const expected = [
    [["a  Task a"], ["a  Task a", "├── + One", "└── + Two"]],
    [
      ["a  Task a", "b  Task b"],
      ['+ Group "G"', "├── a  Task a", "└── b  Task b"],
    ],
    [
      ["c  Task c", "b  Task b"],
      ["c  Task c", "└── + waits for → b  Task b"],
    ],
  ];
  expect(await sides()).toEqual(expected);
  expect(readFileSync(join(root, ".work/08_diffs.md"), "utf8")).toContain("**After**\n\n```text\na  Task a\n├── + One");
  await call(root, "approve", { ids: [], all: true });
  expect(await sides()).toEqual(expected);
});

test("one by one, a person approves, rejects, skips and takes the last back; Enter decides nothing", async () => {
  const root = await proposed(split("a"), group("G", "a", "b"), relate("c", "b"));
  const shown = await type(root, "approve", "", "u", "A", "approve", "u", "ｒ", "s", "");
  expect(await statuses(root)).toEqual(["applied", "rejected", "pending"]);
  expect(shown).toMatch(/Before:.*After:.*Approved 1, rejected 1, still pending 1\.$/s);
  await type(root, "undo", "s", "u");
  expect(await statuses(root)).toEqual(["pending", "rejected", "pending"]);
});

test("one by one, a stale diff is refused with its reason and can still be rejected", async () => {
  const root = await proposed(relate("a", "b"), relate("b", "a"));
  expect(await type(root, "reject", "a", "a", "r")).toMatch(/error: .*closes a depends_on cycle/);
  expect(await statuses(root)).toEqual(["applied", "rejected"]);
});

test("the rules' proposals come 15 at a time, and the next ones once those are decided", async () => {
  const things = "loan shelf badge coupon ticket venue recipe poll album lesson".split(" ");
  const tasks = things.flatMap((it) => ["Create", "Edit", "Delete"].map((verb) => `- [ ] ${verb} a ${it}\n`));
  const root = project({ "todo.md": tasks.join("") });
  await call(root, "importPlan", { file: "todo.md" });
  const first = await call(root, "organize");
  expect(first.diffs.map((it) => it.generated_from.rank)).toEqual(Array.from({ length: 15 }, (_, i) => i + 1));
  expect(first.warnings.join()).toContain("Held back 15 lower-ranked proposals");
  expect((await call(root, "organize")).diffs).toEqual(first.diffs);
  await call(root, "reject", { ids: first.diffs.slice(0, 4).map((it) => it.diff_id) });
  expect((await call(root, "organize")).diffs.map((it) => it.generated_from.rank).slice(-5)).toEqual([
    15, 16, 17, 18, 19,
  ]);
});

test("nodes are added and changed by hand, with ids and statuses in any letter case", async () => {
  const root = project();
  await call(root, "addNode", { title: " Cart " });
  await call(root, "addNode", { title: "Pay", id: "PAY", dependsOn: ["t-1"], status: "ready" });
  expect(await call(root, "plan")).toMatchObject({ ready: ["T-1"], blocked: [{ id: "PAY", by: ["T-1"] }] });
  for (const [name, input, message] of [
    ["addNode", { title: " " }, "The title is blank"],
    ["addNode", { title: "A", id: "PAY" }, 'has a node "PAY" already'],
    ["addNode", { title: "A", parent: "PAI" }, 'Did you mean "PAY"?'],
    ["setNode", { id: "PAY", status: "dnoe" }, "Choose from: CAPTURED"],
    ["setNode", { id: "PAY", parent: "PAY" }, "cannot go under"],
    ["setNode", { id: "T-1", dependsOn: ["PAY"] }, "waiting for itself"],
    ["setNode", { id: "T-1" }, "Give a status"],
  ]) {
    await expect(call(root, name, input)).rejects.toThrow(message);
  }
  expect((await call(root, "setNode", { id: "t-1", status: "Done" })).changed).toBe(true);
  expect((await call(root, "setNode", { id: "T-1", status: "DONE" })).changed).toBe(false);
  expect(await call(root, "plan")).toMatchObject({ nodes: [{ title: "Cart" }, {}], ready: ["PAY"], blocked: [] });
});

test("a story's criteria follow its document into the plan", async () => {
  const text = (outcome) => `## US-001: Pay\n\nAs a buyer, I want to pay.\n\nAcceptance criteria:\n\n- ${outcome}\n`;
  const root = project();
  for (const outcome of ["A receipt is sent", "A receipt is printed"]) {
    write(root, { "requirements.md": text(outcome) });
    await call(root, "organize");
    expect((await call(root, "plan")).nodes).toMatchObject([{ id: "US-001", criteria: [outcome] }]);
  }
});

test("a Jira export that points outside itself is refused, unless the import is lenient", async () => {
  const rows = [
    "Summary,Issue key,Status,Parent id,Inward issue link (Blocks),Inward issue link (Blocks)",
    "A,K-1,With Legal,,,",
    "B,K-2,Done,10001,K-1,X-9",
  ];
  const root = project({ "jira.csv": rows.join("\n") });
  await expect(call(root, "importPlan", { file: "jira.csv" })).rejects.toThrow(/row 2.*--lenient/);
  const { added, relations, warnings } = await call(root, "importPlan", { file: "jira.csv", lenient: true });
  expect([added, relations]).toEqual([2, [edge("K-2", "K-1")]]);
  expect(warnings.join()).toMatch(/"10001" \(jira.csv:3.*"X-9".*"With Legal"/);
});

test("an export replaces an earlier export but no other file, and without a terminal nothing prompts", async () => {
  const root = project({ "notes.md": "Mine\n" });
  await call(root, "addNode", { title: "支払い" });
  await call(root, "exportPlan", { format: "csv" }).then(({ text }) => write(root, { "plan.CSV": text }));
  const cli = cliIn(root);
  const [refused, replaced, undo] = await Promise.all([
    cli("plan", "export", "notes.md"),
    cli("plan", "export", "plan.CSV", "--json"),
    cli("undo"),
  ]);
  const read = (name) => readFileSync(join(root, name), "utf8");
  expect([refused.code, read("notes.md"), undo.code]).toEqual([2, "Mine\n", 2]);
  expect(replaced.json).toMatchObject({ format: "csv", file: "plan.CSV", nodes: [{ id: "T-1" }] });
  expect(read("plan.CSV")).toMatch(/^\uFEFFIssue id/);
}, 30_000);
