// The speed of `explore` on a real repository: cold against `repomix --compress`, warm after one edit, and on a tenth
// of the files. It works on a copy. Exits 1 if a target is missed.
// Usage: npm run build && node bench/explore/bench.mjs FOLDER [--repomix PATH_OF_ITS_BIN] [--rounds N]
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const BIN = process.env.ANIMAWORKS_BIN ?? fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const USAGE =
  'data:text/javascript,import{isMainThread as m}from"node:worker_threads";m&&process.on("exit",()=>{const u=process.resourceUsage();console.error("usage",u.maxRSS,u.userCPUTime+u.systemCPUTime)})';
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|java|rb|php)$/;
const EDITS = 9;

const { values, positionals } = parseArgs({
  options: { repomix: { type: "string" }, rounds: { type: "string", default: "3" } },
  allowPositionals: true,
});
if (!statSync(positionals[0] ?? "", { throwIfNoEntry: false })?.isDirectory() || !(values.rounds >= 1)) {
  console.error("Usage: node bench/explore/bench.mjs FOLDER [--repomix PATH_OF_ITS_BIN] [--rounds N]");
  process.exit(2);
}
const temp = mkdtempSync(join(tmpdir(), "animaworks-bench-"));
process.on("exit", () => rmSync(temp, { recursive: true, force: true }));

/** A fresh git repository with those of the folder's files that `keeps` takes. */
function copy(name, keeps) {
  const [from, root] = [resolve(positionals[0]), join(temp, name)];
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

function measure(cwd, ...args) {
  const start = performance.now();
  const options = { cwd, encoding: "utf8", maxBuffer: 2 ** 30, env: { HOME: temp, PATH: process.env.PATH } };
  const run = spawnSync(process.execPath, ["--import", USAGE, ...args], options);
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(`${args.join(" ")} failed: ${run.stderr}`);
  const [, kb, micros] = [...run.stderr.matchAll(/usage (\d+) (\d+)/g)].at(-1);
  return { seconds, cpu: micros / 1e6, mb: kb / 1024, stdout: run.stdout };
}

const explore = (root, ...flags) => measure(root, BIN, "explore", "--json", ...flags);
const cold = (root) => {
  rmSync(join(root, ".work"), { recursive: true, force: true });
  return explore(root);
};
const sorted = (runs) => runs.toSorted((a, b) => a.seconds - b.seconds);
const median = (runs) => sorted(runs)[runs.length >> 1];

function repomixBin() {
  if (values.repomix) return resolve(values.repomix);
  execFileSync("npm", ["install", "--prefix", temp, "--no-audit", "--no-fund", "repomix"], { stdio: ["ignore", 2, 2] });
  return join(temp, "node_modules/.bin/repomix");
}

const repomix = repomixBin();
const whole = copy("whole", () => true);
const files = filesIn(whole);
// Every tenth file, so that the mix of languages and kinds stays. Imports then lead nowhere, so it has less to trace.
const dropped = new Set(files.filter((_, i) => i % 10 !== 0));
const tenth = copy("tenth", (path) => !dropped.has(path));

// In turns, so that a change in the machine's load falls on all alike.
const runs = { repomix: [], tenth: [], cold: [] };
for (let round = 0; round < values.rounds; round++) {
  rmSync(join(whole, ".work"), { recursive: true, force: true });
  runs.repomix.push(measure(whole, repomix, "--compress", "--quiet", "--output", join(temp, "repomix.xml")));
  runs.tenth.push(cold(tenth));
  runs.cold.push(cold(whole));
}
const unchanged = explore(whole);

// What an edit costs depends on which rules read the file, so files from all over the product are edited in turn.
const { skipped, total_files } = JSON.parse(readFileSync(join(whole, ".work/00_scope_manifest.json"), "utf8"));
const isLeftOut = (file) => skipped.some(({ path }) => file === path || file.startsWith(`${path}/`));
const sources = files.filter((file) => SOURCE.test(file) && !isLeftOut(file));
const edits = Array.from({ length: EDITS }, (_, i) => {
  const file = sources[Math.floor(((i + 0.5) * sources.length) / EDITS)];
  appendFileSync(join(whole, file), `\n${/\.(?:py|rb)$/.test(file) ? "#" : "//"} edited\n`);
  return explore(whole);
});
const factsOf = ({ stdout }) => JSON.stringify(JSON.parse(stdout).facts);
const isSame = factsOf(edits.at(-1)) === factsOf(explore(whole, "--no-cache"));

const [theirs, small, full, warm] = [runs.repomix, runs.tenth, runs.cold, edits].map(median);
console.log(`${files.length} files, ${total_files} of them the product's source; ${availableParallelism()} cores\n`);
console.log("| Run | Seconds | CPU seconds | Peak memory |\n|---|---|---|---|");
for (const [name, { seconds, cpu, mb }] of Object.entries({
  "repomix --compress": theirs,
  cold: full,
  "cold, a tenth of the files": small,
  "warm, no edit": unchanged,
  [`warm, median of ${EDITS} edits`]: warm,
  "warm, slowest edit": sorted(edits).at(-1),
}))
  console.log(`| ${name} | ${seconds.toFixed(2)} | ${cpu.toFixed(2)} | ${mb.toFixed(0)} MB |`);

const peak = Math.max(...[...runs.cold, ...edits].map(({ mb }) => mb));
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
console.log("\n| Target | Measured | Met |\n|---|---|---|");
for (const [target, measured, isMet] of targets) console.log(`| ${target} | ${measured} | ${isMet ? "yes" : "no"} |`);
process.exitCode = targets.every(([, , isMet]) => isMet) ? 0 : 1;
