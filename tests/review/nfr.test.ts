import { NFR } from "../../src/checks/review/nfr/index.js";
import { kiro, NFRS, ownDocument, story } from "../spec/samples.js";
import { describeRules, FINE } from "./support.js";

describeRules(NFR, {
  "no-nfrs": [
    ["two documents without any", [ownDocument([story(1)], ""), kiro([FINE])], ["P1"]],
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
    ["no NFRs at all", ownDocument([story(1)], ""), []],
  ],
});
