import { expect, it } from "vitest";
import { bmad, review, TELLING } from "./support.js";

const headed = (...names) => names.map((name) => `### ${name}\n**Acceptance Criteria:**\n- It is listed\n`).join("\n");
const listed = (...numbers) => numbers.map((n, i) => `- FR-${n}: The system shall do job ${i}.`).join("\n");

it.each([
  ["ids with a digit in their prefix", headed("E2E-001: Lend", "E2E-002: Renew"), []],
  ["a repeat of such an id", headed("E2E-001: Lend", "E2E-001: Renew"), ["P0"]],
  ["headings that start with a product's name", headed("S3 upload", "S3 download"), []],
  ["a repeat in a series of short ids", headed("S1 Lend", "S2 Renew", "S2 Return"), ["P0"]],
  ["ratios", `## US-1: Read\n${TELLING}\n### Acceptance Criteria\n- 4.5:1 on white\n- 4.5:1 on black`, []],
  ["an archived version", headed("Story 1.1: Lend", "Story 1.1 (archived): Lend"), []],
  ["notes on how an id was met", "# Log\n- FR9 Compliance: streams\n- FR9 Compliance: parses", []],
  ["ids after a story's record of work", `## QA Results\nFine.\n## Findings\n${listed(1, 1)}`, []],
  ["a list that counts afresh", listed(1, 2, 3, 1, 2, 3), ["P2", "P2", "P2"]],
  ["one slip", listed(1, 2, 2, 4), ["P0"]],
])("repeated-id grades %s", (_, text, severities) => {
  expect(review(["repeated-id"], text).map(({ severity }) => severity)).toEqual(severities);
});

it.each([
  ["a whole epic", "Story 1.x", 0],
  ["a story whose title starts with its epic", "Story 1.3", 0],
  ["a story that is nowhere", "Story 1.4", 1],
])("dangling-reference judges a wait for %s", (_, id, count) => {
  const texts = [bmad("2.1", `Depends on: ${id}`), `# Epic 1: Loans - Story 1.3: Lend\n${TELLING}`];
  expect(review(["dangling-reference"], texts)).toHaveLength(count);
});
