// Adds what is new in the public surface to its record. It never takes anything out.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { importSource } from "./import-source.mjs";

const { currentSurface } = await importSource("tests/compatibility/surface.ts");
const { RECORD, lacking, merged, parseSurface, removalMessage, textOf } = await importSource(
  "tests/compatibility/record.ts",
);

const file = new URL(`../${RECORD}`, import.meta.url);
const recorded = parseSurface(existsSync(file) ? readFileSync(file, "utf8") : "");
const current = await currentSurface();

const removed = lacking(recorded, current);
if (removed.length > 0) {
  console.error(removalMessage(removed));
  process.exit(1);
}
writeFileSync(file, textOf(merged(recorded, current)));
console.log(`Added ${lacking(current, recorded).length} promises to ${RECORD}.`);
