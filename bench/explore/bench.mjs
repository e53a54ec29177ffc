// The speed of `explore` on a real repository: cold against `repomix --compress`, warm after one edit, and on a tenth
// of the files. It works on a copy.
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { BIN, inTurns, measure, medianOf, scratch } from "../support/measure.mjs";

const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|java|rb|php)$/;
const EDITS = 9;

/** A fresh git repository with those of the folder's files that `keeps` takes. */
function copy(from, keeps) {
  const root = scratch();
  const filter = (path) => ![".git", ".work", "node_modules"].includes(basename(path)) && keeps(relative(from, path));
  cpSync(from, root, { recursive: true, verbatimSymlinks: true, filter });
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
  ])
    execFileSync("git", args, { cwd: root, stdio: "ignore" });
  return root;
}

function filesIn(root) {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? relative(root, join(entry.parentPath, entry.name)) : []))
    .filter((path) => !/^\.(?:git|work)\//.test(path))
    .sort();
}

const run = (cwd, ...args) => measure(args, { cwd, env: { PATH: process.env.PATH } });
const explore = (root, ...flags) => run(root, BIN, "explore", "--json", ...flags);
const forget = (root) => {
  rmSync(join(root, ".work"), { recursive: true, force: true });
  return root;
};

function installRepomix() {
  const prefix = scratch();
  execFileSync("npm", ["install", "--prefix", prefix, "--no-audit", "--no-fund", "repomix"], {
    stdio: ["ignore", 2, 2],
  });
  return join(prefix, "node_modules/.bin/repomix");
}

export default async function exploreSpeed(report, { rounds, folder }) {
  const repomix = installRepomix();
  const whole = copy(folder, () => true);
  const files = filesIn(whole);
  // Every tenth file, so that the mix of languages and kinds stays. Imports then lead nowhere, so it has less to trace.
  const dropped = new Set(files.filter((_, i) => i % 10 !== 0));
  const tenth = copy(folder, (path) => !dropped.has(path));

  const { theirs, small, full } = await inTurns(rounds, {
    theirs: () => run(forget(whole), repomix, "--compress", "--quiet", "--output", join(scratch(), "repomix.xml")),
    small: () => explore(forget(tenth)),
    full: () => explore(forget(whole)),
  });
  const unchanged = await explore(whole);

  // What an edit costs depends on which rules read the file, so files from all over the product are edited in turn.
  const { skipped, total_files } = JSON.parse(readFileSync(join(whole, ".work/00_scope_manifest.json"), "utf8"));
  const isLeftOut = (file) => skipped.some(({ path }) => file === path || file.startsWith(`${path}/`));
  const sources = files.filter((file) => SOURCE.test(file) && !isLeftOut(file));
  const edits = [];
  for (let i = 0; i < EDITS; i++) {
    const file = sources[Math.floor(((i + 0.5) * sources.length) / EDITS)];
    appendFileSync(join(whole, file), `\n${/\.(?:py|rb)$/.test(file) ? "#" : "//"} edited\n`);
    edits.push(await explore(whole));
  }
  const factsOf = ({ stdout }) => JSON.stringify(JSON.parse(stdout).facts);
  const isSame = factsOf(edits.at(-1)) === factsOf(await explore(whole, "--no-cache"));

  const warm = medianOf(edits);
  const runs = {
    "repomix --compress": theirs,
    cold: full,
    "cold, a tenth of the files": small,
    "warm, no edit": unchanged,
    [`warm, median of ${EDITS} edits`]: warm,
    "warm, slowest edit": edits.reduce((a, b) => (b.seconds > a.seconds ? b : a)),
  };
  report.table(
    `\`explore\` on ${files.length} files, ${total_files} of them the product's source.`,
    ["Run", "Seconds", "CPU seconds", "Peak memory"],
    Object.entries(runs).map(([name, { seconds, cpu, mb }]) => [
      name,
      seconds.toFixed(2),
      cpu.toFixed(2),
      `${mb.toFixed(0)} MB`,
    ]),
  );

  const peak = Math.max(...[full, ...edits].map(({ mb }) => mb));
  const [speedup, share, growth] = [
    theirs.seconds / full.seconds,
    warm.seconds / full.seconds,
    full.seconds / small.seconds,
  ];
  const targets = [
    ["5,000 files or more", files.length, files.length >= 5000],
    ["at least twice as fast as repomix", `${speedup.toFixed(1)} times`, speedup >= 2],
    ["the median edit takes at most 25% of cold", `${(share * 100).toFixed(0)}%`, share <= 0.25],
    ["ten times the files, at most 12 times the time", `${growth.toFixed(1)} times`, growth <= 12],
    ["under 1 GB", `${peak.toFixed(0)} MB`, peak < 1024],
    ["the same facts with and without the cache", isSame ? "same" : "different", isSame],
  ];
  for (const target of targets) report.target("`explore`", ...target);
}
