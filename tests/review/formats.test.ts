import { describe, expect, it } from "vitest";
import { REVIEW_RULES, runReviewRules } from "../../src/checks/review/index.js";
import { sayIn } from "../../src/text/locale.js";
import { readAny } from "../spec/samples.js";

const RULES = REVIEW_RULES.map((rule) => rule.name).filter((name) => name !== "no-nfrs");

async function review(text, path, rules = RULES) {
  const findings = runReviewRules(rules, { documents: [await readAny(text, path)], facts: [], say: sayIn("en") });
  return findings.map(({ severity, rule, evidence }) => `${severity} ${rule} ${evidence[0].line}`);
}

const feature = (steps) => `Feature: Loan errors\nBackground:\nGiven a drill\nScenario: Renew\n${steps}\n`;

describe("the rules on Gherkin", () => {
  it.each([
    [
      "many scenarios",
      feature(
        `Then it is due${[..."abcdefghijklmnop"].map((c) => `\nScenario: Tool ${c}\nThen ${c.repeat(5)}`).join("")}`,
      ),
      [],
    ],
    ["steps marked with *", feature("* I renew\n* it is due"), []],
    ["a result under And", feature("When I renew\nAnd I should see the date"), []],
    ["vague words in the setting", feature("Given some nice tools\nWhen I am happy\nThen it is due"), []],
    ["another language", "Właściwość: Zwrot\nScenariusz: Zwrot\nKiedy oddaję\nWtedy znika", []],
    ["no Then", feature("When I renew"), ["P2 incomplete-scenario 4"]],
    ["no steps", feature(""), ["P2 incomplete-scenario 4"]],
    ["no scenario", "Feature: Loans", ["P0 no-criteria 1"]],
    ["a matter of taste", feature("Then it looks good"), ["P1 subjective-result 5"]],
    ["vague results", feature("Then it ends quickly\nAnd properly\nAnd regularly"), ["P2 vague-word 5"]],
    ["only success", "Feature: Able to pay\nScenario: B\nThen it is due", ["P2 no-failure-case 1"]],
    [
      "a failure among the examples",
      "Feature: Able to pay\nScenario Outline: B\nThen <it>\nExamples:\n|it|\n|error|",
      [],
    ],
  ])("judge a feature with %s", async (_, text, findings) => {
    expect(await review(text, "a.feature")).toEqual(findings);
  });

  it("do not ask scenarios for non-functional requirements", async () => {
    expect(await review(feature("Then it is due"), "a.feature", ["no-nfrs"])).toEqual([]);
  });
});

describe("the rules on CSV", () => {
  it.each([
    ["no criteria at all", "US-1,Story,Renew,,\nUS-2,Story,Return,,", ["P2 no-criteria 2"]],
    ["one story without criteria", "US-1,Story,Renew,It fails,\nUS-2,Story,Return,,", ["P0 no-criteria 3"]],
    ["a repeated id", "US-1,Story,Renew,It fails,\nUS-1,Story,Return,It fails,", ["P0 repeated-id 3"]],
    ["a wait for a task", "L-1,Story,Renew,It fails,L-2\nL-2,Task,Index,,", []],
    [
      "a key outside the export",
      "L-1,Story,Renew,It fails,L-9\nL-2,Story,Return,It fails,",
      ["P2 dangling-reference 2"],
    ],
    ["a missing story", "US-1,Story,Renew,It fails,US-9\nUS-2,Story,Return,It fails,", ["P2 dangling-reference 2"]],
  ])("judge a sheet with %s", async (_, rows, findings) => {
    expect(await review(`ID,Type,Title,Acceptance Criteria,Depends On\n${rows}`, "a.csv")).toEqual(findings);
  });
});
