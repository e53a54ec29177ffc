import { expect, it } from "vitest";
import { QUALITY } from "../../src/checks/review/quality/index.js";
import { clausesOf } from "../../src/spec/clauses.js";
import { kiro, story } from "../spec/samples.js";
import { bmad, describeRules, FINE, many, own, review, scenario, TELLING, withResult } from "./support.js";

const wanting = (want) => `As a member, I want to ${want}.`;
const without = (clause) => own(story(1), story(2).replace(new RegExp(`\\*\\*${clause}\\*\\*.*\n`), ""));
const backlog = (...wishes) => wishes.map((wish, i) => `- As a member, ${wish} borrow tool ${i}.`).join("\n");
const withResults = (...results) =>
  own(story(1, { criteria: results.map((result, i) => scenario(`AC-001-${i + 1}`, "normal", result)) }));

describeRules(QUALITY, {
  "vague-word": [
    ["one word", withResult("an appropriate message is shown"), ["P2"]],
    ["a Japanese word", withResult("必要に応じて通知される"), ["P2"]],
    ["three words in a story", withResult("various tools are quickly and properly listed"), ["P0"]],
    ["three words in another format", kiro([`${FINE} quickly, properly and periodically`]), ["P2", "P2", "P2"]],
    ["three words of the wider list", withResult("several tools are easily and promptly listed"), ["P2", "P2", "P2"]],
    ["a loophole", "- FR-1: The system shall, if possible, keep the draft.", ["P2"]],
    ["a Japanese loophole", "- FR-1: 下書きをできるだけ保持すること。", ["P2"]],
    ["a word far from the figure", "- FR-1: For 7 days it shall quickly restore a draft.", ["P2"]],
    ["a reason that ends in the word", "As a member, I want a list, so that I can choose quickly.", ["P2"]],
    ["a word in a title", own(story(1, { title: "Send reminders periodically" })), ["P2"]],
    ["examples of a named class in Japanese", "- FR-1: APIキーなどの機密情報を隠すこと。", []],
    ["the same in our own format", withResult("APIキーなどの機密情報が隠れる"), ["P2"]],
    [
      "five words in all",
      own(...[1, 2, 3, 4, 5].map((n) => story(n, { want: "borrow quickly" }))),
      [...Array(5).fill("P2"), "P1"],
    ],
    ["a word in a requirement", "- FR-001: It must be fast.", ["P2"]],
    ...[
      "I see how many tools are left as soon as it loads",
      "the property of something steadfast is a many-to-many link",
      'I see "Coming back soon" and `fast`',
      "it loads quickly, within 2 seconds",
      "the text has adequate contrast (4.5:1)",
      "my row is marked so that I can quickly find it",
      "a properly signed form gets appropriate feedback (a tick, a sound)",
      "a card with sufficient funds is charged",
      "it fails gracefully with exit code 2",
      "the Fast Checkout button is shown",
      "a tool is listed (e.g. a drill, a saw, etc.)",
      "金額が等しい場合は均等に分け、多い順に「その他」へ並べる",
    ].map((text) => [text, withResult(text), []]),
    ["examples in brackets", "- FR-1: It shall link to networks (Mastodon, Bluesky, etc.).", []],
    ["an open list", "- FR-1: It shall link to Mastodon, Bluesky, etc.", ["P2"]],
    ...[
      "the loan is properly updated with the date",
      "badges have appropriate colours:\n   - red when late",
      "an appropriate `LoanError` is returned",
      "text has adequate contrast to meet WCAG AA",
      "the tool goes to the appropriate shelf",
      "the reply has an appropriate status code",
      "loans are indexed for fast searches",
      "tests cover various tools",
      "Efficient loading of loans",
      "a name is sufficient identification",
      "it shall search efficiently, in under 200 ms",
      "再送しても冪等性を保つ",
    ].map((text) => [`${text}, in another format`, kiro([text]), []]),
    ...[
      "it shall have proper error handling",
      "the form shall fit properly",
      "it shows the appropriate message",
      "it shall answer in a reasonable time",
      "it shall switch views seamlessly",
    ].map((text) => [`${text}, in another format`, kiro([text]), ["P2"]]),
    ["a wish that criteria make concrete", kiro([FINE]).replace("loan feature 1", "to borrow easily"), []],
    ["a listed word in such a wish", kiro([FINE]).replace("loan feature 1", "to borrow quickly"), ["P2"]],
    ["a hope that criteria make concrete", `## US-1: Pick\n${wanting("list, so that I pick quickly")}\n\nAC1: One`, []],
    ["a word in a story's role", "As a member with many loans, I want a list.", []],
    ["a word in a story's reason", "As a member, I want a list, so that I can quickly choose.", []],
  ],
  "oversize-story": [
    ["ten criteria", own(story(1, { criteria: many(10) })), ["P1"]],
    ["nine criteria", own(story(1, { criteria: many(9) })), []],
    ["seventeen in a capability", kiro(Array(17).fill(FINE)), []],
    ["eighteen in a capability", kiro(Array(18).fill(FINE)), ["P2"]],
  ],
  "malformed-story": [
    ["no role", without("As a"), ["P0"]],
    ["no means, though the reason has an I can", without("I want to"), ["P0"]],
    ["no reason", without("So that"), ["P0"]],
    ["no reason in another format", TELLING, []],
    ["a means without a word of wishing", "## US-1: Renew\nAs a member I renew loans.", []],
    ["no role in another format", "## US-1: Renew\nI want to renew a loan, so that I can finish.", ["P2"]],
    ["no means in another format", "## US-1: Renew\nAs a member, so that I can finish.", ["P2"]],
    ["no means in Japanese", "## US-1: 延長\n会員として、作業を終えるため。", ["P2"]],
    ["a technical story with criteria", `${bmad("1.1")}${bmad("1.2")}## Story 1.3: CI\nSet up CI.\n\nAC1: One`, []],
    ["another language", "## US-1: Renovar\nComo socio, quiero renovar el préstamo para que pueda terminar.", []],
  ],
  "compound-story": [
    ...[
      "create and edit a loan",
      "approve or reject a request",
      "view/edit my profile",
      "enter my postcode and then get a list of branches",
      "see fines and reservations",
      "pay when I am late, and to get a receipt",
    ].map((want) => [want, wanting(want), ["P2"]]),
    ...[
      "borrow one or more tools",
      "move between the list and the map",
      "accept the terms and conditions",
      "search by name and size",
      "be told when a tool is returned and cleaned",
      "borrow a drill or a saw",
      "get a report about loans and fines",
      "have a simple and secure login",
      'press "Save and close"',
      "borrow a tool, so that I can cut and drill",
    ].map((want) => [want, wanting(want), []]),
    ["two actions in Japanese", "会員として、予約を登録・削除したい。", ["P2"]],
    ["one action in Japanese", "会員として、タイトルと著者で検索したい。", []],
    ["two actions in our own format", own(story(1, { want: "borrow a tool and pay my fines" })), ["P2"]],
    ["two steps of a flow with criteria", `## US-1: Lease\n${wanting("review and sign a lease")}\n\nAC1: One`, []],
    ["two features with criteria", `## US-1: Lease\n${wanting("sign a lease and pay my fines")}\n\nAC1: One`, ["P2"]],
    ["two things beside criteria", own(story(1, { want: "see fines and reservations" })), []],
    ["two things under a title", `## US-1: Account\n${wanting("see fines and reservations")}`, []],
    ["a capability", kiro([FINE]).replace("loan feature 1", "to create and edit loans"), []],
  ],
  "extra-text": [
    ...[
      "renew a loan (see the sketch)",
      "renew a loan. Clerks do it today",
      "renew a loan - ask Dana first",
      "borrow tools such as drills",
      "see a map like Google Maps has",
      "renew a loan, the fee should be waived",
      "renew a loan, so that I can finish, so that I get paid",
    ].map((want) => [want, wanting(want), ["P2"]]),
    ...[
      "see my loan(s) as a file (PDF)",
      "renew a loan. So that I can finish",
      "pay 1.50 to Dr. Lee by e-mail",
      "know what I should return",
    ].map((want) => [want, wanting(want), []]),
    ["a note in Japanese", "会員として、貸出を延長したい（詳細は別紙を参照）。", ["P2"]],
    ["the persona of our own format", own(story(1)), []],
    ["a capability", kiro([FINE]).replace("loan feature 1", "tools such as drills"), []],
  ],
  "odd-template": [
    ["another wish", backlog("I want to", "I want", "I don't want to", "I would like to"), ["P2"]],
    ["another wish throughout", backlog("I can", "I can", "I can", "I can"), []],
    ["no usual template", backlog("I want to", "I want to", "I need to", "I need to"), []],
    ["too few stories", backlog("I want to", "I want to", "I need to"), []],
  ],
  "no-value": [
    [
      "a reason that repeats the means",
      own(story(1, { want: "mend shelves" })).replace("my shelf", "the shelves"),
      ["P0"],
    ],
    ["the same in another format", wanting("view my loans, so that I can see my loans"), ["P2"]],
    ["the same in Japanese", "会員として、貸出を延長したい。なぜなら貸出を延長できるから。", ["P2"]],
    ["one story without a reason", `${kiro([FINE], [FINE])}\n### Requirement 3\n${TELLING}\n1. ${FINE}`, ["P2"]],
    ["a backlog that never has one", backlog(...Array(9).fill("I want to")), ["P2"]],
    ["a reason in other words", wanting("have a map to find a branch"), []],
    ["a means that leads to its end in Japanese", "会員として、貸出を延長することで、作業を終えたい。", []],
    ["a reason first in Japanese", "会員として、作業を終えるために、貸出を延長したい。", []],
  ],
  "vague-criteria": [
    ["two loose results in four", withResults("it is listed soon", "it works correctly", "a", "b"), ["P1"]],
    ["two in five", withResults("it is listed soon", "it works correctly", "a", "b", "c"), []],
    ["two in Japanese", withResults("適切に表示される", "正しく動作する"), ["P1"]],
    ["loose words beside figures", withResults("3 tools are listed soon", 'I soon see "Done"'), []],
  ],
  "vague-pronoun": [
    ["two nouns", "- FR-1: The clerk shall put a tool in the box and label it.", ["P2"]],
    ["one noun", "- FR-1: A loan shall end when it is returned.", []],
    ["an empty it", "- FR-1: From the list of a member it shall be possible to renew.", []],
  ],
  "weak-verb": [
    ["manage", own(story(1, { want: "manage my loans" })), ["P2"]],
    ["管理", own(story(1, { want: "貸出を管理したい" })), ["P2"]],
    ["the same words as nouns", own(story(1, { want: "see the process" }), story(2, { want: "管理画面を開く" })), []],
    ["another format", wanting("manage my loans"), []],
  ],
  "dictated-design": [
    ["a product in the means", own(story(1, { want: "keep my basket in Redis" })), ["P2"]],
    ["a product in a result", withResult("PostgreSQL に保存される"), ["P2"]],
    ["a developer's story", own(story(1, { want: "query by SQL" })).replace("Member", "Developer"), []],
    ["ordinary words and an attack", withResult("I react and the SQL injection is refused"), []],
  ],
  placeholder: [
    ...[
      "[NEEDS CLARIFICATION: how long?]",
      "TBD days",
      "??? days",
      "[TODO]",
      "{{period}}",
      "（未定）",
      "【要確認】",
    ].map((text) => [text, `- FR-1: The system shall keep loans for ${text}`, ["P1"]]),
    ["a marker outside the requirements", "## Purpose\nTODO: write this", ["P2"]],
    ["a requirement that was put off", "- FR-1: It shall keep loans for TBD days (deferred).", ["P2"]],
    ["a note among requirements", "## Requirements\n- FR-1: It shall lend.\n- Mail library: TBD", ["P2"]],
    ["an unfilled title", "# Feature Specification: [FEATURE NAME]", ["P2"]],
    ["a whole template", "# [FEATURE NAME]\n\n[DATE]\n\nLorem ipsum\n\n- FR-1: It MUST [specific capability]", ["P1"]],
    ...[
      "- [x] No [NEEDS CLARIFICATION] markers remain",
      "## For AI Generation\nMark it with [NEEDS CLARIFICATION: why?]",
      "## Story Format\nAs a [role], I want to [action]",
      "- FR-1: The system shall show a loan without a date as TBD.",
      "- FR-1: The table shall have index([date]).",
      "## Open Questions\n- The price is TBD",
      "```\nTODO: TBD\n```\nSee `TBD` and [date](dates.md).",
      '- FR-1: A new TODO shall move from TODO to DONE, and show "TBD" for no date.',
      "- FR-1: The template shall have {{name}}.\n- FR-2: Members shall see their {{name}}.",
      "- FR-1: 未定義の値と日程未定の予約には要確認フラグを付けること。",
    ].map((text) => [text, text, []]),
  ],
});

it.each([
  ["As a member, I want to renew, so that I can finish.", "member", "renew", "I can finish"],
  ["In order to finish, as a member, I want to renew.", "member", "renew", "finish"],
  ["As a member, so I can finish, I'd like a renewal.", "member", "a renewal", "I can finish"],
  ["As a member, so that I can finish.", "member", undefined, "I can finish"],
  ["As a 会員 I want to 延長したい So that 作業が終わる", "会員", "延長したい", "作業が終わる"],
  ["会員として、延長したい。作業を終えるため。", "会員", "延長したい", "作業を終えるため"],
  ["会員として、作業を終えるために延長したい。", "会員", "延長したい", "作業を終える"],
])("takes apart %s", (text, role, means, reason) => {
  expect(clausesOf(text)).toEqual({ role, means, reason });
});

it("names the clause that a story lacks, and the words that join two requests", () => {
  expect(review(["malformed-story"], without("I want to"))[0].description).toMatch(/does not say what is wanted\.$/);
  expect(review(["compound-story"], own(story(1, { want: "borrow and return a tool" })))).toMatchObject([
    { category: "not-atomic", evidence: [{ quote: "**I want to** borrow and return a tool" }] },
  ]);
});
