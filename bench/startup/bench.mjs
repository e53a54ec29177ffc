// Short commands against bare Node, each as a first run: in a git repository with no .work/, and an empty home.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BIN, inTurns, measure, PACKAGE, scratch } from "../support/measure.mjs";
import { LAYOUTS, writeProject } from "./projects.mjs";
import { benchReduce } from "./reduce.mjs";

/** Runs this short vary more than long ones. */
const RUNS_PER_ROUND = 5;

const TARGETS = {
  version: ["`--version`", 2],
  org: ["`org`", 3.5],
  review: ["`review` of 100 stories, rules only", 10],
  drift: ["The same, checked against an app's code", 10],
};

/** The CLI as it starts under another build of Node than the one that built it. */
function withoutBytecode() {
  const root = scratch();
  for (const name of ["package.json", "config.json", "agents", "prompts"])
    cpSync(join(PACKAGE, name), join(root, name), { recursive: true });
  symlinkSync(join(PACKAGE, "node_modules"), join(root, "node_modules"), "junction");
  const filter = (path) => !basename(path).startsWith("bytecode-");
  cpSync(dirname(BIN), join(root, "dist/cli"), { recursive: true, filter });
  return join(root, "dist/cli/main.js");
}

function reviewCase(layout, code) {
  const cwd = scratch();
  writeProject(cwd, layout, { code });
  for (const args of [
    ["init", "-q"],
    ["add", "."],
  ])
    execFileSync("git", args, { cwd });
  const name = `\`review\`, 100 stories, ${layout}${code ? ", beside code" : ""}`;
  return { name, target: code ? "drift" : "review", args: ["review"], cwd };
}

export default async function startup(report, { rounds }) {
  const cases = [
    { name: "`--version`", target: "version", args: ["--version"], cwd: scratch() },
    { name: "`org`", target: "org", args: ["org"], cwd: scratch() },
    ...[false, true].flatMap((code) => Object.keys(LAYOUTS).map((layout) => reviewCase(layout, code))),
  ];
  const bare = withoutBytecode();
  // With a PATH, so that git is found and asked.
  const time = async (args, cwd) => {
    const { seconds } = await measure(args, { cwd, env: { PATH: process.env.PATH }, usage: false, statuses: [0, 1] });
    return { ms: seconds * 1000 };
  };
  const results = [];
  for (const { name, target, args, cwd } of cases) {
    const first = (bin) => () => {
      rmSync(join(cwd, ".work"), { recursive: true, force: true });
      return time([bin, ...args], cwd);
    };
    const times = await inTurns(rounds * RUNS_PER_ROUND, {
      node: () => time(["-e", "0"], cwd),
      first: first(BIN),
      again: () => time([BIN, ...args], cwd),
      bare: first(bare),
    });
    results.push({ name, target, ...times });
  }

  const cell = ({ ms }, node) => `${ms.toFixed(0)} ms, ${(ms / node.ms).toFixed(1)} ×`;
  report.table(
    "Start-up, against `node -e 0`. The targets are for the first run of a fresh build, which has its bytecode.",
    ["Command", "`node -e 0`", "First run", "Second run", "First run without bytecode"],
    results.map(({ name, node, first, again, bare }) => [
      name,
      `${node.ms.toFixed(0)} ms`,
      ...[first, again, bare].map((it) => cell(it, node)),
    ]),
    results,
  );
  for (const [key, [measured, most]] of Object.entries(TARGETS)) {
    const ratios = results.filter(({ target }) => target === key).map(({ first, node }) => first.ms / node.ms);
    const [least, worst] = [Math.min(...ratios), Math.max(...ratios)];
    const figure = `${ratios.length > 1 ? `${least.toFixed(1)} to ` : ""}${worst.toFixed(1)} ×`;
    report.target(measured, `at most ${most} × \`node -e 0\``, figure, worst <= most);
  }
  await benchReduce(report, rounds);
}
