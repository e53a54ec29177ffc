import { expect, test } from "vitest";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";

const BINS = Array.from({ length: 45 }, (_, i) => `- FR-${i + 10}: Bin b${i} shall hold p${i}.`).join("\n");
const TEXT = `## Requirements\n${BINS}\n- FR-60: Members shall sign in by key.\n- FR-61: Clerks shall log in by card.`;

test.each([
  [{}, "off", 0],
  [{ "term-variant": "P2" }, undefined, 1],
])("with the rules %j, one that is off in long requirements says so or runs", async (rules, whenLong, count) => {
  const cli = commandsIn(project({ "requirements.md": TEXT, "config.json": { rules } }));
  expect((await cli.json("rules", "term-variant")).rules[0].when_long).toBe(whenLong);
  expect((await cli.json("review")).findings.filter(({ rule }) => rule === "term-variant")).toHaveLength(count);
});
