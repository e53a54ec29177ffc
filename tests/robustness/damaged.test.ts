import { basename } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Fault } from "../../src/errors.js";
import { damaged } from "./damage.js";
import { READERS, readWith } from "./readers.js";

// To search further: ANIMAWORKS_DAMAGE=2000 npx vitest run tests/robustness --testTimeout 0
const numRuns = Number(process.env.ANIMAWORKS_DAMAGE ?? 4);

async function expectResultOrFault(reader, content) {
  const fault = await readWith(reader, content).then(
    () => undefined,
    (error) => error,
  );
  expect({}.polluted).toBeUndefined();
  if (fault === undefined) return;
  if (!(fault instanceof Fault)) throw fault;
  expect(fault.message).toMatch(reader.named ?? basename(reader.file));
}

it.each(READERS)("a damaged $file gives a result, or an error that names it", (reader) =>
  fc.assert(
    fc.asyncProperty(damaged(reader), (bytes) => expectResultOrFault(reader, bytes)),
    { seed: numRuns, numRuns },
  ),
);

const NO_TEXT = { toString: 1, valueOf: 1 };

it.each([
  ["config.json", { locale: NO_TEXT }],
  [".animaworks/config.json", { credentials: { a: { api_key_env: "constructor" } } }],
  ["agents/privacy.yaml", { kind: "reviewer", files: [""] }],
])("%s does so with %j", (file, data) => {
  const reader = READERS.find((it) => it.file === file);
  return expectResultOrFault(reader, reader.print(data));
});
