import { TESTABILITY } from "../../src/checks/review/testability/index.js";
import { kiro } from "../spec/samples.js";
import { describeRules, FINE, withResult, withSteps } from "./support.js";

describeRules(TESTABILITY, {
  "incomplete-scenario": [
    ["no Then", withSteps("Given a drill", "When I borrow it"), ["P0"]],
    ["no When", withSteps("Given a drill", "Then it is listed when free"), ["P0"]],
    ["no Given", withSteps("When I borrow it", "Then it is listed"), ["P0"]],
    ["no Given in another format", kiro(["**When** I borrow it\n   **Then** it is listed"]), []],
    ["all steps on one line", withSteps("Given a drill, when I borrow it, then it is listed"), []],
    ["no Then in another format", kiro(["**Given** a drill, **When** I borrow it"]), ["P1"]],
    ["no When in another format", kiro(["Given a drill, then it is listed"]), ["P2"]],
    [
      "an OpenSpec scenario with only a WHEN",
      "### Requirement: Loans\n#### Scenario: Borrow\n- **WHEN** I borrow it",
      ["P1"],
    ],
    ["whole sentences", kiro(["When I borrow it, it is listed", "Given a drill, the page lists it", FINE]), []],
  ],
  "subjective-result": [
    ["a result that is only an opinion", withResult("the page looks good"), ["P0"]],
    ["the same in Japanese", withResult("画面がいい感じに表示される"), ["P0"]],
    ["the same in another format", kiro(["WHEN it opens THEN the page SHALL feel natural"]), ["P1"]],
    ["an opinion beside a figure", withResult("the page looks good at 320 px"), ["P2"]],
    [
      "an opinion in the Given or in quotes",
      withSteps("Given it looks good", "When I rate it", 'Then I see "Looks good"'),
      [],
    ],
  ],
});
