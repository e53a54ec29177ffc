import PQueue from "p-queue";
import { expect, test } from "vitest";
import { bookshop, cliIn } from "../support/cli.js";
import { modelServer } from "../support/server.js";
import { chaotic, diligent, FAULTS } from "./chaos.js";
import { byModel, reviewers, swarm, verdictOf } from "./support.js";

const RUNS = process.env.ANIMAWORKS_LONG ? 50 : 12;

/** Makes a clean run and some with faults, and checks each against the clean one. */
async function weather(run, runs, concurrency) {
  const clean = await run(diligent);
  expect([verdictOf(clean), clean.blockers]).toEqual(["reject", []]);
  expect(byModel(clean.findings)).toMatchObject([{ severity: "P0", verified: true }]);

  const faults = [];
  const seeded = (_, seed) => () => run(chaotic(seed, diligent, (name) => faults.push(name)));
  const results = await new PQueue({ concurrency }).addAll(Array.from({ length: runs }, seeded));

  const whole = results.filter((result) => result.blockers.length === 0);
  for (const result of whole)
    expect([result.gate_decision, result.findings]).toEqual([clean.gate_decision, clean.findings]);
  // With a reviewer missing, the rest may still reject, and say that it is not the whole of it.
  for (const result of results) expect(verdictOf(result)).not.toBe("pass");
  // A few runs may miss a kind of fault. bad-days.test.ts tries each.
  expect(new Set(faults).size).toBeGreaterThanOrEqual(runs < 50 ? 3 : Object.keys(FAULTS).length);
  expect(whole.length).toBeGreaterThan(runs / 2);
  const others = results.filter((result) => result.blockers.length > 0).map((it) => [verdictOf(it), ...it.blockers]);
  return `${faults.length} faults; ${whole.length} of ${runs} as the clean run; the others: ${JSON.stringify(others)}`;
}

test(`with 30% of calls failing, each of ${RUNS} seeded reviews has the clean run's findings or names a blocker`, async ({
  annotate,
}) => {
  const settings = { animas: reviewers(3), calls: { timeout_seconds: 1.5 } };
  await annotate(await weather(async (script) => (await swarm(script, settings)).perform("review"), RUNS, RUNS));
});

test.runIf(process.env.CHAOS_CLI)(
  "so has each of 50 whole runs of the built CLI on the example",
  { timeout: 900_000 },
  async ({ annotate }) => {
    const run = async (script) => {
      const { env } = await modelServer(script);
      const cli = cliIn(bookshop({ "slow.json": { calls: { timeout_seconds: 3 } } }), env);
      return cli.json("run", "--model", "scripted", "--config", "slow.json");
    };
    await annotate(await weather(run, 50, 10));
  },
);
