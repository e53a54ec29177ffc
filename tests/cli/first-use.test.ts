import { expect, test } from "vitest";
import { headline } from "../../src/report/findings.js";
import { planOf, reportOf, split } from "../plan/fixtures.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";

test.each([
  [["role", "add", "privacy"], "See `animaworks role add --help`."],
  [["review", "--nonsense"], "See `animaworks review --help`."],
  [["nonsense"], "See `animaworks --help`."],
])("a mistake in %j points to that command's help", async (words, advice) => {
  const { code, stderr } = await commandsIn(project())(...words);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(advice) });
});

test("a starter document says that it needs a story, and a review with nothing to count shows no counts", async () => {
  const cli = commandsIn(project());
  expect((await cli("init", "--requirements")).stdout).toContain(`Write a first story in ${STORIES}`);
  await cli("review");
  expect((await cli("review")).stdout).not.toContain("0 new");
  cli.write({ [STORIES]: `${CLEAN}\n### US-099: Print a note\n\nAs a member, I want to print a note\n` });
  await cli("review");
  cli.write({ [STORIES]: CLEAN });
  expect((await cli("review")).stdout).toMatch(/0 new, [1-9] fixed/);
});

test.each([
  [
    'Requirement 2 "As a clerk, I want to see every loan that is overdue by a we…" uses the vague word "appropriately".',
    'Requirement 2 "…see every loan that is overdue by a we…" uses the vague word "appropriately"',
  ],
  [
    'Criterion 6 of Requirement 1 "As a clerk, I want to renew a loan" expects "cope with lost connections well", which no test can see.',
    'Criterion 6 of Requirement 1 expects "cope with lost connections well", which no test can see',
  ],
])("a story's title gives way before the words at fault: %s", (description, line) => {
  expect(headline({ description }, 100)).toBe(line);
});

const VIEWS = Object.fromEntries(["a", "b", "c"].map((name) => [`app/views/${name}.html.erb`, "<%= raw name %>\n"]));

test("a role that judges code reads templates too, and the map says that no rule reads their pages", async () => {
  const cli = commandsIn(project({ ...VIEWS, "app.rb": "puts 1\n", [STORIES]: CLEAN }));
  await cli("role", "add", "escaping", "--under", "review-lead", "--code", "--word", "raw");
  const { findings, facts } = await cli.json("run");
  const paths = findings.filter(({ rule }) => rule === "escaping-words").map(({ evidence }) => evidence[0].path);
  expect(paths.toSorted()).toEqual(Object.keys(VIEWS));
  expect(facts.filter(({ kind }) => kind === "uncovered").map(({ key }) => key)).toEqual(["server templates"]);
});

test("a new role says whether it can run without a model", async () => {
  const add = (...words) => commandsIn(project())("role", "add", "privacy", "--under", "review-lead", ...words);
  expect((await add()).stdout).toContain("runs only with a model");
  expect((await add("--word", "SSN")).stdout).not.toContain("runs only with a model");
});

test.each([
  [40, false],
  [41, true],
])("a review of %i statements says whether rules were limited for length: %s", async (length, isLimited) => {
  const lines = Array.from({ length }, (_, i) => `- **FR-${i + 1}**: The system shall store form ${i + 1}.`);
  const cli = commandsIn(project({ "specs/001-forms/spec.md": `# Forms\n\n## Requirements\n\n${lines.join("\n")}\n` }));
  await cli("review");
  expect(cli.read(".work/07_review_unified.md").includes("off or lowered")).toBe(isLimited);
});

test("a diff is headed by the id that `approve` takes, and by no number that could pass for one", async () => {
  const cli = commandsIn(project({ "plan.json": planOf(["a"]), "report.json": reportOf(split("a")) }));
  await cli("plan", "import", "plan.json");
  const [{ diff_id }] = (await cli.json("organize", "--report", "report.json")).diffs;
  expect(cli.read(".work/08_diffs.md").match(/^## \S+/gm)).toEqual([`## ${diff_id.slice(0, 8)}:`]);
});
