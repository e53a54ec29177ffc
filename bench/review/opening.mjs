// Measures conflicts where most requirements share a long opening, beside word overlap. It takes the statements of a
// document that have its commonest opening, counts the pairs flagged as they are, and then seeds conflicts into them.
// Usage: npm run build && node bench/review/opening.mjs FILE [--as "The platform must be able to"] [--wrong]
// --as puts that opening in place of a story's own. --wrong lists the pairs flagged at first, and the misses.
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { importSource } from "../../scripts/import-source.mjs";
import { keyOf, overlapping, pairsOf, score } from "./overlap.mjs";
import { review } from "./review.mjs";
import { seeded } from "./seeded.mjs";

const { sourceFile } = await importSource("src/repo/cite.ts");
const { readDocument } = await importSource("src/spec/read.ts");
const { readText } = await importSource("src/text/file.ts");

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { as: { type: "string" }, wrong: { type: "boolean" } },
});
const [file] = positionals;
if (!file) fail("Name a requirements document: node bench/review/opening.mjs FILE");

function fail(message) {
  console.error(message);
  process.exit(2);
}

const { pick } = seeded(7);
const [WORDS, ROUNDS] = [6, 5];
const openingOf = (text) => text.toLowerCase().match(/\w+/g)?.slice(0, WORDS).join(" ");
const { stories, requirements } = await readDocument(sourceFile(basename(file), readText(file, file)), (en) => en);
const all = [...stories, ...requirements].map(({ text }) => text.replace(/^.{0,120}?(?=\bAs an? )/, ""));
const counts = new Map();
for (const opening of all.map(openingOf)) counts.set(opening, (counts.get(opening) ?? 0) + 1);
const [opening, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
if (count * 2 <= all.length) fail(`Most of ${file} do not share their first ${WORDS} words. Name another document.`);

const recast = (text) =>
  text.replace(/^.*?\bI want to (?:be able to )?/i, `${values.as} `).replace(/,? so (?:that|I) .*/i, ".");
const texts = all.filter((text) => openingOf(text) === opening).map((text) => (values.as ? recast(text) : text));

/** Each change gives the statement as it is to stand, and a copy that conflicts with it. */
const ending = (text, words) => text.replace(/,? so (?:that|I) |\.?$/i, (end) => ` ${words}${end}`);
const between = (ours, theirs) => (text) => [ending(text, ours), ending(text, theirs)];
const denied = (text) =>
  text.replace(/\b(?:shall|must|should)\b|\bI(?= want)/i, (it) => `${it} ${it === "I" ? "do not" : "not"}`);
/** The rules have no word list for the last two. */
const OPPOSITES = [
  ["locally", "remotely"],
  ["before each session", "after each session"],
  ["with a sound", "in silence"],
  ["in full", "in part"],
];
const CHANGES = {
  negation: (text) => [text, denied(text)],
  figure: between("within 5 seconds", "within 2 minutes"),
  qualifier: between("automatically", "manually"),
  opposite: (text) => between(...pick(OPPOSITES))(text),
};
/** Only the first is sure to be known to the rules as leaving the meaning alone. */
const REWORDINGS = [
  (text) =>
    text.replace(/\b(want|able) to (?!be able)/, (_, verb) =>
      verb === "want" ? "want to be able to " : "allowed to ",
    ),
  (text) => text.replace(/\b(?:want|able) to (?!be able)/, "$&directly "),
  (text) => text.replace(/\b((?:want|able) to )(?!be )\w+/, "$1handle"),
];

function flagged(lines) {
  const findings = review([["list.txt", lines.join("\n")]]).filter(({ category }) =>
    /duplicate|conflict/.test(category),
  );
  return {
    rules: findings.flatMap(({ evidence }) => pairsOf(evidence.map(({ line }) => line - 1)).map(keyOf)),
    overlap: overlapping(lines.map((text, id) => ({ id, text }))).map(keyOf),
  };
}

const before = flagged(texts);
console.log(`${count} of ${all.length} statements open with "${opening}".`);
console.log(`Pairs flagged as they are: rules ${before.rules.length}, overlap ${before.overlap.length}`);
if (values.wrong) for (const key of before.rules) console.log(key.replace(/\d+/g, (i) => `  ${texts[i]}`));

const totals = { rules: new Set(), overlap: new Set(), truth: new Set() };
const kinds = new Map();
for (let round = 0; round < ROUNDS; round++) {
  const [lines, free, seeds] = [[...texts], [...texts.keys()], []];
  for (const [name, change] of Object.entries(CHANGES)) {
    for (const isReworded of [false, true]) {
      const [at] = free.splice(free.indexOf(pick(free)), 1);
      if (at === undefined) continue;
      const [kept, copy] = change(lines[at]);
      if (copy === kept) continue;
      lines[at] = kept;
      const added = lines.push(isReworded ? pick(REWORDINGS)(copy) : copy) - 1;
      seeds.push({ kind: lines[added] === copy ? name : `${name}, reworded`, pair: [at, added] });
    }
  }
  const found = flagged(lines);
  for (const side of ["rules", "overlap"]) for (const key of found[side]) totals[side].add(`${round} ${key}`);
  for (const { kind, pair } of seeds) {
    const isFound = found.rules.includes(keyOf(pair));
    totals.truth.add(`${round} ${keyOf(pair)}`);
    kinds.set(kind, [...(kinds.get(kind) ?? []), isFound]);
    if (values.wrong && !isFound) console.log(`Missed:\n${pair.map((i) => `  ${lines[i]}`).join("\n")}`);
  }
}
console.log(`With conflicts seeded, over ${ROUNDS} rounds, and every other pair taken as false:`);
for (const side of ["rules", "overlap"]) console.log(`  ${side.padEnd(8)} ${score(totals[side], totals.truth)}`);
for (const [kind, found] of [...kinds].sort())
  console.log(`  ${kind}: ${found.filter(Boolean).length} of ${found.length}`);
