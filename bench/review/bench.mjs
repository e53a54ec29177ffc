// How `review` grows with the backlog: the built CLI on 1,000 and on 10,000 stories, in one file and in many.
// Usage: npm run build && node bench/review/bench.mjs
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { seeded } from "./seeded.mjs";

const BIN = process.env.ANIMAWORKS_BIN ?? fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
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

function measure(files) {
  const root = mkdtempSync(join(tmpdir(), "animaworks-bench-"));
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const runs = [1, 2, 3].map(() => {
    rmSync(join(root, ".work"), { recursive: true, force: true });
    const start = performance.now();
    const options = { encoding: "utf8", maxBuffer: 2 ** 30, env: { HOME: root } };
    const run = spawnSync(process.execPath, ["--import", PEAK, BIN, "-C", root, "review", "--json"], options);
    const seconds = (performance.now() - start) / 1000;
    if (run.status !== 0 && run.status !== 1) throw new Error(run.stderr);
    return { seconds, mb: /peak (\d+)/.exec(run.stderr)[1] / 1024, findings: JSON.parse(run.stdout).findings.length };
  });
  rmSync(root, { recursive: true });
  return runs.sort((a, b) => a.seconds - b.seconds)[1];
}

console.log("| Layout | 1,000 stories | 10,000 stories | Ratio | Peak memory | Findings |\n|---|---|---|---|---|---|");
for (const [name, layout] of Object.entries(LAYOUTS)) {
  const [small, large] = [1000, 10_000].map((count) => measure(layout(storyParts(count))));
  const cells = [
    ...[small, large].map(({ seconds }) => `${seconds.toFixed(1)} s`),
    (large.seconds / small.seconds).toFixed(1),
    `${large.mb.toFixed(0)} MB`,
    large.findings,
  ];
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
