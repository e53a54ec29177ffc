// Imports point down this list, never up, and the pure folders touch no file, process or network.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const LAYERS = [
  ["index", "cli"],
  ["daemon"],
  ["http"],
  ["mcp"],
  ["ops"],
  ["swarm"],
  ["report"],
  ["run", "mail", "backlog"],
  ["model"],
  ["checks", "draft"],
  ["spec", "repo"],
  ["log"],
  ["org", "reduce", "plan"],
  ["config"],
  ["text"],
  ["errors"],
];
const PURE = ["org", "reduce", "plan", "draft", "report"];
const IMPURE = /^node:(fs|child_process|net|https?|os|process|timers)/;

const source = process.argv[2] ?? "src";
const folderOf = (file) =>
  relative(source, file)
    .split(sep)[0]
    .replace(/\.[jt]s$/, "");
const layerOf = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));

const faults = [];
const files = readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".ts"));
for (const file of files.map((name) => join(source, name))) {
  const from = folderOf(file);
  if (layerOf(from) < 0) faults.push(`${file}: ${from}/ has no place in the list of layers`);
  for (const [, target] of readFileSync(file, "utf8").matchAll(/(?:\bfrom |\bimport[ (]\s*)"([^"]+)"/g)) {
    if (PURE.includes(from) && IMPURE.test(target)) faults.push(`${file}: ${from}/ is pure, yet imports ${target}`);
    if (!target.startsWith(".")) continue;
    const to = folderOf(join(dirname(file), target));
    if (layerOf(to) < layerOf(from)) faults.push(`${file}: ${from}/ imports upward from ${to}/`);
  }
}
for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${files.length} files: ${faults.length} faults.`);
process.exitCode = faults.length > 0 ? 1 : 0;
