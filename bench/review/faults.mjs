// Seeds one fault at a time into real documents, and counts how often the built CLI reports it at that place.
// Usage: npm run build && node bench/review/faults.mjs FOLDER [ROUNDS] [FAULT]
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { importSource } from "../../scripts/import-source.mjs";
import { review } from "./review.mjs";
import { seeded } from "./seeded.mjs";

const { sourceFile } = await importSource("src/repo/cite.ts");
const { readDocument } = await importSource("src/spec/read.ts");
const { readText } = await importSource("src/text/file.ts");

const [folder, rounds = "3", only = ""] = process.argv.slice(2);
if (!folder) {
  console.error("Name a folder of requirement documents: node bench/review/faults.mjs FOLDER [ROUNDS] [FAULT]");
  process.exit(2);
}

const VAGUE = ["quickly", "as needed", "periodically", "regularly", "in an appropriate way", "in a user-friendly way"];
const VAGUE_JA = ["適切に", "必要に応じて", "速やかに", "定期的に"];
const RESULT = /\b(?:shall|must|should|then)\b/i;
/** A count or a measure. The digit of a name, as in "3G" or "2FA", is no figure of the requirement. */
const FIGURE = /(?<=\s)\d{1,4}(?= [a-z]{1,20}\b| ?%|(?:ms|s|px|[kmg]b|fps)\b)/i;

const linesOf = ({ file }, { line, endLine }) => file.lines.slice(line - 1, endLine);
/** In a sheet or a table, a criterion has no lines of its own to copy or cut. */
const criteriaOf = ({ stories }) => stories.flatMap((story) => story.criteria.filter(({ line }) => line > story.line));
const statementsOf = (document) => [...criteriaOf(document), ...document.requirements];
const renumbered = (text, id) => (id ? text.replace(id, id.replace(/\d+(?=\D*$)/, "97")) : text);

/** An edit replaces `cut` lines from the index `at`. The fault must be cited between the lines `from` and `to`. */
function copyOf(document, item, change = (text) => text, after = item) {
  const text = linesOf(document, item).join("\n");
  const changed = change(text);
  const gap = document.format === "csv" || /^\s*(?:[-*|]|\d+\.)/.test(text) ? [] : [""];
  const lines = [...gap, ...renumbered(changed ?? "", item.id).split("\n")];
  const at = after.endLine;
  return changed && { at, cut: 0, lines, from: at + 1, to: at + lines.length };
}

/** Changes what a statement requires, and not its condition. */
const inResult = (pattern, to) => (text) => {
  const start = text.search(RESULT);
  const result = text.slice(start);
  return start >= 0 && pattern.test(result) ? text.slice(0, start) + result.replace(pattern, to) : undefined;
};

const FAULTS = {
  "repeated id": [
    ["duplicate"],
    (document) =>
      [document.stories, document.requirements].flatMap((items) =>
        items.slice(1).map(({ id, line }, i) => {
          const text = document.file.lines[line - 1];
          const isSeries = id && id.replace(/\d+/g, "") === items[i].id?.replace(/\d+/g, "") && text.includes(id);
          return isSeries && { at: line - 1, cut: 1, lines: [text.replace(id, items[i].id)], from: line, to: line };
        }),
      ),
  ],
  "copied story": [
    ["duplicate"],
    (document) =>
      document.stories.length > 1
        ? document.stories.map((story) => copyOf(document, story, undefined, document.stories.at(-1)))
        : [],
  ],
  "story copied beside itself": [
    ["duplicate"],
    (document) => (document.stories.length > 1 ? document.stories.map((story) => copyOf(document, story)) : []),
  ],
  "flipped negation": [
    ["conflict"],
    (document) =>
      statementsOf(document).map((item) =>
        copyOf(
          document,
          item,
          inResult(/\b(shall|must|should)( not)? /i, (_, verb, not) => (not ? `${verb} ` : `${verb} not `)),
        ),
      ),
  ],
  "changed number": [
    ["conflict"],
    (document) =>
      statementsOf(document).map((item) =>
        copyOf(
          document,
          item,
          inResult(FIGURE, (figure) => figure * 2 + 1),
        ),
      ),
  ],
  "removed criteria": [
    ["missing"],
    ({ file, stories }) =>
      stories.map(({ line, criteria: [first], criteria }) => {
        if (!(first?.line > line)) return undefined;
        // A scenario's tags go with it.
        const at = first.line - (/^\s*@/.test(file.lines[first.line - 2]) ? 2 : 1);
        return { at, cut: criteria.at(-1).endLine - at, lines: [], from: line, to: line };
      }),
  ],
  "vague word": [
    ["ambiguous"],
    (document, pick) =>
      statementsOf(document).map(({ endLine }) => {
        const text = document.file.lines[endLine - 1];
        const seeded = /[ぁ-ん]/.test(text)
          ? text.replace(/を(?=[^を「」`]*$)/, `を${pick(VAGUE_JA)}`)
          : text.replace(/(?<=[a-z])(?=\.?\s*$)/, ` ${pick(VAGUE)}`);
        return seeded !== text && { at: endLine - 1, cut: 1, lines: [seeded], from: endLine, to: endLine };
      }),
  ],
};

const documents = [];
for (const name of readdirSync(folder).filter((it) => !/^(?:SOURCE\.md|.*\.json)$/.test(it))) {
  documents.push(await readDocument(sourceFile(name, readText(join(folder, name), name)), (en) => en));
}
const before = new Set(review(documents.map(({ path, file }) => [path, file.text])).map((it) => it.fingerprint));

for (const [name, [categories, editsOf]] of Object.entries(FAULTS).filter(([name]) => name.includes(only))) {
  const { pick } = seeded(7);
  const open = documents.map((document) => ({ document, edits: editsOf(document, pick).filter(Boolean) }));
  const missed = [];
  let [total, heavy] = [0, 0];
  for (let round = 0; round < Number(rounds); round++) {
    const cases = open.flatMap(({ document, edits }) =>
      edits.length > 0 ? { ...document, edit: edits.splice(edits.indexOf(pick(edits)), 1)[0] } : [],
    );
    if (cases.length === 0) break;
    const edited = ({ file, edit }) => file.lines.toSpliced(edit.at, edit.cut, ...edit.lines).join("\n");
    const findings = review(cases.map((it) => [it.path, edited(it)])).filter((it) => !before.has(it.fingerprint));
    for (const { path, edit } of cases) {
      const isThere = (place) => place.path === path && place.line >= edit.from && place.line <= edit.to;
      total++;
      const found = findings.filter(
        ({ category, evidence }) => categories.includes(category) && evidence.some(isThere),
      );
      if (found.some(({ severity }) => severity !== "P2")) heavy++;
      if (found.length === 0) missed.push(`  missed ${path}:${edit.from} ${edit.lines.join(" ").slice(0, 200)}`);
    }
  }
  console.log([`${name}: ${total - missed.length} of ${total}, ${heavy} as P0 or P1`, ...missed].join("\n"));
}
