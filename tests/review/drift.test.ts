import { describe, expect, it } from "vitest";
import { createExplorer } from "../../src/checks/explore/index.js";
import { DRIFT } from "../../src/checks/review/drift/index.js";
import { Repo } from "../../src/repo/repo.js";
import { sayIn } from "../../src/text/locale.js";
import { bookshop } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";
import { review } from "./support.js";

const CODE = [
  ...["POST /api/loans", "GET /api/loans/:id", "GET /health"].map((key) => ({ kind: "endpoint", key })),
  ...["/", "/loans/:id", "/:slug"].map((key) => ({ kind: "page", key })),
  ...["Loan", "LoanItem", "LateNoticeRow"].map((key) => ({ kind: "entity", key })),
  { kind: "rule", key: "Member.password", value: "min length: 8; max length: 64" },
  { kind: "rule", key: "Tool.name", value: "max length: 40" },
  { kind: "rule", key: "MAX_LOANS_PER_MEMBER", value: "max: 5" },
];
const RULES = DRIFT.map((rule) => rule.name);
const found = (text, code = CODE) => review(RULES, text, "en", code).map(({ severity, rule }) => `${severity} ${rule}`);

describe("drift", () => {
  it.each([
    ["DELETE /api/loans/{id} shall end a loan", "unknown-endpoint"],
    ["A POST request to /api/fines shall record a fine", "unknown-endpoint"],
    ["The client shall call `/api/fines`", "unknown-endpoint"],
    ["The member shall be redirected to /account", "unknown-page"],
    ["更新後は /account に遷移すること", "unknown-page"],
    ["It shall be stored in the Fine table", "unknown-entity"],
    ["罰金は late_fees テーブルに保存すること", "unknown-entity"],
    ["A password shall have at least 12 characters", "limit-drift"],
    ["A password shall be 8-100 characters long", "limit-drift"],
    ["パスワードは１２文字以上であること", "limit-drift"],
    ["A tool's name shall not exceed 1,000 characters", "limit-drift"],
    ["A member shall choose a password (up to 20 characters)", "limit-drift"],
    ["When a password exceeds 20 characters, it shall be rejected", "limit-drift"],
    ["A member shall hold up to 3 loans", "limit-drift"],
    ["The form shall limit a password to 20 characters", "limit-drift"],
  ])("is found in: %s", (text, rule) => {
    expect(found(`- FR-1: ${text}.`)).toEqual([`P2 ${rule}`]);
  });

  it.each([
    "GET /api/v1/loans/42?full=1 shall give the loan",
    "POST /loans shall record a loan",
    "Every path under /api/loans/* shall need a key",
    "It shall call POST /v1/charges of the Stripe API",
    "GET /api/fines shall answer 404",
    "The member shall open /loans/7 or visit /health",
    "It shall read and/or write /etc/loans.conf",
    "The loan_items table shall hold the tools",
    "It shall use the Gemini model",
    "It shall save rows of the late_notices table in a Sortable table",
    "GET /loans/7 shall show the page",
    "A password shall have between 8 and 64 characters",
    "A member's name shall have at most 80 characters",
    "A member shall keep loans for up to 14 days",
    "It shall fetch it through Shelf.io with GET /covers/{id}",
    "A monitor shall be accessing /ready endpoint",
    "The hint is hidden until the /search page is implemented",
    "It shall call PATCH /api/members/me (or /api/profile)",
    "A new /fines page shall list them",
    "Only /api/loans* shall need a key",
    "A tool's name shall have at most 20 characters for PayPal",
    "A change of password shall ask for a short hint (up to 20 characters)",
    "It shall send a POST request to {MODEL_URL}/api/chat",
    "The Swagger page shall be at /api/docs",
    "A member shall renew without visiting /account",
    "It shall save it in a `loan_items` PostgreSQL table",
    "When a password exceeds 20 characters, its field shall scroll",
    "In phase 1-2 loans shall be free",
    "A `resetPassword` hint shall have at most 20 characters",
  ])("is not found in: %s", (text) => {
    expect(found(`- FR-1: ${text}.`)).toEqual([]);
  });

  const story = (head, note, box = "") =>
    `${head}\n## US-1: Fines\n${note}\n\nAcceptance criteria:\n- ${box}POST /api/fines records a fine`;
  it.each([
    ["its own status", story("", "**Status:** Done"), "P1"],
    ["the document's status", story("> ステータス: 実装済み\n", ""), "P1"],
    ["ticked criteria", story("", "", "[x] "), "P1"],
    ["a status that is only approved", story("Status: Approved\n", ""), "P2"],
    ["its own status over the document's", story("Status: Done\n", "Status: Draft"), "P2"],
  ])("weighs more when a story claims to be done: %s", (_, text, severity) => {
    expect(found(text)).toEqual([`${severity} unknown-endpoint`]);
  });

  it("is silent on an unticked box, unless its story is done", () => {
    expect(found(story("", "", "[ ] "))).toEqual([]);
    expect(found(story("", "Status: Done", "[ ] "))).toEqual(["P1 unknown-endpoint"]);
  });

  it("is silent on a draft among long requirements, but not on a short one, nor on its done story", () => {
    const rest = Array.from({ length: 45 }, (_, i) => `- FR-${i}: Bin b${i} shall hold p${i}.`).join("\n");
    expect(found(story("Status: Draft\n", ""))).toEqual(["P2 unknown-endpoint"]);
    expect(found([story("", ""), rest])).toEqual(["P2 unknown-endpoint"]);
    expect(found([story("Status: Draft\n", ""), rest])).toEqual([]);
    expect(found([story("Status: Draft\n", "Status: Done"), rest])).toEqual(["P2 unknown-endpoint"]);
  });

  it("does not take a finished plan for finished work", () => {
    expect(found(story("---\nstepsCompleted: [1, 2]\nstatus: complete\n---", ""))).toEqual(["P2 unknown-endpoint"]);
  });

  it("lets a catch-all serve what is below it, and nothing else", () => {
    const evidence = [{ path: "app/help/[[...topic]]/page.tsx", line: 1, quote: "code" }];
    const code = [
      { kind: "page", key: "/help/:topic", evidence },
      { kind: "endpoint", key: "GET /api/files/*" },
    ];
    expect(found("- FR-1: It shall open /help and call GET /api/files/a/b.", code)).toEqual([]);
    expect(found("- FR-1: It shall open /fines and call GET /api/fines.", code)).toHaveLength(2);
  });

  it("reports a limit once for a document, and not where the code follows another document", () => {
    const says = (n, id = 1) => `- FR-${id}: A tool's name shall have at most ${n} characters.\n`;
    expect(found(says(30) + says(30, 2))).toEqual(["P2 limit-drift"]);
    expect(found([says(30), says(40)])).toEqual([]);
  });

  it("makes one remark of a document that plans many endpoints", () => {
    const planned = ["a", "b", "c", "d"].map((name, i) => `- FR-${i + 1}: GET /api/${name}s shall list them.`);
    expect(found(planned.join("\n"))).toEqual(["P2 unknown-endpoint"]);
  });

  it("takes a parameter before the end of a path for any of several routes", () => {
    const code = [{ kind: "endpoint", key: "PUT /admin/tools/:id" }];
    expect(found("- FR-1: PUT /admin/{kind}/{id} shall save it.", code)).toEqual([]);
  });

  it("makes one remark of a path named with and without its method", () => {
    expect(found("- FR-1: POST /api/fines shall work.\n- FR-2: It shall call /api/fines.")).toHaveLength(1);
  });

  it("takes a limit in a list for that item's field alone", () => {
    const text = (item) =>
      `## US-1: Tools\nAcceptance criteria:\n- The tool card shall show:\n  - its name\n  - ${item}`;
    expect(found(text("a remark, at most 90 characters"))).toEqual([]);
    expect(found(text("a password, at most 90 characters"))).toEqual(["P2 limit-drift"]);
  });

  it.each(["en", "ja"])(
    "calls nothing absent of a kind that a framework hides from the explorers (%s)",
    async (locale) => {
      const root = project({ "package.json": '{"dependencies": {"koa": "2.0.0"}}' });
      const { facts } = await createExplorer(new Repo(root), sayIn(locale))(["uncovered"]);
      const text = "- FR-1: POST /api/fines shall redirect.\n- FR-2: A member shall visit /account.";
      expect(found(text, [...CODE, ...facts])).toEqual(["P2 unknown-page"]);
    },
  );

  it("says nothing where the explorers found nothing of the kind", () => {
    expect(found("- FR-1: POST /api/fines shall record a fine.", [])).toEqual([]);
  });

  it("is cited on both sides by a review alone, which also lists the code that nobody mentions", async () => {
    const text = "- FR-1: The text of a review shall have at most 500 characters.\n- FR-2: GET /api/books shall work.";
    const cli = commandsIn(bookshop({ "more.md": text }));
    const { findings } = await cli.json("review", "more.md");
    expect(findings.filter(({ category }) => category === "drift").map(({ evidence }) => evidence)).toMatchObject([
      [
        { path: "more.md", line: 1 },
        { path: "api/src/routes/reviews.ts", quote: expect.stringContaining("max(2000)") },
      ],
    ]);
    const table = cli.read(".work/07_review_unified.md").split("## Code That No")[1];
    expect(table).toContain("`POST /api/orders`");
    expect(table).not.toContain("`GET /api/books`");
  });
});
