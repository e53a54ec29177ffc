import { expect, it } from "vitest";
import { REVIEW_RULES } from "../../src/checks/review/index.js";
import { criterion, story } from "../spec/samples.js";
import { own, review, withResult } from "./support.js";

const ALL = REVIEW_RULES.map((rule) => rule.name);

it.each(REVIEW_RULES)(
  "$name finds a fault in its bad example, and none in its good one",
  ({ name, example, severity }) => {
    const code = example.code ? [example.code] : [];
    const found = review([name], example.bad, "en", code);
    expect(found.length).toBeGreaterThan(0);
    expect(found.filter((finding) => finding.severity < severity)).toEqual([]);
    expect(review([name], example.good, "en", code)).toEqual([]);
  },
);

it("finds nothing in a clean document", () => {
  const criteria = [
    criterion("AC-002-1", "normal", "Given I hold a saw", "When I return it", "Then my loans no longer list it"),
    criterion("AC-002-2", "failure", "Given the depot is shut", "When I return a saw", 'Then I see "Closed today"'),
  ];
  const fields = "**Priority:** Next\n**Depends On:** US-001";
  expect(review(ALL, own(story(1), story(2, { title: "Return", want: "hand a saw back", fields, criteria })))).toEqual(
    [],
  );
});

it("cites every place of a repeated id in one finding, the first repeat first", () => {
  const [finding, ...others] = review(["repeated-id"], "- FR-1: It lends.\n- FR-1: It mends.\n- FR-1: It sells.");
  expect([finding.category, finding.evidence.map(({ line }) => line), others]).toEqual(["duplicate", [2, 3, 1], []]);
});

it("cites the line of a vague word inside a scenario", () => {
  expect(review(["vague-word"], withResult("it is listed soon"))[0].evidence).toEqual([
    { path: "doc0.md", line: 16, quote: "Then it is listed soon" },
  ]);
});

it("tells two stories with the same title apart", () => {
  const bare = { title: "Borrow", criteria: [] };
  const findings = review(["no-criteria"], own(story(1, bare), story(2, bare), story(3)));
  expect(new Set(findings.map((finding) => finding.subject)).size).toBe(2);
});

it("names the areas that are never mentioned", () => {
  const [finding] = review(["nfr-area-missing"], "- NFR-1: Passwords are hashed.\n- NFR-2: A page loads in 2 seconds.");
  expect(finding).toMatchObject({ subject: "data retention", category: "nfr", return_phase: 2 });
});

it("suggests the nearest name for an unknown rule", () => {
  expect(() => review(["vague-words"], "")).toThrow('Did you mean "vague-word"?');
});
