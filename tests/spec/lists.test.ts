import { describe, expect, it } from "vitest";
import { read, readAny } from "./samples.js";

const TELLING = "As a member, I want to renew a loan, so that I keep the tool.";
const linesOf = (statements) => statements.map(({ line }) => line);
const outline = ({ stories }) => stories.map(({ id, criteria }) => [id, criteria.length]);

describe("a list of stories", () => {
  const MALFORMED = [
    TELLING,
    "As a member, the list is sorted",
    "I want to export my loans",
    "As a clerk I want to ban members",
    "In order to save time, as a clerk, I want to edit in bulk",
    "As a clerk, I aim to chase late loans.",
    "I can see my fines.",
  ];

  it.each([
    ["a text file", "a.txt", (line) => line],
    ["a numbered text file", "a.txt", (line, i) => `${i + 1}. ${line}`],
    ["a text file in capitals", "a.txt", (line) => line.toUpperCase()],
    ["a markdown list", "a.md", (line) => `- ${line}`],
    ["one markdown paragraph", "a.md", (line) => line],
  ])("has every line read, however malformed, in %s", (_, path, written) => {
    const { stories, unread } = read(MALFORMED.map(written).join("\n"), path);
    expect([linesOf(stories), unread]).toEqual([[1, 2, 3, 4, 5, 6, 7], []]);
  });

  it("has its Japanese lines read without a role or a wish", () => {
    const document = read("会員として、貸出を延長したい。\n係員として、一覧が並ぶ。\n履歴を印刷したい。", "a.txt");
    expect(linesOf(document.stories)).toEqual([1, 2, 3]);
  });

  it("leaves its titles and remarks", () => {
    const document = read(`Loans\n${TELLING}\n>> this one should not be hard to build\n${TELLING}`, "a.txt");
    expect([linesOf(document.stories), document.requirements]).toEqual([[2, 4], []]);
  });

  it("keeps a story on several lines whole, with its reason first or last", () => {
    const text = "In order to mend\nAs a member\nI want a drill\n\nIn order to chase\nAs a clerk\nI want a list";
    expect(read(text, "a.txt").stories.map((story) => story.text)).toEqual([
      "In order to mend As a member I want a drill",
      "In order to chase As a clerk I want a list",
    ]);
    expect(linesOf(read("As a member,\nso I can mend,\nI'd like a drill", "a.txt").stories)).toEqual([1]);
  });

  it("takes what is indented under a story for that story's own", () => {
    const text = `1. ${TELLING}\n   Acceptance criteria:\n   - I can pick a date\n   - I want to see the fee\n2. ${TELLING}\n   Given a\n   When b\n   Then c`;
    expect(outline(read(text, "a.txt"))).toEqual([
      [null, 2],
      [null, 1],
    ]);
  });

  it("does not count the pattern that it asks for, but counts a pattern left unfilled", () => {
    const blank = "As a [role], I want [goal].";
    expect(linesOf(read(`Use this format: ${blank}\n\n- ${TELLING}\n- ${blank}`).stories)).toEqual([3, 4]);
  });
});

describe("a list of statements", () => {
  it.each(["a.txt", "a.md"])("has should and will read beside shall and must in %s", (path) => {
    const text = "The desk shall log loans\nThe report should list them\nThe clerk will get a mail\nThe page must load";
    expect(linesOf(read(text, path).requirements)).toEqual([1, 2, 3, 4]);
  });

  it("has every sentence of a text file read, and a wrapped one joined", () => {
    const { stories, requirements } = read(
      "3.1 The desk shall log the\nloans of a day.\nR2 The desk should print.\nAs the day ends, the desk shall close.\nLoans are kept for a year.",
      "a.txt",
    );
    expect(stories).toEqual([]);
    expect(requirements.map(({ id, line, endLine }) => [id, line, endLine])).toEqual([
      ["3.1", 1, 2],
      ["R2", 3, 3],
      [null, 4, 4],
      [null, 5, 5],
    ]);
  });

  it("is not made of minutes that happen to say will", () => {
    const text = "We talked about the next year.\nKim will bring the keys.\nWe will meet on Friday.";
    expect(read(text, "a.txt").requirements).toEqual([]);
  });

  it("is not made of a story's notes for developers", () => {
    const text = `# Story 1.1: Renew\n${TELLING}\n## Acceptance Criteria\n1. One\n## Testing Requirements\n- Use mocks\n## Dev Notes\n### Security Requirements\n- Reuse the guard`;
    expect(read(text).requirements).toEqual([]);
  });

  it("is every list in a chapter called Functional Requirements", () => {
    expect(linesOf(read("# Functional Requirements\n## Members\n- Renew a loan").requirements)).toEqual([3]);
  });

  it("is the list of features only where a document states nothing else", () => {
    const features = "## Key features\n- Lend a tool\n";
    expect(linesOf(read(features).requirements)).toEqual([2]);
    expect(linesOf(read(`${features}## Requirements\n- It lends`).requirements)).toEqual([4]);
  });
});

