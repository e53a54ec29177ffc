// Scores the duplicate and conflict findings of the built CLI on labelled sets, read in place, beside word overlap.
// Usage: node scripts/score-conflicts.mjs FOLDER [--wrong]
// FOLDER holds conflicts/*.csv (Text1, Text2, Class) and ustai/*.csv. --wrong lists the misses and false alarms.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { keyOf, overlapping, pairsOf, score } from "../bench/review/overlap.mjs";
import { review as reviewFiles } from "../bench/review/review.mjs";

const [folder, flag] = process.argv.slice(2);
if (!folder || !["conflicts", "ustai"].some((set) => existsSync(join(folder, set)))) {
  console.error("Name a folder that holds conflicts/ or ustai/: node scripts/score-conflicts.mjs FOLDER [--wrong]");
  process.exit(2);
}
const OPENING = "The shared research platform shall provide its registered users with the ability to make sure that";

function tables(set) {
  const names = existsSync(join(folder, set)) ? readdirSync(join(folder, set)) : [];
  const read = (name) => parse(readFileSync(join(folder, set, name)), { columns: true, bom: true });
  return names.filter((name) => name.endsWith(".csv")).map((name) => [name, read(name)]);
}

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

/** The same order on every run, in which neighbours are no longer neighbours. */
function shuffled(items) {
  let state = 7;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state;
  };
  const ranked = items.map((item) => [next(), item]);
  return ranked.sort(([a], [b]) => a - b).map(([, item]) => item);
}

/** Reviews each list of {id, text} as a text file, and gives each finding's category and the ids that it cites. */
function review(lists) {
  const files = lists.map((_, i) => `${i}.txt`);
  return reviewFiles(lists.map((list, i) => [files[i], list.map(({ text }) => `${text}\n`).join("")]))
    .filter(({ category }) => category === "duplicate" || category === "conflict")
    .map(({ category, evidence }) => ({
      category,
      ids: [...new Set(evidence.map(({ path, line }) => lists[files.indexOf(path)][line - 1].id))],
    }));
}

function report(name, ours, overlap, truth) {
  console.log(`${name}\n  rules    ${score(ours, truth)}\n  overlap  ${score(overlap, truth)}`);
  if (flag !== "--wrong") return;
  for (const key of ours) if (!truth.has(key)) console.log(`False alarm:\n${key}`);
  for (const key of truth) if (!ours.has(key)) console.log(`Missed:\n${key}`);
}

for (const [name, rows] of tables("conflicts")) {
  const sides = (row) => row.Pair_id.match(/\d+/g).map((n, i) => `${n}: ${oneLine(row[`Text${i + 1}`])}`);
  const ids = shuffled([...new Set(rows.flatMap(sides))]);
  const truth = new Set(rows.filter((row) => /^conflict$/i.test(row.Class)).map((row) => keyOf(sides(row))));
  for (const opening of ["", `${OPENING} `]) {
    const list = ids.map((id) => ({ id, text: opening + id.replace(/^\d+: /, "") }));
    const ours = new Set(review([list]).flatMap((finding) => pairsOf(finding.ids).map(keyOf)));
    report(opening ? `${name}, after one long opening` : name, ours, new Set(overlapping(list).map(keyOf)), truth);
  }
}

// Labels belong to stories here, so a story counts as found when a finding cites it with another of its backlog.
for (const [name, rows] of tables("ustai")) {
  const backlogOf = new Map(rows.map((row) => [row.ID, `${row.Abstract} ${row.LLM}`]));
  const lists = [...new Set(backlogOf.values())].map((backlog) =>
    rows
      .filter((row) => backlogOf.get(row.ID) === backlog)
      .map((row) => ({ id: row.ID, text: oneLine(row["User story"]) })),
  );
  const findings = review(lists);
  const overlap = new Set(lists.flatMap(overlapping).flat());
  const labels = [
    ["duplicate", (row) => /isSemDuplicate|diffRoleSameStory/i.test(row.Unique)],
    ["conflict", (row) => /^(?:conflict|source)$/i.test(row["Conflict-free"].trim())],
  ];
  for (const [category, isMarked] of labels) {
    const pairs = findings.filter((finding) => finding.category === category).flatMap(({ ids }) => pairsOf(ids));
    const ours = new Set(pairs.filter(([a, b]) => backlogOf.get(a) === backlogOf.get(b)).flat());
    report(`${name}, ${category} stories`, ours, overlap, new Set(rows.filter(isMarked).map((row) => row.ID)));
  }
}
