// Reads a folder of requirement documents in place, and compares the counts with its expected.json if it has one.
// Usage: node scripts/score-documents.mjs FOLDER [--findings]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const [folder, flag] = process.argv.slice(2);
if (!folder || !existsSync(folder)) {
  console.error("Name a folder of documents: node scripts/score-documents.mjs FOLDER [--findings]");
  process.exit(2);
}

const root = fileURLToPath(new URL("..", import.meta.url));
const outfile = join(root, "node_modules/.cache/score-documents.mjs");
const modules = ["spec/read", "checks/review/index", "repo/cite", "text/file", "text/locale"];
const contents = modules.map((name) => `export * from "./src/${name}.ts";`).join("\n");
await build({ stdin: { contents, resolveDir: root }, bundle: true, format: "esm", packages: "external", outfile });
const { readDocument, readText, REVIEW_RULES, runReviewRules, sayIn, sourceFile } = await import(
  pathToFileURL(outfile)
);

const listing = join(folder, "expected.json");
const entries = existsSync(listing)
  ? JSON.parse(readFileSync(listing, "utf8"))
  : readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [{ file: entry.name }] : []));
const rules = REVIEW_RULES.map((rule) => rule.name);
const summary = ({ format, stories, criteria }) => `${format}, ${stories} stories, ${criteria} criteria`;

const read = async (name) => readDocument(sourceFile(name, readText(join(folder, name), name)), sayIn("en"));

let wrong = 0;
for (const entry of entries) {
  const document = await read(entry.file).catch((error) => console.log(error.message));
  if (!document) {
    wrong++;
    continue;
  }
  const { format, stories, requirements } = document;
  const counts = summary({ format, stories: stories.length, criteria: stories.flatMap((s) => s.criteria).length });
  const differs = entry.format !== undefined && counts !== summary(entry);
  if (differs) wrong++;
  console.log(
    `${entry.file}: ${counts}, ${requirements.length} requirements${differs ? ` (expected ${summary(entry)})` : ""}`,
  );
  if (flag !== "--findings") continue;
  for (const { severity, rule, description, evidence } of runReviewRules(rules, {
    documents: [document],
    facts: [],
    say: sayIn("en"),
  })) {
    console.log(`  ${severity} ${rule} ${entry.file}:${evidence[0].line} ${description} | ${evidence[0].quote}`);
  }
}
if (existsSync(listing)) console.log(`Documents that differ from expected.json: ${wrong}.`);
process.exitCode = wrong > 0 ? 1 : 0;
