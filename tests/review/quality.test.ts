import { QUALITY } from "../../src/checks/review/quality/index.js";
import { kiro, story } from "../spec/samples.js";
import { describeRules, FINE, many, own, withResult } from "./support.js";

describeRules(QUALITY, {
  "vague-word": [
    ["one word", withResult("an appropriate message is shown"), ["P2"]],
    ["a Japanese word", withResult("必要に応じて通知される"), ["P2"]],
    ["three words in a story", withResult("various tools are quickly and properly listed"), ["P0"]],
    ["three words in another format", kiro([`${FINE} quickly, properly and periodically`]), ["P1"]],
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
      "the Fast Checkout button is shown",
      "a tool is listed (e.g. a drill, a saw, etc.)",
      "金額が等しい場合は均等に分け、多い順に「その他」へ並べる",
    ].map((text) => [text, withResult(text), []]),
    ["a word in a story's reason", "As a member, I want a list, so that I can quickly choose.", []],
  ],
  "oversize-story": [
    ["ten criteria", own(story(1, { criteria: many(10) })), ["P1"]],
    ["nine criteria", own(story(1, { criteria: many(9) })), []],
  ],
});
