// tsc declares every module that the library runs. This keeps only those that its public types refer to.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const LIB = join(fileURLToPath(new URL("..", import.meta.url)), "dist/lib");

const kept = new Map();
function keep(path) {
  if (kept.has(path)) return;
  const text = readFileSync(path, "utf8");
  kept.set(path, text);
  for (const [, module] of text.matchAll(/(?:from |import ?\(?)"(\.[^"]*)\.js"/g))
    keep(join(dirname(path), `${module}.d.ts`));
}
keep(join(LIB, "index.d.ts"));
kept.set(join(LIB, "index.js"), readFileSync(join(LIB, "index.js")));

rmSync(LIB, { recursive: true });
for (const [path, text] of kept) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
