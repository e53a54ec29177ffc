import { expect, test } from "vitest";
import { headline } from "../../src/report/findings.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { commandsIn } from "../support/operations.js";
import { project } from "../support/project.js";

test.each([
  [["role", "add", "privacy"], "See `animaworks role add --help`."],
  [["review", "--nonsense"], "See `animaworks review --help`."],
  [["nonsense"], "See `animaworks --help`."],
])("a mistake in %j points to that command's help", async (words, advice) => {
  const { code, stderr } = await commandsIn(project())(...words);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(advice) });
});

test("a starter document says that it needs a story, and a review with nothing to count shows no counts", async () => {
  const cli = commandsIn(project());
  expect((await cli("init", "--requirements")).stdout).toContain(`Write a first story in ${STORIES}`);
  await cli("review");
  expect((await cli("review")).stdout).not.toContain("0 new");
  cli.write({ [STORIES]: `${CLEAN}\n### US-099: Print a note\n\nAs a member, I want to print a note\n` });
  await cli("review");
  cli.write({ [STORIES]: CLEAN });
  expect((await cli("review")).stdout).toMatch(/0 new, [1-9] fixed/);
});

test.each([
  [
    'Requirement 2 "As a clerk, I want to see every loan that is overdue by a we…" uses the vague word "appropriately".',
    'Requirement 2 "…see every loan that is overdue by a we…" uses the vague word "appropriately"',
  ],
  [
    'Criterion 6 of Requirement 1 "As a clerk, I want to renew a loan" expects "cope with lost connections well", which no test can see.',
    'Criterion 6 of Requirement 1 expects "cope with lost connections well", which no test can see',
  ],
])("a story's title gives way before the words at fault: %s", (description, line) => {
  expect(headline({ description }, 100)).toBe(line);
});
