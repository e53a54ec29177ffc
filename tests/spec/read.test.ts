import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { kiro, ownDocument, read, readAny, story } from "./samples.js";

const outline = (document) => document.stories.map(({ id, criteria }) => [id, criteria.length]);
const TELLING = "As a member, I want to renew a loan, so that I keep the tool.";

describe("our own format", () => {
  it("gives each story its id, telling, priority and criteria, with exact lines", () => {
    const document = read(ownDocument([story(1)]));
    expect(document.format).toBe("animaworks");
    expect(document.stories).toMatchObject([
      {
        id: "US-001",
        title: "Borrow tool 1",
        text: "As a P-001 (Member) I want to borrow a tool So that I can mend my shelf",
        line: 6,
        endLine: 22,
        priority: "MVP",
        criteria: [
          {
            id: "AC-001-1",
            kind: "normal",
            line: 12,
            text: "Given a drill is on the shelf When I borrow it Then it is listed under my loans",
          },
          { id: "AC-001-2", kind: "failure", line: 18 },
        ],
      },
    ]);
    expect(document.requirements.map(({ id, nonFunctional }) => [id, nonFunctional])).toEqual(
      [1, 2, 3, 4].map((n) => [`NFR-00${n}`, true]),
    );
  });

  it("reads Japanese with full-width digits, colons and brackets", () => {
    const [read1] = read(`#### ＵＳ－００１：工具を借りる
**優先度：**MVP
**As a** P-001（会員）
**I want to** 工具を借りたい
##### 受け入れ基準
- [ ] **ＡＣ－００１－１**（異常系 - 貸出中）：
  Given 貸出中である
  When 借りる
  Then 「貸出中」と表示される
`).stories;
    expect(read1).toMatchObject({ id: "US-001", title: "工具を借りる", priority: "MVP" });
    expect(read1.criteria).toMatchObject([{ id: "AC-001-1", kind: "failure", line: 6, endLine: 9 }]);
  });

  it.each([
    ["upper case", (text) => text.toUpperCase()],
    ["lower case", (text) => text.toLowerCase()],
    ["colons outside the bold", (text) => text.replaceAll(":**", "**:")],
    ["no-break spaces", (text) => text.replaceAll(" ", "\u00a0")],
    ["no space after the hashes", (text) => text.replaceAll("## ", "##")],
    ["colour codes", (text) => text.replace(/^#.*/gm, "\u001b[1m$&\u001b[0m")],
    ["no bold", (text) => text.replaceAll("**", "")],
    ["blank lines between all lines", (text) => text.replaceAll("\n", "\n\n")],
    ["no fences", (text) => text.replace(/^ {2}```.*\n/gm, "")],
    ["fences at the margin", (text) => text.replace(/^ {2}/gm, "")],
    ["a rule straight under the telling", (text) => text.replaceAll("my shelf\n", "my shelf\n---\n")],
    [
      "full-width digits and colons",
      (text) => text.replace(/[\d:]/g, (c) => String.fromCharCode(c.charCodeAt(0) + 0xfee0)),
    ],
  ])("reads the same with %s", (_, change) => {
    const document = read(change(ownDocument([story(1), story(2)])));
    expect(document.format).toBe("animaworks");
    expect(document.stories.map((s) => s.criteria.map((c) => c.kind))).toEqual(Array(2).fill(["normal", "failure"]));
    expect(document.stories.map((s) => s.priority?.toUpperCase())).toEqual(["MVP", "MVP"]);
    expect(document.requirements).toHaveLength(4);
  });
});

describe("stories as other projects write them", () => {
  it.each([
    [
      "spec-kit, whose edge cases are not criteria",
      `### User Story 1 - Renew (Priority: P1)\n\nA member renews.\n\n**Acceptance Scenarios**:\n\n1. **Given** a, **When** b, **Then** c\n2. **Given** d,\n   **When** e, **Then** f\n\n### Edge Cases\n\n- What if it is lost?`,
      "spec-kit",
      [["User Story 1", 2]],
    ],
    [
      "early spec-kit, with its scenarios in groups",
      `# Feature Specification: Loans\n### Primary User Story\n${TELLING}\n### Acceptance Scenarios\n#### Renewal\n1. Given a, when b, then c\n#### Return\n2. Given d, when e, then f\n### Edge Cases\n- Lost`,
      "spec-kit",
      [[null, 2]],
    ],
    [
      "Kiro",
      kiro(["WHEN a THEN b SHALL c", "WHEN d THEN e SHALL f\n   - one\n   - two"]),
      "kiro",
      [["Requirement 1", 2]],
    ],
    [
      "OpenSpec, less what a change removes",
      "## Requirements\n### Requirement: Renewal\nIt SHALL renew.\n- a detail\n#### Scenario: One\n- **WHEN** a\n- **THEN** b\n#### Scenario: Two\n- **WHEN** c\n- **THEN** d\n## REMOVED Requirements\n### Requirement: Fines",
      "openspec",
      [[null, 2]],
    ],
    [
      "a BMAD epic that first lists its stories",
      `- **Story 1.1:** Renew\n\n### Story 1.1: Renew\n${TELLING}\n\n**Acceptance Criteria:**\n\n**Given** a\n**When** b\n**Then** c\n**And** d\n\n**Given** e\n**When** f\n**Then** g`,
      "bmad",
      [["Story 1.1", 2]],
    ],
    [
      "a BMAD story with tasks and notes on another story",
      `# Story 1.2: Renew\n## Story\n${TELLING}\n## Acceptance Criteria\n1. One\n## Tasks\n- [ ] Build\n## Dev Notes\n### Story 1.1 lessons\nText\n## QA\n### Acceptance Criteria\n1. One: passed`,
      "bmad",
      [["Story 1.2", 1]],
    ],
    [
      "plain headings with a criteria label",
      `## Renew\n${TELLING}\n\nAcceptance criteria:\n- One\n- Two\n\nNotes:\n- Not one\n## Return\nAs a member, I want to return it.`,
      "markdown",
      [
        [null, 2],
        [null, 0],
      ],
    ],
    [
      "a file of one story with sections in between",
      `# Renew\n## User Story\n${TELLING}\n## Context\nText\n## Acceptance Criteria\n- One\n- Two`,
      "markdown",
      [[null, 2]],
    ],
    [
      "list items",
      `## Backlog\n- US-1: ${TELLING}\n  - Acceptance criteria:\n    - One\n    - Two\n- US-2: As a clerk I need a list.`,
      "markdown",
      [
        ["US-1", 2],
        ["US-2", 0],
      ],
    ],
    ["a bold line for a heading", `**US-7: Renew**\n\n${TELLING}\n\n**AC:**\n- One`, "markdown", [["US-7", 1]]],
    [
      "a table",
      `| ID | Story | Acceptance criteria |\n|-|-|-|\n| US-1 | ${TELLING} | - One<br>- Two |`,
      "markdown",
      [["US-1", 2]],
    ],
    [
      "an index table before the stories",
      `| ID | Story |\n|-|-|\n| US-1 | ${TELLING} |\n\n## US-1 Renew\n${TELLING}\n### Criteria\n- Given a\n- When b\n- Then c\n- Given d\n- When e\n- Then f`,
      "markdown",
      [["US-1", 2]],
    ],
    [
      "a Japanese sentence",
      "- 会員として、貸出を延長したい。\n- 係員として、一覧を見たい。",
      "markdown",
      Array(2).fill([null, 0]),
    ],
    [
      "criteria for the whole document, which make no story",
      "## Testing\nText\n## Acceptance Criteria\n- One",
      "markdown",
      [],
    ],
    [
      "examples in a fence and a comment",
      `\`\`\`\n## US-1: A\n${TELLING}\n\`\`\`\n<!--\n## US-2: B\n\n${TELLING}\n-->`,
      "markdown",
      [],
    ],
  ])("reads %s", (_, text, format, stories) => {
    const document = read(text);
    expect([document.format, outline(document)]).toEqual([format, stories]);
  });

  it("reads a text file line by line", () => {
    const document = read(
      `Backlog\n1. ${TELLING}\nThe system shall log each loan.\nA remark\nR-2: It must email.`,
      "a.txt",
    );
    expect(document.format).toBe("plain");
    expect(document.stories).toMatchObject([{ text: TELLING, line: 2 }]);
    expect(document.requirements).toMatchObject([
      { id: null, line: 3 },
      { id: "R-2", text: "It must email.", line: 5 },
    ]);
  });

  it("ends a text file's list of criteria at the next unlisted line", () => {
    const document = read(`${TELLING}\nAcceptance criteria:\n- One\n- Two\nThe system shall log each loan.`, "a.txt");
    expect([outline(document), document.requirements.length]).toEqual([[[null, 2]], 1]);
  });

  it.each(["a.docx", "a.json"])("reads nothing from %s", async (path) => {
    expect(await readAny(TELLING, path)).toMatchObject({ format: "unknown", stories: [], requirements: [] });
  });
});

describe("references", () => {
  it.each([
    ["**Depends On:** US-002 (search), US-003", ["depends_on US-002", "depends_on US-003"]],
    ["**Depends On:** - **Blocks:** US-002", ["blocks US-002"]],
    ["**依存:** ＵＳ－００９", ["depends_on US-009"]],
    ["Dependencies:\n- US-003\n", ["depends_on US-003"]],
    ["This depends on US2 and differs from US-003.", ["depends_on US-002", "mentions US-003"]],
    ["This does not depend on US-002.", ["mentions US-002"]],
    ["US-002 に依存する。", ["depends_on US-002"]],
    ["It tells us 3 things about US-001.", []],
  ])("reads %j", (fields, expected) => {
    const [first] = read(ownDocument([story(1, { fields }), story(2)])).stories;
    expect(first.references.map(({ type, id }) => `${type} ${id}`)).toEqual(expected);
  });
});

describe("free-standing statements", () => {
  it("takes ids anywhere, and items and rows under a requirements heading, but no commentary", () => {
    const { requirements } = read(`## Goals
- Be liked
- **SC-001**: Half of all loans are online.
## Functional Requirements
FR1: It lends.
FR2: It takes back,
late or not.
### FR Coverage Map
FR1: Epic 1
## Non-Functional Requirements
| Area | Target |
|-|-|
| Speed | 2 s |

- TBD
## Notes
- FR2: see above
`);
    expect(requirements.map(({ id, text, line, nonFunctional }) => [id, text, line, nonFunctional])).toEqual([
      ["SC-001", "Half of all loans are online.", 3, undefined],
      ["FR1", "It lends.", 5, undefined],
      ["FR2", "It takes back, late or not.", 6, undefined],
      [null, "Speed 2 s", 13, true],
    ]);
  });
});

it("keeps every line inside the file and the story, whatever lines are thrown together", () => {
  const lines = [
    ...ownDocument([story(1)]).split("\n"),
    ...kiro(["WHEN a THEN b"]).split("\n"),
    "<!--",
    "|a|b|",
    "|-|-|",
    "#",
    TELLING,
  ];
  const text = fc.array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...lines) }, fc.string()), { size: "medium" });
  fc.assert(
    fc.property(text, fc.constantFrom("a.md", "a.txt"), (parts, path) => {
      for (const { title, line, endLine, criteria } of read(parts.join("\n"), path).stories) {
        expect(title.trim()).not.toBe("");
        expect(line >= 1 && line <= endLine && endLine <= parts.length).toBe(true);
        expect(criteria.filter((c) => c.line < line || c.endLine > endLine)).toEqual([]);
      }
    }),
    { seed: 7, numRuns: process.env.ANIMAWORKS_LONG ? 400 : 120 },
  );
});

