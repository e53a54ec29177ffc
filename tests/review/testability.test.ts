import { TESTABILITY } from "../../src/checks/review/testability/index.js";
import { kiro, story } from "../spec/samples.js";
import { describeRules, FINE, own, scenario, withResult, withSteps } from "./support.js";

const given = (state, ...more) => withSteps(`Given ${state}`, ...more, "When I borrow it", "Then it is listed");
const limited = (want, ...more) => own(story(1, { want, criteria: [scenario("AC-001-1", "normal"), ...more] }));
const ears = (text) => kiro([FINE, FINE, FINE, text]);
const openSpec = (words) =>
  `### Requirement: Tools\nThe shop ${words} tools.\n#### Scenario: Ask\n- **WHEN** I ask\n- **THEN** it is done\n`;

describeRules(TESTABILITY, {
  "incomplete-scenario": [
    ["no Then", withSteps("Given a drill", "When I borrow it"), ["P0"]],
    ["no When", withSteps("Given a drill", "Then it is listed when free"), ["P0"]],
    ["no Given", withSteps("When I borrow it", "Then it is listed"), ["P0"]],
    ["no Given in another format", kiro(["**When** I borrow it\n   **Then** it is listed"]), []],
    ["all steps on one line", withSteps("Given a drill, when I borrow it, then it is listed"), []],
    ["no Then in another format", kiro(["**Given** a drill, **When** I borrow it"]), ["P1"]],
    ["no When in another format", kiro(["Given a drill, then it is listed"]), []],
    ["a result under And", kiro(["Given a drill\n   When I borrow it\n   And it is listed"]), ["P2"]],
    [
      "an OpenSpec scenario with only a WHEN",
      "### Requirement: Loans\n#### Scenario: Borrow\n- **WHEN** I borrow it",
      ["P1"],
    ],
    ["a When among other bullets", kiro(["Reminders\n   - When a tool is late\n   - One mail a day"]), []],
    ["a When with its result", kiro(["Reminders\n   - When a tool is late: send a mail"]), []],
    ["a result under another word", kiro(["Fines\n   - Given a late drill\n   - Assert a fine of 2"]), []],
    ["whole sentences", kiro(["When I borrow it, it is listed", "Given a drill, the page lists it", FINE]), []],
  ],
  "subjective-result": [
    ["a result that is only an opinion", withResult("the page looks good"), ["P0"]],
    ["the same in Japanese", withResult("画面がいい感じに表示される"), ["P0"]],
    ["praise of the looks in Japanese", withResult("見た目が良い"), ["P0"]],
    ["the same in another format", kiro(["WHEN it opens THEN the page SHALL look good"]), ["P1"]],
    ["a feel in another format", kiro(["WHEN it opens THEN the page SHALL feel natural"]), ["P2"]],
    ["an opinion that is spelled out", kiro(["Errors are user-friendly (no stack trace)"]), []],
    ["an opinion that is asked for", kiro(["The form asks whether the price feels right"]), []],
    ["an opinion beside a figure", withResult("the page looks good at 320 px"), ["P2"]],
    [
      "an opinion in the Given or in quotes",
      withSteps("Given it looks good", "When I rate it", 'Then I see "Looks good"'),
      [],
    ],
  ],
  "unobservable-result": [
    ...["it works correctly", "the error is handled", "it behaves as expected", "the user understands the fee"].map(
      (result) => [result, withResult(result), ["P0"]],
    ),
    ["the same in Japanese", withResult("正しく動作する"), ["P0"]],
    ...["the request is processed internally", "内部で処理される"].map((it) => [it, withResult(it), ["P0"]]),
    ["the same in another format", kiro(["WHEN I renew THEN it SHALL work correctly"]), ["P2"]],
    ["a function that must work somewhere", kiro(["Zoom works correctly on Safari"]), []],
    ["a function and nothing more", kiro(["Zoom works correctly"]), ["P2"]],
    ["a requirement", "- FR-1: The system shall handle errors gracefully.", ["P2"]],
    ["a hollow part of a result", withResult("the list has 3 tools and sorting works correctly"), ["P2"]],
    ...[
      "the error is handled by a retry",
      "it works correctly: the list is sorted",
      "the total is correctly rounded",
    ].map((result) => [result, withResult(result), []]),
    ["the words in a Given", withSteps("Given it works correctly", "When I borrow it", "Then it is listed"), []],
  ],
  "random-result": [
    ["a hedge", withResult("it is usually listed"), ["P0"]],
    ["a hedge in Japanese", withResult("通知される場合がある"), ["P0"]],
    ["a hedge in another format", kiro([`${FINE} most of the time`]), ["P2"]],
    ["chance", withResult("a random tool is shown"), ["P0"]],
    ["chance within bounds", withResult("1 of my 3 tools is shown at random"), []],
    ["a random secret", withResult("a random reset token is mailed"), []],
  ],
  "weak-given": [
    ["a load with no figure", given("the site is under heavy load"), ["P1"]],
    ["some state in Japanese", given("何らかの状態である"), ["P1"]],
    ...["some data exists", "何らかのデータがある"].map((it) => [it, given(it), ["P1"]]),
    ["a load with a figure", given("a heavy load of 500 users"), []],
    ["no state", given("the system is running"), ["P2"]],
    ["no state in Japanese", given("特になし"), ["P2"]],
    ["a state on the next line", given("a user", "And a drill on the shelf"), []],
    ["another format", kiro(["Given the system is running, when I borrow, then it is listed"]), []],
  ],
  "no-sample-data": [
    ["any invalid data", withSteps("Given a form", "When I enter invalid data", "Then it is refused"), ["P2"]],
    ["the same in Japanese", withSteps("Given 入力画面", "When 不正な値を入力する", "Then 拒否される"), ["P2"]],
    ["an example", withSteps("Given a form", 'When I enter the invalid value "x"', "Then it is refused"), []],
    ["the words in a result", withResult("the invalid data is marked"), []],
  ],
  "untested-limit": [
    ["a limit that is never reached", limited("borrow up to 5 tools"), ["P1"]],
    ["the same in Japanese", limited("工具を5個まで借りたい"), ["P1"]],
    ["a limit in a criterion", kiro(["WHEN I upload a photo of at most 10 MB THEN the system SHALL show it"]), ["P2"]],
    ["a value past the limit", limited("borrow up to 5 tools", scenario("AC-001-2", "failure", "6 are refused")), []],
    ["a value under a minimum", limited("enter at least 8 letters", scenario("AC-001-2", "failure", "7 fail")), []],
    ["a boundary criterion", limited("borrow up to 5 tools", scenario("AC-001-2", "boundary")), []],
    ["a field's length", kiro(["The form accepts a note of at most 200 characters"]), []],
    ["a limit beside a refusal", kiro(["I can upload up to 10 MB", "A failed check shows an error"]), []],
    ["a time", limited("borrow a tool in at most 5 seconds"), []],
  ],
  "few-boundaries": [
    ["five stories with none", own(...[1, 2, 3, 4, 5].map((n) => story(n))), ["P2"]],
    ["five with one", own(...[1, 2, 3, 4, 5].map((n) => story(n))).replace("(normal)", "(境界条件)"), []],
    ["four with none", own(...[1, 2, 3, 4].map((n) => story(n))), []],
  ],
  "ears-form": [
    ...[
      "WHEN a tool is late",
      "IF it is reserved THEN",
      "WHEN it is late THEN the system SHALL",
      "WHEN THEN it SHALL ring",
    ].map((text) => [text, ears(text), ["P1"]]),
    ["a response without SHALL", ears("WHEN it is late THEN the system sends a reminder"), ["P2"]],
    ["a statement without SHALL", ears("The system sends reminders"), ["P2"]],
    ...[
      "THE system SHALL keep loans",
      "WHILE it is late, the system SHALL refuse loans",
      "WHEN it is late THEN the system MAY remind me",
      "WHEN 期限を過ぎる THEN システムは通知する SHALL",
    ].map((text) => [text, ears(text), []]),
    ["Japanese that never says SHALL", kiro(Array(3).fill("WHEN 借りる THEN 一覧に表示する")), []],
    [
      "a Japanese response after THE",
      kiro([...Array(2).fill("WHEN 借りる THEN 表示する"), "WHERE 予約がある場合 THE システムは延長を断る"]),
      [],
    ],
    ["the same with no response", kiro([...Array(2).fill("WHEN 借りる THEN 表示する"), "IF 予約がある"]), ["P1"]],
    ["a document that is not in EARS", kiro(["If late a fine applies", "Loans are listed", "Fines are shown"]), []],
    ["an OpenSpec requirement without SHALL", ["SHALL lend", "MUST mend", "sells"].map(openSpec).join(""), ["P2"]],
  ],
});
