import { NFR } from "../../src/checks/review/nfr/index.js";
import { kiro, NFRS, ownDocument, story } from "../spec/samples.js";
import { describeRules, FINE, scenario } from "./support.js";

const TIMED = scenario("AC-001-1", "normal", "it is listed within 2 seconds");
const stated = (severities, ...texts) => texts.map((text) => [text, `- NFR-1: ${text}`, severities]);

describeRules(NFR, {
  "nfr-no-figure": [
    ["a quality given as the reason", "- NFR-1: The server shall use a queue to ensure high throughput.", []],
    ["a word that names a thing", "- SC-001: The prompt offers quick presets.", []],
    ...stated(["P2"], "Search must be fast.", "It shall serve many concurrent users.", "一覧は高速に表示されること"),
    ...stated([], "Search must be fast: under 300 ms.", "All traffic uses TLS.", "A bad setting fails fast."),
    ["two qualities among the functions", "- FR-1: It shall be fast and highly available.", ["P2"]],
    ["a quality among Japanese functions", "- FR-1: システムは高速に応答すること。", ["P2"]],
    ["a lead-in", "## Non-Functional Requirements\n- To stay fast, these are left out:", []],
    ["a function that is fast", "- FR-1: The list shall offer a quick filter by owner.", []],
  ],
  "plain-text-data": [
    ...stated(
      ["P0"],
      "Passwords are stored in plain text.",
      "It shall send the card number to the bank unencrypted.",
      "The password shall be written to the log.",
      "パスワードは平文で保存する。",
    ),
    ...stated(
      [],
      "Passwords are never stored in plain text.",
      "No password shall be stored as plaintext.",
      "It shall log password changes.",
      "パスワードは平文で保存しないこと",
    ),
  ],
  "allows-exploit": [
    ...stated(["P1"], "Passwords use SHA-1.", "Comments are rendered without escaping.", "入力をそのまま SQL に渡す"),
    ...stated([], "Files are checked with MD5.", "Passwords hashed with MD5 are migrated at sign-in."),
  ],
  "act-without-login": [
    ...stated(
      ["P1"],
      "Anyone can view all users.",
      "A visitor may open and access the admin panel without signing in.",
      "ログインなしで管理画面を利用できる",
      "ログインせずに会員を削除できる",
    ),
    ...stated(
      [],
      "Visitors can browse tools without logging in.",
      "If I access the admin panel without logging in, I am redirected.",
      "A member can change their password without logging in by a reset link.",
    ),
  ],
  inaccessible: [
    ...stated(["P1"], "Errors are indicated only by colour.", "状態は色のみで表示する"),
    ...stated([], "Errors are not indicated by color alone."),
  ],
  "no-nfrs": [
    ["two documents without any", [ownDocument([story(1)], ""), kiro([FINE])], ["P1"]],
    ["a time limit among our own criteria", ownDocument([story(1, { criteria: [TIMED] })], ""), []],
    ["a target only among the decisions", ownDocument([story(1)], "## 決定事項ログ\n\n応答時間は 2 秒以内"), ["P2"]],
    ["another format without any", kiro([`${FINE} for the customer`]), ["P2"]],
    ["the same for a product without personal data", kiro([FINE]), []],
    ["a list of wishes", "- As a clerk, I want a list.\n- As a member, I want a card.", []],
    ["targets under a heading of another name", `${kiro([FINE])}\n# Performance targets\nSee the chart.`, []],
    ["an empty section", ownDocument([story(1)], "## 非機能要件\n\nTBD"), ["P1"]],
    ["NFRs in another document", [kiro([FINE]), NFRS], []],
    ["a time limit among the criteria", kiro([`${FINE} within 2 seconds`]), []],
    ["a document in which nothing was read", "# Notes", []],
  ],
  "nfr-area-missing": [
    [
      "NFRs on speed alone",
      ownDocument([story(1)], "## Non-Functional Requirements\n- A page loads within 2 seconds."),
      ["P2"],
    ],
    [
      "one page named in a long text",
      `- NFR-1: The man page prints in 2 seconds.\n\n${"It is a tool. ".repeat(300)}`,
      [],
    ],
    ["a tool that holds nobody's data", "- NFR-1: A page loads in 2 seconds.", []],
    ["no NFRs at all", ownDocument([story(1)], ""), []],
  ],
});
