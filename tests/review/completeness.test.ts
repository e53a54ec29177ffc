import { COMPLETENESS } from "../../src/checks/review/completeness/index.js";
import { kiro, story } from "../spec/samples.js";
import { describeRules, FINE, many, own, TELLING, withResult } from "./support.js";

const SECTIONS = {
  概要: "道具を貸し借りする。",
  Personas: "| ID | Name |\n|---|---|\n| P-001 | Member |",
  "非ゴール（スコープ外）": "- Payments",
  "Success Metrics": "- 90% of loans end on time",
};
/** A document with all of our layout, but for the sections given here; `null` leaves one out. */
const whole = (sections, ...stories) =>
  `${Object.entries({ ...SECTIONS, ...sections })
    .flatMap(([name, text]) => (text === null ? [] : `## ${name}\n${text}\n\n`))
    .join("")}## User Stories\n${(stories.length > 0 ? stories : [story(1)]).join("\n")}`;
const sectionCases = (name) => [
  ["no such section", whole({ [name]: null }), ["P1"]],
  ["a section that only holds a place", whole({ [name]: "TBD" }), ["P1"]],
  ["a whole document", whole({}), []],
  ["a file of stories alone", own(story(1)), []],
  ["another format", `## Overview\nTools.\n## Personas\n- Member\n${kiro([FINE])}`, []],
];
const paying = (...criteria) => kiro(criteria).replace("loan feature 1", "to pay");
const as = (role, n = 1) => story(n).replace("P-001 (Member)", role);

const DETAILED = `## Story 1.1: Renew\n${TELLING}\n\n**Acceptance Criteria:**\n- It is due later\n\n`;

const requirement = (n) =>
  `### Requirement: Step ${n}\nIt SHALL lend.\n#### Scenario: Late return ${n}\n- WHEN I ask\n- THEN it is lent\n`;
const openSpec = (title, text) => `### Requirement: ${title}\n${text}\n${[1, 2, 3, 4, 5].map(requirement).join("")}`;

