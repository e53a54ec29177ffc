// Scores the review rules on public sets that people labelled, reading them in place, through the built CLI.
// Usage: node scripts/score-labelled.mjs FOLDER
// FOLDER holds any of qus-utrecht/, ustai/, arta-smells/ and reqeval/. The last column is what others have scored.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";

const BIN = process.env.ANIMAWORKS_BIN ?? fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const SETS = { "qus-utrecht": qus, ustai, "arta-smells": arta, reqeval };
const MAX_OUTPUT = 2 ** 28;

const [folder] = process.argv.slice(2);
const present = Object.keys(SETS).filter((name) => folder && existsSync(join(folder, name)));
if (present.length === 0) {
  console.error(`Name a folder with any of ${Object.keys(SETS).join(", ")}: node scripts/score-labelled.mjs FOLDER`);
  process.exit(2);
}
console.log("| Set | Label | Labelled | Flagged | Right | Precision | Recall | Known precision / recall |");
console.log("|---|---|---|---|---|---|---|---|");
for (const name of present) SETS[name](join(folder, name));

function qus(dir) {
  const backlogs = filesIn(dir, ".csv").map((path) => table(path, { delimiter: ";" }));
  const rows = review(backlogs, (row) => row["User Story"]);
  const criteria = [
    ["Atomic", "not-atomic", "AQUSA 0.93 / 0.77"],
    ["Minimal", "not-minimal", "AQUSA 1.00 / 0.13"],
    ["Uniform", "not-uniform", "AQUSA 0.00 / 0.00"],
    ["Unique", "duplicate", "AQUSA flags none"],
  ];
  const all = criteria.flatMap(([label, category, known]) => {
    const pairs = rows.map((row) => [row["Our Evaluation"].includes(label), row.found.has(category)]);
    print("qus-utrecht", label, pairs, known);
    return pairs;
  });
  print("qus-utrecht", "all", all, "AQUSA 0.85 / 0.58");
}

function ustai(dir) {
  const backlogs = new Map();
  for (const row of filesIn(dir, ".csv").flatMap((path) => table(path))) {
    const key = `${row.Abstract} ${row.LLM}`;
    backlogs.set(key, [...(backlogs.get(key) ?? []), row]);
  }
  const rows = review([...backlogs.values()], (row) => row["User story"]);
  for (const [column, sound, category] of [
    ["atomic", "atomic", "not-atomic"],
    ["minimal", "minimal", "not-minimal"],
    ["Unambiguous", "Unambiguous", "ambiguous"],
    ["Conceptually sound", "Conceptually sound", "malformed"],
  ]) {
    // A blank label means that the story was not judged.
    const judged = rows.filter((row) => row[column].trim() !== "");
    const pairs = judged.map((row) => [row[column].trim() !== sound, row.found.has(category)]);
    print("ustai", `${column} (${category})`, pairs);
  }
}

function arta(dir) {
  const rows = review(filesIn(dir, ".xlsx").map(firstSheet), (row) => row.Requirement_text);
  const flagged = (row) => row.found.has("ambiguous") || row.found.has("untestable");
  const smells = [
    [/subjective/i, "subjective language", "ARTA 0.34 / 0.49"],
    [/ambiguous/i, "ambiguous adverb or adjective", "ARTA 0.49 / 0.34"],
    [/verifiable/i, "non-verifiable term", "ARTA 0.26 / 0.30"],
    [/subjective|ambiguous|verifiable|loophole/i, "any of these"],
  ];
  for (const [columns, label, known] of smells) {
    const smelly = (row) => Object.keys(row).some((key) => columns.test(key) && /\w/.test(row[key]));
    const pairs = rows.map((row) => [smelly(row), flagged(row)]);
    print("arta-smells", label, pairs, known);
  }
}

function reqeval(dir) {
  const sentences = filesIn(dir, ".tsv").flatMap((path) => table(path, { delimiter: "\t", quote: false }));
  const textOf = (row) => row.Sentence.replace(/<\/?referential[^>]*>/g, "");
  for (const [label, rules] of [
    ["default rules", {}],
    ["with vague-pronoun", { "vague-pronoun": "P2" }],
  ]) {
    const rows = review([sentences], textOf, rules);
    const pairs = rows.map((row) => [row["Detected as"] === "NOCUOUS", row.found.has("ambiguous")]);
    print("reqeval", `ambiguous pronoun, ${label}`, pairs, "every pronoun 0.53 / 1.00");
  }
}

/** Reviews each backlog as a text file, one row to a line, and gives every row the categories found at its line. */
function review(backlogs, textOf, rules = {}) {
  const dir = mkdtempSync(join(tmpdir(), "labelled-"));
  try {
    const paths = backlogs.map((rows, i) => {
      writeFileSync(join(dir, `${i}.txt`), rows.map((row) => textOf(row).replace(/\s+/g, " ").trim()).join("\n"));
      return `${i}.txt`;
    });
    writeFileSync(join(dir, "config.json"), JSON.stringify({ rules }));
    const args = [BIN, "-C", dir, "--no-model", "--json", "review", ...paths];
    const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: MAX_OUTPUT });
    const findings = stdout ? JSON.parse(stdout).findings : undefined;
    if (!findings) throw new Error(`The review failed. Run "npm run build" first.\n${stdout}${stderr}`);
    const marked = backlogs.map((rows) => rows.map((row) => ({ ...row, found: new Set() })));
    for (const { category, evidence } of findings) {
      for (const { path, line } of evidence) marked[paths.indexOf(path)]?.[line - 1]?.found.add(category);
    }
    return marked.flat();
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Each pair is [labelled, flagged]. */
function print(set, label, pairs, known = "") {
  const labelled = pairs.filter(([is]) => is).length;
  const flagged = pairs.filter(([, said]) => said).length;
  const right = pairs.filter(([is, said]) => is && said).length;
  const share = (of) => (of === 0 ? "-" : (right / of).toFixed(2));
  console.log(`| ${[set, label, labelled, flagged, right, share(flagged), share(labelled), known].join(" | ")} |`);
}

function filesIn(dir, ending) {
  return readdirSync(dir).flatMap((name) => (name.endsWith(ending) ? [join(dir, name)] : []));
}

function table(path, options) {
  return parse(readFileSync(path), { columns: true, bom: true, relax_column_count: true, ...options });
}

/** The rows of a workbook's first sheet, by the names in its first row. */
function firstSheet(path) {
  const part = (name) =>
    execFileSync("unzip", ["-p", path, `xl/${name}.xml`], { encoding: "utf8", maxBuffer: MAX_OUTPUT });
  const entities = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
  const strings = [...part("sharedStrings").matchAll(/<si>(.*?)<\/si>/gs)].map(([, xml]) =>
    xml.replace(/<[^<>]*>/g, "").replace(/&(\w+);/g, (whole, name) => entities[name] ?? whole),
  );
  const [header, ...rows] = part("worksheets/sheet1")
    .split("<row ")
    .slice(1)
    .map((xml) => [...xml.matchAll(/<c r="([A-Z]+)\d+"[^<>]* t="s"><v>(\d+)</g)])
    .map((cells) => new Map(cells.map(([, column, at]) => [column, strings[at]])));
  return rows
    .filter((row) => row.has("A"))
    .map((row) => Object.fromEntries([...header].map(([column, name]) => [name.trim(), row.get(column) ?? ""])));
}
