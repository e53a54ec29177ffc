import { expect, it } from "vitest";
import { REVIEW_RULES, runReviewRules } from "../../src/checks/review/index.js";
import { statementsOf } from "../../src/spec/document.js";
import { isReport } from "../../src/spec/reports.js";
import { sayIn } from "../../src/text/locale.js";
import { read } from "../spec/samples.js";
import { plain, review, TELLING } from "./support.js";

const LONG = Array.from({ length: 45 }, (_, i) => `- REQ-${i + 100}: Bin b${i} shall hold p${i}.`).join("\n");
const grades = (rule, texts, code = []) =>
  review([rule], texts, "en", code)
    .map(({ severity }) => severity)
    .join();
const fr = (n, text) => `- FR-${n}: The system shall ${text}.\n`;
const story = (n, ...criteria) =>
  `### US-${n}: Renew\n${TELLING}\n\nAcceptance criteria:\n${criteria.map((text) => `- ${text}\n`).join("")}\n`;
const spec = (body) => `### Requirement: Lend\nThe system SHALL lend tools.\n\n${body}\n`;
const SCENARIO = "#### Scenario: Free\n- **WHEN** a tool is free\n- **THEN** it is lent\n";
const OPEN = "## Requirements\n- FR-1: The system shall keep loans [NEEDS CLARIFICATION: how long?].\n";
const shows = (n) => `WHEN results are listed THEN the system SHALL show at most ${n} rare tools`;

it.each(REVIEW_RULES.filter(({ whenLong }) => whenLong))(
  "$name is $whenLong in long requirements, unless it is asked for everywhere",
  ({ name, whenLong, blocksIn, example }) => {
    const copies = Math.ceil(41 / statementsOf(read(example.bad)).length);
    const documents = Array.from({ length: copies }, (_, i) => read(example.bad, `${i}.md`));
    const evidence = [{ path: "app.ts", line: 1, quote: "code" }];
    const facts = example.code ? [{ ...example.code, verified: true, evidence }] : [];
    const run = (everywhere) =>
      runReviewRules([name], { documents, facts, say: sayIn("en") }, everywhere).map(({ severity }) => severity);
    const full = run([name]);
    expect(full).not.toEqual([]);
    const isOwn = documents[0].format === "animaworks";
    const left = { off: [], lowered: full.map(() => "P2"), "heavy-only": full.filter((it) => it !== "P2") };
    expect(run([])).toEqual(isOwn ? full : left[whenLong].map((it) => (blocksIn ? "P2" : it)));
  },
);

it.each(REVIEW_RULES.filter(({ blocksIn }) => blocksIn))("$name blocks only in $blocksIn", ({ name, example }) => {
  const gradesIn = (format) =>
    runReviewRules([name], { documents: [{ ...read(example.bad), format }], facts: [], say: sayIn("en") }).map(
      ({ severity }) => severity,
    );
  expect(gradesIn("animaworks")).toEqual([expect.stringMatching(/P[01]/)]);
  expect(gradesIn("spec-kit")).toEqual(["P2"]);
});

it("lets a contradiction block in a plain list", () => {
  expect(grades("contradiction", plain(fr(1, "hide lost tools") + fr(2, "not hide lost tools")))).toBe("P0");
});