it("takes the tag that an export puts before each line for no part of the story", () => {
  const { stories } = read(`#G07# ${TELLING}\n#G07# As a clerk, I want to list late loans.\n`, "backlog.txt");
  expect(stories.map(({ id, text }) => [id, text.slice(0, 10)])).toEqual([
    [null, "As a membe"],
    [null, "As a clerk"],
  ]);
});

it("reads a list and a table as before, at their own lines, around a comment that silences a finding", () => {
  const comment = "<!-- animaworks-ignore vague-word: agreed -->";
  const { stories, requirements } = read(
    `## US-1: Renew\nAcceptance criteria:\n1. It is listed\n${comment}\n   - soon\n2. It is due\n## Requirements\n| ID | Text |\n|---|---|\n| FR-1 | It lends |\n${comment}\n| FR-2 | It mends |`,
  );
  expect([
    stories[0].criteria.map(({ line, endLine }) => [line, endLine]),
    requirements.map(({ line }) => line),
  ]).toEqual([
    [
      [3, 5],
      [6, 6],
    ],
    [10, 12],
  ]);
});

it.each([
  ["a numbered section", "### 利用シナリオ 1 - 保存\n保存する。\n\n**受け入れシナリオ**:\n"],
  ["notes that name them", "# Story 1.4: Sign in\n## Acceptance Criteria\n## Dev Notes\n- AC1 works"],
  ["a label after them", "## US-1: Sign in\n**Acceptance Criteria:**\n\n**Business Value:**\n\nFewer calls."],
])("reads a story whose criteria are gone as one without any: %s", (_, text) => {
  expect(read(text).stories.map(({ criteria }) => criteria)).toEqual([[]]);
});

it.each([
  ["## Story 1A.2: Lend\n\n## Story 1A.3: Renew", ["Story 1A.2", "Story 1A.3"]],
  ["## Requirements\n- NF5.1 The system shall lend.\n- NF5.2 Loans shall end.", ["NF5.1", null]],
])("never cuts an id at its dot: %j", (text, ids) => {
  const { stories, requirements } = read(text);
  expect([...stories, ...requirements].map(({ id }) => id)).toEqual(ids);
});

it("reads a priority that is marked as MVP too", () => {
  expect(read(`### US1 (P1, MVP) Renew\n${TELLING}`).stories[0].priority).toBe("P1");
});
