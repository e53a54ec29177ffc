// The workload: a chart of reviewers without tools. Each makes one call about the same stories, and finds one fault.
import { BIN } from "./measure.mjs";

const THINGS = "book order basket invoice review voucher parcel refund".split(" ");
const ACTS = "archive export rename approve share print tag merge".split(" ");
const STORIES = THINGS.map(
  (thing, i) => `As a clerk, I want to ${ACTS[i]} the ${thing}, so that the shop stays in order.`,
);
const DOCUMENT = "user-stories.txt";

const ROLE = `kind: reviewer
prompt: Look for a story that does not say what happens when its action fails. Finding nothing is a good answer.
`;

/** What the server answers: one true finding, which many animas will share. */
export const REPLIES = STORIES.map((quote, i) =>
  JSON.stringify({
    findings: [
      {
        severity: "P2",
        category: "other",
        description: `Nothing says what the clerk sees when the shop cannot ${ACTS[i]} the ${THINGS[i]}.`,
        fix: "Add a criterion for the failure.",
        evidence: [{ path: DOCUMENT, line: i + 1, quote }],
        return_phase: 4,
      },
    ],
    open_questions: [],
  }),
);

const nameOf = (n) => `r${String(n).padStart(5, "0")}`;
const SUPERVISORS = {
  /** All report to the lead. */
  flat: () => "lead",
  /** One chain of command, as deep as the team is large. */
  deep: (n) => (n === 0 ? "lead" : nameOf(n - 1)),
};

/** The project's files, for `scratch`. */
export function swarmFiles({ agents, shape = "flat", concurrency = 32 }) {
  const animas = { lead: { supervisor: null, role: "aggregator" } };
  for (let n = 0; n < agents; n++) {
    // A speciality of its own makes each prompt differ, so that the cache saves no call.
    animas[nameOf(n)] = { supervisor: SUPERVISORS[shape](n), speciality: `Area ${n}`, role: "reviewer:failures" };
  }
  const config = { animas, concurrency, budget: { usd: 1000, tokens: 1e9 } };
  return [
    ["config.json", JSON.stringify(config)],
    ["agents/failures.yaml", ROLE],
    [DOCUMENT, `${STORIES.join("\n")}\n`],
  ];
}

/** The arguments of `node`, in that project. */
export const REVIEW = [BIN, "review", "--config", "config.json", "--model", "gpt-5-mini", "--json"];
