import { expect, it } from "vitest";
import { plain, review, TELLING } from "./support.js";

const fr = (n, text) => `- FR-${n}: The system shall ${text}.\n`;
const story = (...criteria) =>
  `## US-1: Renew\n${TELLING}\n\nAcceptance criteria:\n${criteria.map((text) => `- ${text}\n`).join("")}`;
const spec = (text, ...steps) =>
  `### Requirement: Lend\nThe system SHALL ${text}.\n\n#### Scenario: Free\n- **WHEN** a tool is free\n${steps.join("\n")}\n`;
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
  ["placeholder", "its place above real stories", plain(LIST + BLANK), plain(BLANK + LIST)],
])("%s is settled by %s", (rule, _, alone, settled) => {
  expect([alone, settled].map((text) => review([rule], text).length)).toEqual([1, 0]);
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
