// Imports point down this list, never up, and the pure folders touch no file, process or network.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const LAYERS = [
  ["index", "cli", "web"],
  ["daemon", "worker"],
  ["http"],
  ["mcp"],
  ["ops"],
  ["swarm"],
  ["report"],
  ["run", "mail", "backlog"],
  ["queue"],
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

/** The dashboard talks to the HTTP API. Of the rest it may take types, and the helpers for wording and patches. */
function strayImports(file, text) {
  return [...text.matchAll(/^(?:import|export) (?!type )(?:[^";]*from )?"([^"]+)"/gm)].flatMap(([, target]) => {
    const isOutside = target.startsWith(".") && folderOf(join(dirname(file), target)) !== "web";
    const isStray = target.startsWith("node:") || (isOutside && !/\/text\/(?:locale|patch)\.js$/.test(target));
    return isStray ? `${file}: web/ may import only types from ${target}` : [];
  });
}

const faults = [];
const files = readdirSync(source, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
for (const file of files.map((name) => join(source, name))) {
  const from = folderOf(file);
  if (layerOf(from) < 0) faults.push(`${file}: ${from}/ has no place in the list of layers`);
  const text = readFileSync(file, "utf8");
  if (from === "web") faults.push(...strayImports(file, text));
  for (const [, target] of text.matchAll(/(?:\bfrom |\bimport[ (]\s*)"([^"]+)"/g)) {
    if (PURE.includes(from) && IMPURE.test(target)) faults.push(`${file}: ${from}/ is pure, yet imports ${target}`);
    if (!target.startsWith(".")) continue;
    const to = folderOf(join(dirname(file), target));
    if (to === "web" && from !== "web") faults.push(`${file}: only a browser runs web/`);
    if (layerOf(to) < layerOf(from)) faults.push(`${file}: ${from}/ imports upward from ${to}/`);
  }
}
for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${files.length} files: ${faults.length} faults.`);
process.exitCode = faults.length > 0 ? 1 : 0;