describeRules(COMPLETENESS, {
  "no-overview": sectionCases("概要"),
  "no-non-goals": sectionCases("非ゴール（スコープ外）"),
  "no-metrics": sectionCases("Success Metrics"),
  "undefined-persona": [
    ["an unknown id, once for all its uses", whole({}, as("P-009 (Clerk)"), as("P-009 (Clerk)", 2)), ["P0"]],
    ["an unknown name", whole({}, as("clerk")), ["P0"]],
    ["no personas at all", whole({ Personas: null }), ["P0"]],
    ["a known name with more words", whole({}, as("signed-in member")), []],
    ["personas in another document", [whole({}), own(as("P-1", 2))], []],
    ["a file of stories alone", own(story(1)), []],
    ["a name in a format that does not list them all", `## Personas\n- Clerk\n${kiro([FINE])}`, []],
  ],
  "no-epic": [
    ["a story after the last epic", own(story(1), `### Others\n${story(2)}`), ["P2"]],
    ["many stories and no epic", whole({}, ...[1, 2, 3, 4, 5, 6].map((n) => story(n))), ["P2"]],
    ["a few stories and no epic", whole({}), []],
  ],
  "no-normal-case": [
    ["failures only", own(story(1, { criteria: many(2) })), ["P1"]],
    ["both kinds", own(story(1)), []],
  ],
  "no-criteria": [
    ["a story beside others that have them", own(story(1), story(2, { criteria: [] })), ["P0"]],
    ["a format that prescribes them", kiro([], [], [FINE]), ["P0", "P0"]],
    ["such a format that never has them", kiro([], []), ["P0"]],
    ["a placeholder", kiro(["TBD"]), ["P0"]],
    ["a backlog that never has them", `- ${TELLING}\n- As a clerk, I want a list.`, ["P2"]],
    ["a report on a story", "# Story 1.1 QA Feedback - Renew\n\nIt needs work.", []],
    [
      "criteria under a heading of their own",
      `### Story 1.1: Renew\n## Status\nDone\n#### Acceptance Criteria\n- Due`,
      [],
    ],
    ["a story put off", `${DETAILED}## Story 1.2: Fines (Future)\nLater.`, []],
    ["a story that went elsewhere", `${DETAILED}## Story 1.2: Fines\nAbsorbed into Story 4.1.`, []],
    ["a told story beside a detailed one", `${DETAILED}## Story 1.2: Return\n${TELLING}`, ["P0"]],
    ["a story's own file", `# Story 1.2: Order Summary\n## Story\n${TELLING}\n## Tasks\n- Build\n- Test`, ["P0"]],
    ["an epic's story that its own file details", [`## Story 1.1: Renew\n${TELLING}`, DETAILED], []],
    ["an outline of stories to come", ["## Story 2.1: Fines\nLate.\n## Story 2.2: Fees\nYearly.", DETAILED], []],
    [
      "an index entry for a story written out elsewhere",
      [
        `${DETAILED}## Story 1.2: Return\nBring it back.`,
        `# Story 1.2: Return\n## Exit Criteria\n${"- Met\n".repeat(8)}`,
      ],
      [],
    ],
    [
      "an emptied list under a heading that is no id",
      "# Feature Specification: Loans\n### Journey 1\n**Acceptance Scenarios**:\n1. It is lent\n### Journey 2\n**Acceptance Scenarios**:",
      ["P0"],
    ],
    ["criteria by another name", `${DETAILED}## Story 1.2: Return\n**Exit Criteria:**\n- It is shelved`, []],
    ["a list that may be criteria", `${DETAILED}## Story 1.2: Return\n${TELLING}\n\n- Shelved\n- Logged`, []],
    ["a pointer to the criteria", `${DETAILED}## Story 1.2: Return\n${TELLING}\n\nSee the story's own file.`, []],
    ["lists among a story's notes", `# Story 1.2: Return\n${TELLING}\n## Dev Notes\n### Files\n- a.ts\n- b.ts`, ["P0"]],
    [
      "one list for the stories above it",
      `- ${TELLING}\n- As a clerk, I want a list.\n\nAcceptance criteria:\n- Due`,
      [],
    ],
    ["a requirement without a scenario", openSpec("Fines", "It SHALL charge."), ["P0"]],
    ["the same with rules of its own", openSpec("Fines", "It SHALL:\n- charge\n- remind"), ["P2"]],
    ["scenarios under other requirements", openSpec("Late return", "It SHALL charge.\n### Requirement: Returns"), []],
    ["the record of a removal", openSpec("Fines", "Fines MUST be removed.\n\n(Reason: unfair)"), []],
    ["a decorated label", `# Story 1.2: Return\n${TELLING}\n## Acceptance Criteria ✅ ALL MET\n- Shelved`, []],
    ["steps in a foreign fence", `${DETAILED}## Story 1.2: Rendre\n### Criteria\n~~~\nQuand je rends\n~~~`, []],
    ["parts as large as the title", `## Story 1.2: Return\n## Story\n${TELLING}\n## Criteria\n- Shelved`, []],
    [
      "an epic told above its stories",
      `# Epic 1: Loans\n## Epic Statement\nAs a clerk, I want order.\n${DETAILED}`,
      [],
    ],
    ["many stories above one list", kiro([], [], [], [FINE]), ["P2"]],
    ["a story that was split", `# Story 1.2: Renew\n## Status: Split\n${TELLING}`, []],
    ["a withdrawn story", own(story(1), story(2, { title: "Fines (removed)", criteria: [] })), []],
  ],
  "no-failure-case": [
    ["labelled kinds without a failure", withResult("no fee is due"), ["P1"]],
    ["words of success only, for what can fail", paying(FINE), ["P2"]],
    ["the same beside a section of edge cases", `${paying(FINE)}\n## Edge Cases\n- The bank is down.`, []],
    ["the same beside a story on errors", `${paying(FINE)}\n### Requirement 2: Error handling\n`, []],
    ["words of success only, for what cannot", kiro([FINE]), []],
    ["many stories that take no input", kiro(...Array(5).fill(["The guide SHALL list the tools"])), []],
    ["a developer's setup", "## US-1: Mail\nAs a developer, I want to send mail.\n### Criteria\n- The key is set", []],
    [
      "an action in the reason",
      "## US-1: List\nAs a member, I want a list, so that I can book.\n### Criteria\n- It is sorted",
      [],
    ],
    ["many such stories", kiro(...Array(5).fill([FINE])), ["P2"]],
    ["a failure in English", paying(FINE, "IF the card has expired THEN the system SHALL say so"), []],
    ["a failure in Japanese", paying("在庫がない場合、システムは案内を表示すること"), []],
    ["the Japanese for must", paying("システムは一覧を表示しなければならない"), ["P2"]],
    ["another language", paying("CUANDO falla la red, el sistema muestra el aviso de la app"), []],
  ],
  "no-priority": [
    ["a story among ranked ones", own(story(1), story(2, { fields: "" })), ["P2"]],
    ["a whole document that ranks nothing", whole({}, story(1, { fields: "" }), story(2, { fields: "" })), ["P2"]],
    ["one ranked story among many", "## US-1: Lend (P1)\n## US-2: Renew\n## US-3: Return", []],
    ["a document that ranks nothing", kiro([FINE], [FINE]), []],
  ],
});
