import { CONSISTENCY } from "../../src/checks/review/consistency/index.js";
import { kiro, story } from "../spec/samples.js";
import { bmad, describeRules, FINE, own, plain, scenario } from "./support.js";

const frs = (...texts) => `## Requirements\n${texts.map((text, i) => `- FR-00${i + 1}: ${text}`).join("\n")}`;
const shall = (...texts) => frs(...texts.map((text) => `The system shall ${text}.`));
const told = (...texts) => texts.map((text, i) => `## US-${i + 1}: Story\n${text}\n`).join("\n");
const when = (condition, result) => `WHEN ${condition} THEN the system SHALL ${result}`;
const RENEW = "I want to renew an overdue loan online, so that I avoid a fine.";
/** Enough other requirements that the whole is no longer short. */
const LONG = frs(...Array.from({ length: 45 }, (_, i) => `Drawer d${i} shall hold part p${i}.`));
const under = (heading, id, text) => `### ${heading}\n- FR-${id}: The system shall ${text}.\n`;
const TWICE = `## Requirements\n${under("Post", 1, "track each parcel")}${under("Van", 2, "track each parcel")}`;
const idle = (time) => `close an idle session ${time}`;

describeRules(CONSISTENCY, {
  duplicate: [
    ["three copies of a requirement, once", shall("lend tools", "lend tools", "mend saws", "lend tools"), ["P1"]],
    ["a copied story, and not its criteria again", own(story(1), story(2, { want: "borrow a tool" })), ["P1"]],
    ["a copied criterion", kiro([FINE, FINE]), ["P1"]],
    ["one time in two units", shall(idle("after 60 s"), idle("after 1 minute")), ["P1"]],
    [
      "a rewording",
      frs("The system shall allow users to delete a loan.", "Users must be able to remove loans."),
      ["P1"],
    ],
    [
      "a copy in Japanese",
      frs("貸出履歴を表示すること。", "貸出の履歴を表示する。", "貸出履歴を表示すること。"),
      ["P1"],
    ],
    [
      "a bullet under two headings",
      "## Requirements\n### Post\n- Track each parcel daily by its number\n### Van\n- Track each parcel daily by its number",
      [],
    ],
    ["a requirement under two headings", TWICE, ["P1"]],
    ["the same in long requirements", [TWICE, LONG], []],
    ["a copy under one heading of long requirements", [shall("lend tools", "lend tools"), LONG], ["P1"]],
    [
      "phrases that trade places",
      frs(
        "会員の予約画面に、職員の貸出一覧画面へ進むリンクを表示する。",
        "職員の貸出一覧画面に、会員の予約画面へ進むリンクを表示する。",
      ),
      [],
    ],
    ["two folders", shall("scan the `doc/` folder", "scan the `docs/` folder"), []],
    [
      "stories with only an estimate",
      "## Story 1.1: Lend\nRough effort: 2 days\n## Story 1.2: Mend\nRough effort: 2 days",
      [],
    ],
    ["words that trade places", shall("convert CSV to JSON", "convert JSON to CSV"), []],
    ["one requirement in two features", [shall("lend tools"), shall("lend tools")], []],
    ["a story of an epic that has its own file", [bmad("1.1"), bmad("1.1")], []],
  ],
  "near-duplicate": [
    [
      "a retelling with once for after",
      shall(
        "send a receipt email to the buyer after an order is placed",
        "email the buyer a receipt once an order has been placed",
      ),
      ["P2"],
    ],
    ["a word more", shall("email a receipt to the borrower", "email a signed receipt to the borrower"), ["P2"]],
    [
      "a special case in long requirements",
      [shall("email a receipt to the borrower", "email a signed receipt to the borrower"), LONG],
      [],
    ],
    [
      "accepting and rejecting",
      shall("let staff choose to accept a tool loan request", "let staff choose to reject a tool loan request"),
      [],
    ],
    [
      "a story reworded along with its criteria",
      told(
        `As a member, ${RENEW}\n\nAcceptance criteria:\n- The due date moves by a week`,
        `As a member, ${RENEW.replace("loan", "tool loan")}\n\nAcceptance criteria:\n- Its due date moves by a full week`,
      ),
      ["P2"],
    ],
    ["one wish of two roles", told(`As a member, ${RENEW}`, `As a guest, ${RENEW}`), []],
    [
      "a story retold",
      told(
        "As a member, I want to renew an overdue power tool loan at the front desk.",
        "As a member, I want the front desk to renew my late power tool loan.",
      ),
      ["P2"],
    ],
    [
      "another subject",
      kiro(["Closing a branch archives its shelves and tool loans", "Closing a shelf archives its tool loans"]),
      [],
    ],
    [
      "another file",
      shall("link the `guide.md` page from the footer", "link the `guide.ja.md` page from the footer"),
      [],
    ],
    ["another act", shall("let a member create a tool booking", "let a member delete a tool booking"), []],
    ["another format", shall("export the overdue loans as CSV", "export the overdue loans as PDF"), []],
  ],
  contradiction: [
    ["shall and shall not", shall("lend drills", "not lend drills"), ["P0"]],
    ["allow and forbid", shall("allow guest bookings", "forbid guest bookings"), ["P0"]],
    [
      "a story and its refusal",
      told(`As a member, ${RENEW}`, `As a member, ${RENEW.replace("want", "do not want")}`),
      ["P0"],
    ],
    [
      "a negation in Japanese",
      frs("会員は予約を取り消すことができる。", "会員は予約を取り消すことができない。"),
      ["P0"],
    ],
    ["shown and hidden", kiro(["The due date is shown in the list", "The due date is hidden in the list"]), ["P0"]],
    ["two kinds of thing", shall("list active loans by date", "list inactive loans by date"), []],
    [
      "one result of opposite events",
      kiro([when("a loan is accepted", "log it"), when("a loan is rejected", "log it")]),
      [],
    ],
    ["a broader denial", shall("email signed receipts to borrowers", "not email receipts to borrowers"), ["P2"]],
    ["an exception", shall("email receipts to borrowers", "not email draft receipts to borrowers"), []],
    ["a figure and another verb", shall("hold loan records for 5 years", "archive loan records for 2 years"), ["P2"]],
    ["a figure and another noun", shall("keep audit log files for 90 days", "keep error log files for 30 days"), []],
    [
      "a later story that raises the bar",
      [
        `${bmad("1.1").replace("One", "Charts draw up to 10 rows of loan data")}${bmad("1.2").replace("One", "Charts draw up to 99 rows of loan data").replace("renew a loan", "see trends")}`,
        LONG,
      ],
      [],
    ],
    ["another unit", shall(idle("after 5 s"), idle("after 5 ms")), ["P1"]],
    ["a number in Japanese", frs("検索結果を３秒以内に表示する。", "検索結果を5秒以内に表示する。"), ["P1"]],
    ["bounds that leave no room", shall("keep at least 9 backups", "keep at most 5 backups"), ["P1"]],
    ["two results of one event", kiro([when("I renew", "add 7 days"), when("I renew", "add 9 days")]), ["P1"]],
    ["two files", [shall(idle("after 5 minutes")), shall(idle("after 9 minutes"))], ["P2"]],
    [
      "two plans",
      "## Requirements\n### Free plan\n- FR-1: A member shall hold 2 loans.\n### Pro plan\n- FR-2: A member shall hold 9 loans.",
      [],
    ],
    ["a figure under two headings", "## Requirements\n### Post\n- Retry delay: 5 s\n### Mail\n- Retry delay: 9 s", []],
    ["two figures with their dates", frs("Serves 500 members in 6 months.", "Serves 900 members in 12 months."), []],
    [
      "entries of a glossary",
      kiro(["Accepted: the lender accepted the loan", "Rejected: the lender rejected the loan"]),
      [],
    ],
    ["numbered fields", shall("store address line 1", "store address line 2"), []],
    ["the ends of a range", shall("keep at least 5 backups", "keep at most 9 backups"), []],
    ["another case", kiro([when("I renew 1 loan", "add 7 days"), when("I renew 2 loans", "add 9 days")]), []],
    ["two choices", shall("let a member choose to enable alerts", "let a member choose to disable alerts"), []],
  ],
  "term-variant": [
    ["a cart that is also a basket", shall("show the shopping cart", "empty the shopping basket"), ["P2"]],
    ["a bare cart and basket", shall("show the cart", "empty the basket"), ["P2"]],
    ["everyday synonyms in long requirements", [shall("offer sign-in by key", "record each login"), LONG], []],
    ["two names in capitals", shall("show a login form", "record each sign-in").toUpperCase(), ["P2"]],
    ["sign-in and login", shall("offer sign-in by key", "record each login"), ["P2"]],
    [
      "a long vowel in a plain list",
      plain("システムはユーザーを登録すること。\nシステムはユーザを削除すること。"),
      ["P2"],
    ],
    ["a long vowel in a spec", frs("ユーザーを登録する。", "ユーザを削除する。"), []],
    ["a role", told(`As a site admin, ${RENEW}`, "As a site administrator, I want to add a tool."), ["P2"]],
    [
      "three places in our format",
      own(story(1, { want: "email it" })).replace(
        /^- NFR-00(\d):/gm,
        (id, n) => `${id} ${n < 4 ? "E-mail" : "Email, email, email"}.`,
      ),
      ["P1"],
    ],
    ["a product's name and a state", shall("offer Acme sign-in", "record each login", "greet who is signed in"), []],
    ["a verb beside a page's name", shall("let a member sign in", "show the login page"), []],
    ["a button's own words", shall("offer sign-in by key", 'show a "Login" button'), []],
  ],
  "id-gap": [
    ["a gap in our format", own(story(1), story(3)), ["P1"]],
    ["a gap elsewhere", "## US-1: Lend\n## US-3: Mend", ["P2"]],
    ["a number in another file", [own(story(1), story(3)), own(story(2))], []],
    ["blocks of numbers", "## US-101: Lend\n## US-201: Mend", []],
  ],
  "id-format": [
    ["other padding", shall("lend", "mend", "sell").replace("FR-003", "FR-3"), ["P2"]],
    ["a count past its padding", "- FR-09: It shall lend.\n- FR-10: It shall mend.\n- FR-11: It shall sell.", []],
  ],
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
    ["a dependency on an earlier epic, filed elsewhere", bmad("2.1", "Depends on Story 1.4.") + bmad("2.2"), []],
    ["a dependency on a later epic that is nowhere", bmad("2.1", "Depends on Story 9.4.") + bmad("2.2"), ["P2"]],
    ["a story file that blocks one still unwritten", bmad("1.2", "Blocks: Story 1.3"), []],
    ["a dependency of a document's only story", own(story(1, { fields: "**Blocks:** US-009" })), ["P0"]],
    ["a story file's wait for an earlier story", bmad("1.2", "Depends on Story 1.1."), []],
    ["a story file's wait for one past the last", bmad("1.2", "Depends on Story 1.9."), ["P2"]],
    ["a requirement that its series lacks", shall("lend", "mend as FR-009 says"), ["P1"]],
    [
      "a mention in capitals",
      `${kiro([FINE])}\n### Requirement 2\n\n#### Acceptance Criteria\n1. IT SHALL FOLLOW REQUIREMENT 9`,
      ["P1"],
    ],
    ["a requirement of a named spec", shall("lend", "mend as FR-009 of the billing spec says"), []],
    ["a mere mention", own(story(1, { fields: "Replaces US-009." }), story(2)), []],
  ],
});
