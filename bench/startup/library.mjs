// usage: node library.mjs LIBRARY FILE. Prints how long the library's `aggregate` alone takes on the file's envelopes.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { timed } from "../support/measure.mjs";

const [library, file] = process.argv.slice(2);
const { aggregate } = await import(pathToFileURL(library));
const envelopes = JSON.parse(readFileSync(file, "utf8"));
// Or compiling the code would be counted against the smaller input, and flatter the ratio.
await aggregate(envelopes.map((envelope) => ({ ...envelope, findings: envelope.findings.slice(0, 1000) })));
let left;
const ms = await timed(async () => {
  left = (await aggregate(envelopes)).findings.length;
});
console.log(JSON.stringify({ seconds: ms / 1000, left }));
