// How the reduce grows from 10,000 findings to 100,000: in the CLI, with its log and report, and in the library.
import { dirname, join } from "node:path";
import { BIN, inTurns, measure, scratch } from "../support/measure.mjs";
import { thousands } from "../support/report.mjs";
import { envelopesOf, PLACES } from "./findings.mjs";

const LIBRARY = join(dirname(BIN), "../lib/index.js");
const SIZES = [10_000, 100_000];
const TARGET = 12;

const DOORS = {
  async CLI(file) {
    const { seconds, mb, stdout } = await measure([BIN, "aggregate", file, "--json"], {
      cwd: scratch(),
      statuses: [1],
    });
    return { seconds, mb, left: JSON.parse(stdout).findings.length };
  },
  async library(file) {
    const { mb, stdout } = await measure([join(import.meta.dirname, "library.mjs"), LIBRARY, file]);
    return { mb, ...JSON.parse(stdout) };
  },
};

export async function benchReduce(report, rounds) {
  const results = [];
  for (const [shape, placeOf] of Object.entries(PLACES)) {
    const files = SIZES.map((size) =>
      join(scratch([["in.json", JSON.stringify(envelopesOf(size, placeOf))]]), "in.json"),
    );
    for (const [door, take] of Object.entries(DOORS)) {
      // One run of the CLI takes as long as three of the library.
      const turns = door === "CLI" ? Math.ceil(rounds / 3) : rounds;
      const { small, large } = await inTurns(turns, { small: () => take(files[0]), large: () => take(files[1]) });
      results.push({ shape, door, small, large, ratio: large.seconds / small.seconds });
    }
  }
  report.table(
    "Reduce. The CLI is timed as a whole process, and the library's `aggregate` alone, after a warm-up.",
    ["Findings", "Through", ...SIZES.map(thousands), "Ratio", "Peak memory", "Left after merging"],
    results.map(({ shape, door, small, large, ratio }) => [
      ...[shape, door],
      ...[small, large].map(({ seconds }) => `${seconds.toFixed(2)} s`),
      ...[ratio.toFixed(1), `${large.mb.toFixed(0)} MB`, thousands(large.left)],
    ]),
    results,
  );
  const worst = Math.max(...results.map(({ ratio }) => ratio));
  report.target(
    "Reduce of 100,000 findings against 10,000",
    `at most ${TARGET} ×`,
    `${worst.toFixed(1)} × at worst`,
    worst <= TARGET,
  );
}
