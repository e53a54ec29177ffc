import { expect, it } from "vitest";
import { runReviewRules } from "../../src/checks/review/index.js";
import { sayIn } from "../../src/text/locale.js";
import { read } from "../spec/samples.js";
import { plain, review, TELLING } from "./support.js";

const fr = (n, text) => `- FR-${n}: The system shall ${text}.\n`;
const story = (...criteria) =>
  `## US-1: Renew\n${TELLING}\n\nAcceptance criteria:\n${criteria.map((text) => `- ${text}\n`).join("")}`;
const spec = (text, ...steps) =>
  `### Requirement: Lend\nThe system SHALL ${text}.\n\n#### Scenario: Free\n- **WHEN** a tool is free\n${steps.join("\n")}\n`;
const steps = (start) => `## Requirements\n${fr(8, "lend")}${fr(9, "mend")}${start} the system SHALL ring\n`;
const mention = (line) => `## US-1: Renew\n${TELLING}\n\n## US-2: Pay\n${line}\n`;
const LENT = "- **THEN** it is lent";
const EXACT_LINES = Array.from({ length: 40 }, (_, i) => `Bin \`b${i}\` is described elsewhere.\n`).join("");
const LIST = "As a member, I want to renew a loan.\nAs a member, I want to pay a fine.\n";
const BLANK = "As a [type of user], I want [action].\n";

// Each case is one fault, and the same beside what settles it.
it.each([
  ["vague-word", "an exact result", fr(1, "return an appropriate error"), fr(1, "return an appropriate error and 404")],
  [
    "vague-word",
    "a noun that the case picks",
    fr(1, "take appropriate action on a late loan"),
    fr(1, "load appropriate templates on a late loan"),
  ],
  [
    "vague-word",
    "a quoted message",
    fr(1, "show a user-friendly message on a refusal"),
    fr(1, "show a user-friendly message on a refusal") + fr(2, 'word the message as "The tool is out"'),
  ],
  [
    "vague-word",
    "a named ratio",
    fr(1, "keep sufficient contrast in lists"),
    fr(1, "keep sufficient contrast in lists") + fr(2, "meet WCAG AA"),
  ],
  [
    "vague-word",
    "a stated time",
    fr(1, "answer within acceptable time limits"),
    fr(1, "answer within acceptable time limits") + fr(2, "list tools in 2 seconds"),
  ],
  [
    "vague-word",
    "a document full of exact names",
    fr(1, "keep adequate spacing in lists"),
    `${EXACT_LINES}\n${fr(1, "keep adequate spacing in lists")}`,
  ],
  ["vague-word", "scenarios", spec("lend tools quickly", LENT), spec("quickly lend a free tool", LENT)],
  [
    "vague-word",
    "a list in brackets",
    fr(1, "answer ASAP to a call"),
    fr(1, "score words (urgent, ASAP, now) in a call"),
  ],
  ["vague-word", "another language", story("含むのは名前、住所、電話等"), story("Then 包含名称、地址、电话等")],
  [
    "unobservable-result",
    "a further step",
    spec("lend", "- **THEN** errors are handled correctly"),
    spec("lend", "- **THEN** errors are handled correctly", "- **AND** the loan stays open"),
  ],
  [
    "contradiction",
    "a denial that picks the subject",
    fr(1, "sort members that have loans by name") + fr(2, "not sort members that have loans by name"),
    fr(1, "sort members that have loans by name") + fr(2, "not sort members that have no loans by name"),
  ],
  [
    "duplicate",
    "ids under two parents",
    fr("1a", "log each slow search") + fr("1b", "log each slow search"),
    fr("1b", "log each slow search") + fr("2b", "log each slow search"),
  ],
  [
    "compound-story",
    "a second verb that is the result",
    plain("As a member, I want to open a loan and pay my fines."),
    plain("As a member, I want to open a loan and view its details."),
  ],
  [
    "no-criteria",
    "requirements that detail it",
    `- ${TELLING}\n`,
    `- ${TELLING}\n\n## Requirements\n${fr(1, "renew")}`,
  ],
  [
    "no-criteria",
    "numbered stories that write it out",
    `## US-2: Pay\nAs a member, I want to pay a fine.\n\n${story("It is due later")}`,
    `## User Stories\n- As a member, I want to pay a fine.\n\n${story("It is due later")}`,
  ],
  ["repeated-id", "a line through one", fr(1, "lend") + fr(1, "sell"), `- ~~FR-1: It shall lend.~~\n${fr(1, "sell")}`],
  [
    "repeated-id",
    "a template's lead-in",
    `${fr(1, "lend")}\n${fr(1, "keep [NEEDS CLARIFICATION: what?]")}`,
    `${fr(1, "lend")}\n*Example of an open point:*\n${fr(1, "keep [NEEDS CLARIFICATION: what?]")}`,
  ],
  [
    "duplicate",
    "a note of removal",
    "- FR-1: Keep it out of the first scope\n- FR-2: Keep it out of the first scope",
    "- FR-1: [REMOVED - out of the first scope]\n- FR-2: [REMOVED - out of the first scope]",
  ],
  [
    "contradiction",
    "a bound in the condition",
    story("WHEN the count is 0 THEN it SHALL show the icon", "WHEN the count is 0 THEN it SHALL NOT show the icon"),
    story(
      "WHEN the count is over 0 THEN it SHALL show the icon",
      "WHEN the count is 0 THEN it SHALL NOT show the icon",
    ),
  ],
  ["ears-form", "a trigger on the line above", steps("- FR-1: THEN"), steps("- WHEN it is late\n- THEN")],
  ["dangling-reference", "a field that defines it", mention("It extends US-7."), mention("Story ID: US-7")],
  ["placeholder", "a verb before it", fr(1, "use a rate to be defined."), fr(1, "list rates that need to be defined.")],
  [
    "placeholder",
    "a fence around output",
    spec("lend", "- **THEN** it shows Due: [date]"),
    spec("lend", "- **THEN** it shows:\n  ```\n  Due: [date]\n  ```"),
  ],
  ["placeholder", "its place above real stories", plain(LIST + BLANK), plain(BLANK + LIST)],
])("%s is settled by %s", (rule, _, alone, settled) => {
  expect([alone, settled].map((text) => review([rule], text).length)).toEqual([1, 0]);
});

it("knows a story by the number in its file's name", () => {
  const waits = read(`# Story 2.1: Pay\n${TELLING}\n\nDepends on: Story 3.1\n`, "2.1.story.md");
  const found = (path) =>
    runReviewRules(["dangling-reference"], { documents: [waits, read("# Fines", path)], facts: [], say: sayIn("en") });
  expect([found("fines.md").length, found("3.1.story.md").length]).toEqual([1, 0]);
});

it("reads a numbered list that carries its count on under a line of text", () => {
  const { stories } = read(`**Loans**\n9. ${TELLING}\n10. As a member, I want to pay a fine.\n`);
  expect(stories.map(({ text }) => text)).toEqual([TELLING, "As a member, I want to pay a fine."]);
});

it("finds a vague time however long the result", () => {
  const long = fr(1, `periodically send ${"the list of late loans and ".repeat(6)}their fines`);
  expect(review(["vague-word"], long)).toHaveLength(1);
});

it("lets an open point among the assumptions pass the gate", () => {
  const open = fr(1, "run on [NEEDS CLARIFICATION: which phones?]");
  const gradeUnder = (heading) => review(["placeholder"], `## ${heading}\n${open}`)[0].severity;
  expect(["Requirements", "Assumptions"].map(gradeUnder)).toEqual(["P1", "P2"]);
});
