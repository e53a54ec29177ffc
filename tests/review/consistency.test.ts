import { CONSISTENCY } from "../../src/checks/review/consistency/index.js";
import { kiro, story } from "../spec/samples.js";
import { bmad, describeRules, FINE, own, scenario } from "./support.js";

describeRules(CONSISTENCY, {
  "repeated-id": [
    ["a story id, once for the story and its criteria", own(story(1), story(1, { title: "Return" })), ["P0"]],
    [
      "a criterion id in another story",
      own(story(1), story(2, { criteria: [scenario("AC-001-1", "normal")] })),
      ["P0"],
    ],
    ["a requirement id written two ways", "## Requirements\n- FR-001: It lends.\n- FR-1: It mends.", ["P0"]],
    ["AC1 twice in one story", bmad("1.1").replace("AC2", "AC1") + bmad("1.2"), ["P0"]],
    ["AC1 in each story", bmad("1.1") + bmad("1.2"), []],
    ["list numbering", kiro([FINE, FINE]).replace("2. ", "1. "), []],
    ["numbering that restarts in each epic", `# Epic A\n${bmad("1")}# Epic B\n${bmad("1")}`, []],
    ["one id in two documents", [own(story(1)), own(story(1))], []],
  ],
  "dangling-reference": [
    ["a dependency on no story", own(story(1, { fields: "**Depends On:** US-009" }), story(2)), ["P0"]],
    ["a dependency on another document", [own(story(1, { fields: "**Depends On:** US-002" })), own(story(2))], []],
    ["a dependency on an epic that was not given", bmad("2.1", "Depends on Story 1.4.") + bmad("2.2"), ["P2"]],
    ["a dependency of a document's only story", own(story(1, { fields: "**Blocks:** US-009" })), ["P0"]],
    ["a dependency of a file that is one story", bmad("1.2", "Depends on Story 1.1."), ["P2"]],
    ["a mere mention", own(story(1, { fields: "Replaces US-009." }), story(2)), []],
  ],
});
