// How `review` grows with the backlog: the built CLI on 1,000 and on 10,000 stories, in one file and in many.
import { BIN, inTurns, measure, scratch } from "../support/measure.mjs";
import { seeded } from "./seeded.mjs";

const ROLES = "member clerk manager auditor visitor courier".split(" ");
const VERBS = "view export archive approve rename share print schedule restore compare upload assign".split(" ");
const SYLLABLES = "ba do fi gu ke la mo ni pu ra se ti vo wa zu ler".split(" ");

/** One template, as in real backlogs, over 4,096 nouns. About one story in ten has a fault. */
function storyParts(count) {
  const { pick, chance } = seeded(7);
  const noun = () => pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES);
  return Array.from({ length: count }, () => {
    const [verb, thing] = [pick(VERBS), `${noun()} ${noun()}`];
    return {
      telling: `As a ${pick(ROLES)}, I want to ${verb} a ${thing}, so that the ${noun()} stays current.`,
      criteria: [
        `WHEN I ${verb} a ${thing} THEN the system SHALL list it ${chance(0.1) ? "quickly" : `under ${noun()}`}`,
        `IF the ${thing} is locked THEN the system SHALL show the error "Locked"`,
        `WHEN a ${thing} is opened THEN the system SHALL show at most ${pick([10, 20, 50])} rows`,
      ],
    };
  });
}

const kiro = (stories) =>
  `# Requirements\n\n${stories
    .map(
      ({ telling, criteria }, i) =>
        `### Requirement ${i + 1}\n\n**User Story:** ${telling}\n\n#### Acceptance Criteria\n\n${criteria.map((text, n) => `${n + 1}. ${text}\n`).join("")}`,
    )
    .join("\n")}`;

const LAYOUTS = {
  "one file": (stories) => [["requirements.md", kiro(stories)]],
  "ten to a spec": (stories) =>
    Array.from({ length: stories.length / 10 }, (_, i) => [
      `.kiro/specs/feature-${i}/requirements.md`,
      kiro(stories.slice(i * 10, i * 10 + 10)),
    ]),
  "one per line": (stories) => [["user-stories.txt", stories.map(({ telling }) => telling).join("\n")]],
};

async function reviewOf(files) {
  const { stdout, seconds, mb } = await measure([BIN, "review", "--json"], { cwd: scratch(files), statuses: [0, 1] });
  return { seconds, mb, findings: JSON.parse(stdout).findings.length };
}

export default async function review(report, { rounds }) {
  const rows = [];
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    const { small, large } = await inTurns(rounds, {
      small: () => reviewOf(layout(storyParts(1000))),
      large: () => reviewOf(layout(storyParts(10_000))),
    });
    const times = [small, large].map(({ seconds }) => `${seconds.toFixed(1)} s`);
    rows.push([
      name,
      ...times,
      (large.seconds / small.seconds).toFixed(1),
      `${large.mb.toFixed(0)} MB`,
      large.findings,
    ]);
  }
  const header = ["Layout", "1,000 stories", "10,000 stories", "Ratio", "Peak memory", "Findings"];
  report.table("`review` by rules alone, on made-up backlogs.", header, rows);
}
