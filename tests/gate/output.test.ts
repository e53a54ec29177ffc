import { describe, expect, it } from "vitest";
import { forTerminal } from "../../src/cli/output.js";
import { withChanges } from "../../src/reduce/changes.js";
import { annotationsOf } from "../../src/report/github.js";
import { sarifOf } from "../../src/report/sarif.js";
import { resultText } from "../../src/report/terminal/result.js";
import { sayIn } from "../../src/text/locale.js";
import { cliIn } from "../support/cli.js";
import { project } from "../support/project.js";
import { A, B, bare, doc, gate, RULES, story, vague } from "./support.js";

const say = sayIn("en");
const same = (path) => path;

describe("SARIF", () => {
  it("gives each finding its rule, places, fingerprint and standing, and a blocked run as a failure", async () => {
    const path = "docs/requirements/要件 #1.md";
    const silenced = `<!-- animaworks-ignore no-criteria: a spike -->\n${bare(2, "tag")}`;
    const { review } = gate({ [path]: doc(story(1, "note"), story(1, "list"), silenced), [B]: "" });
    const result = await review();
    const [{ results, tool, invocations }] = sarifOf(withChanges(result), say, same).runs;
    const at = (startLine) => ({
      physicalLocation: {
        artifactLocation: { uri: "docs/requirements/%E8%A6%81%E4%BB%B6%20%231.md" },
        region: { startLine },
      },
    });
    expect(results).toMatchObject([
      {
        ruleId: "repeated-id",
        level: "error",
        locations: [at(13)],
        relatedLocations: [at(5)],
        partialFingerprints: { "animaworks/v1": result.findings[0].fingerprint },
        baselineState: "new",
      },
      { ruleId: "no-criteria", suppressions: [{ kind: "inSource", justification: "a spike" }] },
    ]);
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(["repeated-id", "no-criteria"]);
    expect(tool.driver.rules[0].help.text).toBe("Give each repeat an unused id.");
    expect(invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: [{ level: "error" }] },
    ]);
  });
});

describe("GitHub annotations", () => {
  it("keep a document's name and words inside their own command, and leave out what is not counted", async () => {
    const result = await gate({ [A]: doc(vague(1, "note")) }).review();
    const [finding] = result.findings;
    const odd = {
      ...finding,
      description: "100%0A\n::error::done",
      fix: "",
      evidence: [{ path: "a,line=9::b\n.md", line: 2, quote: "" }],
    };
    const findings = [odd, { ...finding, suppressed: "baseline" }];
    expect(annotationsOf({ ...result, findings }, say, same)).toEqual([
      `::warning file=a%2Cline=9%3A%3Ab%0A.md,line=2,title=P1 vague-word::100%250A ::error::done%0AFingerprint: ${finding.fingerprint}`,
    ]);
  });
});

it("no line for a terminal can pass for a command to a CI runner", () => {
  expect(forTerminal({}, "  ::error::a.md is empty\nsee ##[error]x, std::vec")).toBe(
    "  : :error::a.md is empty\nsee ## [error]x, std::vec",
  );
});

it("the CLI prints only the format on stdout, with paths from GitHub's workspace and the gate's exit code", async () => {
  const top = project({ [`shop/${A}`]: doc(story(1, "note"), bare(2, "list")), "shop/config.json": { rules: RULES } });
  const cli = cliIn(top, { GITHUB_WORKSPACE: top });
  const github = await cli("-C", "shop", "review", "--format", "github");
  expect([github.code, github.stdout]).toEqual([1, expect.stringMatching(/^::error file=shop\/docs\S+,line=13,.*\n$/)]);
  const sarif = await cli("-C", "shop", "review", "--format", "sarif", "--update-baseline");
  expect([sarif.code, sarif.json.runs[0].results]).toMatchObject([0, [{ suppressions: [{ kind: "external" }] }]]);
});

it("a long review is short in the terminal and the report, and whole on the reviewer's page", async () => {
  const stories = Array.from({ length: 240 }, (_, i) => (i % 2 ? story : bare)(i + 1, `note of kind ${i}`));
  const { review, read } = gate({ [A]: doc(...stories), [B]: doc(vague(999, "pin")) });
  const result = await review();
  const terminal = resultText(result, say).join("\n");
  expect(terminal).toMatch(/P0-001 +docs\/requirements\/a\.md:\d+ .*\[no-criteria\].*and 101 more.*animaworks waive/s);
  const report = read(".work/07_review_unified.md");
  expect(report.split("\n").length).toBeLessThan(140);
  expect(report).toMatch(
    /What to Mend First\n\n1\. P0 `no-criteria`.*no-criteria: 120 findings.*And 90 more.*completeness\.md/s,
  );
  expect(report.match(/\*\*Why\*\*/g)).toHaveLength(1);
  const page = read(".work/06_reviewer/completeness.md");
  expect(result.findings.filter(({ fingerprint }) => page.includes(fingerprint))).toHaveLength(120);
});