describe("tables", () => {
  it("gives a statement its id, and leaves out its priority", () => {
    const { requirements } = read("## Requirements\n| ID | Requirement | Priority |\n|-|-|-|\n| F-2 | Lend | Must |");
    expect(requirements).toMatchObject([{ id: "F-2", text: "Lend", line: 4 }]);
  });

  it("reads a story from three columns, and a malformed one from a column of stories", () => {
    const text = "| ID | As a | I want to |\n|-|-|-|\n| US1 | clerk | lend |\n\n| Story |\n|-|\n| I want to print |";
    expect(read(text).stories.map((story) => story.text)).toEqual(["As a clerk I want to lend", "I want to print"]);
  });

  it.each([
    ["role, feature and benefit", "Role,Feature,Benefit\nclerk,a list,I can chase", 0],
    ["criteria after the story", `Type,Description\nStory,"${TELLING} AC: a fee is shown; a mail is sent."`, 2],
    [
      "one line under a label",
      `Type,Description\nStory,"${TELLING}\n*Acceptance Criteria:*\na; b; c\n*Value:*\nd; e"`,
      3,
    ],
    ["dashes that an editor lengthened", `Story,Acceptance Criteria\n"${TELLING}",- One. – Two. – Three.`, 3],
  ])("reads a sheet with %s", async (_, text, criteria) => {
    expect(outline(await readAny(text, "a.csv"))).toEqual([[null, criteria]]);
  });

  it("reads a sheet of statements", async () => {
    const { requirements } = await readAny("ID,Description\nR1,It shall lend.\nR2,It should print.", "a.csv");
    expect(requirements.map(({ id }) => id)).toEqual(["R1", "R2"]);
  });
});

it.each([
  [
    "early spec-kit with several tellers and a second list of scenarios",
    `### Primary User Story\n${TELLING}\n\nAs a clerk, I want a list.\n### Acceptance Scenarios\n1. Given a, then b\n### Fine Scenarios\n2. Given c, then d\n### Edge Cases\n- Lost`,
    [[null, 2]],
  ],
  ["criteria numbered with colons", `## US-1: Renew\n### Acceptance Criteria\n1: One\n2: Two`, [["US-1", 2]]],
  ["a list numbered in full width", `## US-1: Renew\n### 受け入れ基準\n１．One\n   - a part\n２．Two`, [["US-1", 2]]],
  ["a table ruled in full width", `| Story |\n|：--|\n| ${TELLING} |`, [[null, 0]]],
  ["stories named under a caption", "# Epic 1\n**Stories:**\n- Story 1.1: Renew a loan", [["Story 1.1", 0]]],
  ["criteria after check marks", `## US-1: Renew\n### Acceptance Criteria\n✅ One\n✅ Two`, [["US-1", 2]]],
  ["a story that is only named in a list of stories", "## Stories\n- **US-1**: Renew a loan", [["US-1", 0]]],
  [
    "later stories that have no criteria yet",
    `## US-1: Renew\n### Criteria\n- One\n## Future stories\n- As a clerk, I want a list.`,
    [
      ["US-1", 1],
      [null, 0],
    ],
  ],
])("reads %s", (_, text, stories) => {
  expect(outline(read(text))).toEqual(stories);
});