// Each case has the grades alone, and then among long requirements.
it.each([
  ["repeated-id", "two items of one list", fr(1, "lend") + fr(2, "mend") + fr(2, "sell"), "P0", "P0"],
  [
    "repeated-id",
    "neighbours across a heading",
    `## Requirements\n### A\n${fr(4, "lend")}### B\n${fr(4, "sell")}`,
    "P0",
    "P0",
  ],
  [
    "repeated-id",
    "items far apart",
    `## Requirements\n### A\n${fr(4, "lend")}${fr(5, "mend")}### B\n${fr(4, "sell")}`,
    "P0",
    "P2",
  ],
  [
    "repeated-id",
    "an item listed again",
    `## Requirements\n### A\n${fr(4, "lend")}### Later\n${fr(4, "lend")}`,
    "",
    "",
  ],
  ["repeated-id", "a status line", `## Requirements\n### A\n${fr(4, "lend")}### B\n- FR-4: ✅ Lending works.`, "", ""],
  [
    "repeated-id",
    "a count for each section",
    `## Requirements\n### A\n${fr(1, "lend")}${fr(2, "mend")}### B\n${fr(1, "buy")}${fr(2, "sell")}`,
    "",
    "",
  ],
  ["duplicate", "a copied story", story(1, "It is due later") + story(2, "It is due later"), "P1", "P1"],
  ["duplicate", "a mirror under one id", `## Brief\n${story(1, "It is due")}## Full\n${story(1, "It is due")}`, "", ""],
  ["duplicate", "a line listed again", `## Now\n- ${TELLING}\n## Stretch\n- ${TELLING}`, "P2", ""],
  [
    "duplicate",
    "a template's lines",
    story(1, ...Array(2).fill("Given [initial state], then [expected outcome]")),
    "",
    "",
  ],
  [
    "duplicate",
    "a field of two notices",
    `## US-1: Notify\n${TELLING}\n### Acceptance Criteria\n10. A refund notice has:\n  - Order number\n11. A delay notice has:\n  - Order number`,
    "",
    "",
  ],
  ["contradiction", "a negation", fr(1, "hide lost tools") + fr(2, "not hide lost tools"), "P2", "P2"],
  [
    "contradiction",
    "a Japanese negation",
    "- FR-1: システムは紛失した工具を表示する。\n- FR-2: システムは紛失した工具を表示しない。",
    "P2",
    "P2",
  ],
  ["contradiction", "an opposite", fr(1, "show lost tools") + fr(2, "hide lost tools"), "P2", ""],
  ["contradiction", "a figure in one story", story(1, shows(3), shows(6)), "P2", "P2"],
  [
    "contradiction",
    "a figure in another story",
    story(1, shows(3)) + story(2, shows(6)).replace("Renew", "Find").replace("renew a loan", "find a tool"),
    "P2",
    "",
  ],
  ["placeholder", "a marker that the file answers", `${OPEN}## Resolutions\n\nAs to FR-1, two years.`, "", ""],
  ["placeholder", "a marker that is only asked again", `${OPEN}## Clarifications\n\nAs to FR-1, how long?`, "P1", "P1"],
  ["placeholder", "a withdrawn document", `# Loans\n\nStatus: Withdrawn\n\n${OPEN}`, "", ""],
  ["placeholder", "a name in braces", fr(1, "save it in {{Home}}"), "P1", ""],
  ["placeholder", "TBD as a topic", fr(1, "reject a TBD purpose"), "P1", ""],
  ["subjective-result", "a whole result", story(1, "The form is intuitive and accessible"), "P1", "P1"],
  ["subjective-result", "a result with a test", story(1, "The logo looks good without a border"), "P2", ""],
  ["subjective-result", "a reason", story(1, "One form for a seamless experience"), "", ""],
  ["subjective-result", "a condition", story(1, "It is lent if its state is good"), "", ""],
  ["no-criteria", "a doubled heading", `### Requirement: Lend\n\n${spec(SCENARIO)}`, "", ""],
  [
    "no-criteria",
    "a scenario with no name",
    spec("#### Scenario\n- A free tool is lent.") + spec(SCENARIO).replace("Lend", "Hire"),
    "",
    "",
  ],
  [
    "no-criteria",
    "criteria after another section",
    `## User Story\n${TELLING}\n## Flow\n- As I type, it finds the tool that I need.\n## Acceptance Criteria\n- It is due later`,
    "",
    "",
  ],
  [
    "malformed-story",
    "a request after the reason",
    "## US-1: Book\nAs a guest, so that I sleep, I can book a room.",
    "",
    "",
  ],
  ["no-criteria", "a label over a stray tag", `${story(1, "It is due")}${story(2)}</content>`, "P0", "P0"],
  ["no-criteria", "a label over tasks", `${story(1, "It is due")}${story(2)}**タスク分解**:\n- 画面を作る`, "P0", "P0"],
  [
    "no-criteria",
    "one empty label among bare stories",
    `${story(1, "It is due")}${story(2)}## More\n${`- ${TELLING}\n  - Saws\n  - Drills\n`.repeat(3)}`,
    "P0",
    "P0",
  ],
  ["compound-story", "two actions in Japanese", "- 会員として、予約を作成・削除したい。", "P2", "P2"],
  ["act-without-login", "what everyone may read", "- FR-1: 認証不要で全ユーザーが閲覧可能とする。", "", ""],
  ["dangling-reference", "an id defined in mid-line", `${fr(1, "lend")}${fr(2, "mend. FR-3: It shall sell")}`, "", ""],
])("%s grades %s", (rule, _, text, short, long) => {
  expect([grades(rule, text), grades(rule, [text, LONG])]).toEqual([short, long]);
});

it("finds a compound story in a Japanese list as it does in plain text", () => {
  const line = "会員として、予約を作成・削除したい。";
  const [listed, bare] = [`- ${line}`, plain(line)].map((text) => review(["compound-story"], text)[0].description);
  expect(listed).toBe(bare);
});

it.each([
  ["unknown-endpoint", "guard POST /api/admin/*", "guard POST /api/admin", { kind: "endpoint", key: "GET /api/loans" }],
  ["unknown-entity", "have no loan_items table", "have a loan_items table", { kind: "entity", key: "Loan" }],
])("%s takes '%s' for no name", (rule, pattern, name, fact) => {
  expect([pattern, name].map((text) => grades(rule, fr(1, text), [fact]))).toEqual(["", "P2"]);
});

it("takes a summary that goes through the criteria for a report", () => {
  const text = "# Story 2.1 - Phase 4 Implementation Summary\n## Acceptance Criteria\n- AC1: Loans are listed";
  expect(isReport(read(text, "2-1-phase4-summary.md"))).toBe(true);
});
