import { COMPLETENESS } from "../../src/checks/review/completeness/index.js";
import { kiro, story } from "../spec/samples.js";
import { describeRules, FINE, own, TELLING, withResult } from "./support.js";

describeRules(COMPLETENESS, {
  "no-criteria": [
    ["a story beside others that have them", own(story(1), story(2, { criteria: [] })), ["P0"]],
    ["a format that prescribes them", kiro([], []), ["P0", "P0"]],
    ["a placeholder", kiro(["TBD"]), ["P0"]],
    ["a backlog that never has them", `- ${TELLING}\n- As a clerk, I want a list.`, ["P2"]],
    ["a withdrawn story", own(story(1), story(2, { title: "Fines (removed)", criteria: [] })), []],
  ],
  "no-failure-case": [
    ["labelled kinds without a failure", withResult("no fee is due"), ["P1"]],
    ["words of success only", kiro([FINE]), ["P2"]],
    ["many such stories", kiro(...Array(5).fill([FINE])), ["P2"]],
    ["a failure in English", kiro([FINE, "IF the card has expired THEN the system SHALL say so"]), []],
    ["a failure in Japanese", kiro(["在庫がない場合、システムは案内を表示すること"]), []],
    ["the Japanese for must", kiro(["システムは一覧を表示しなければならない"]), ["P2"]],
    ["another language", kiro(["CUANDO falla la red, el sistema muestra el aviso de la app"]), []],
  ],
  "no-priority": [
    ["a story among ranked ones", own(story(1), story(2, { fields: "" })), ["P2"]],
    ["a document that ranks nothing", kiro([FINE], [FINE]), []],
  ],
});
