import { describe, expect, it } from "vitest";
import { REVIEW_RULES, runReviewRules } from "../../src/checks/review/index.js";
import { sayIn } from "../../src/text/locale.js";
import { criterion, ownDocument, read, story } from "../spec/samples.js";

const asFact = (fact) => ({
  value: "",
  verified: true,
  evidence: [{ path: "app.ts", line: 1, quote: "code" }],
  ...fact,
});

/** Marks a text as a `.txt` file. */
export const plain = (text) => ({ plain: text });
const textOf = (it) => it.plain ?? it;

/** These give their own grades in few formats. The tables hold them to those, and narrowing.test.ts to the rest. */
const AT_OWN_GRADE = REVIEW_RULES.flatMap(({ name, blocksIn }) => (blocksIn ? name : []));

export function review(names, texts, locale = "en", code = [], everywhere = []) {
  const documents = [texts].flat().map((it, i) => read(textOf(it), `doc${i}.${it.plain ? "txt" : "md"}`));
  return runReviewRules(names, { documents, facts: code.map(asFact), say: sayIn(locale) }, everywhere);
}

export const own = (...stories) => ownDocument(stories);
export const scenario = (id, kind, result = "it is listed") =>
  criterion(id, kind, "Given a drill", "When I borrow it", `Then ${result}`);
export const withSteps = (...steps) => own(story(1, { criteria: [criterion("AC-001-1", "normal", ...steps)] }));
export const withResult = (result) => withSteps("Given a drill", "When I borrow it", `Then ${result}`);
export const many = (n) => Array.from({ length: n }, (_, i) => scenario(`AC-001-${i + 1}`, "failure"));
export const FINE = "WHEN I borrow a tool THEN the system SHALL list it";
export const TELLING = "As a member, I want to renew a loan.";
export const bmad = (id, rest = "") =>
  `## Story ${id}: Step ${id}\n${TELLING}\n\n${rest}\n\n**Acceptance Criteria:**\n\nAC1: One\nAC2: Two\n\n`;

/** Each rule has cases of [what, one or more markdown texts, the severities found]. */
export function describeRules(rules, cases) {
  describe.each(rules.map((rule) => rule.name))("%s", (name) => {
    it.each(cases[name])("grades %s", (_, texts, severities) => {
      const findings = review([name], texts, "en", [], AT_OWN_GRADE);
      expect(findings.map((finding) => finding.severity)).toEqual(severities);
      for (const { path, line, quote } of findings.flatMap((finding) => finding.evidence)) {
        expect(quote).not.toBe("");
        expect(textOf([texts].flat()[Number(path[3])]).split("\n")[line - 1]).toContain(quote);
      }
      // Subjects make fingerprints, so they hold in the other locale and after lines have moved.
      const moved = review(
        [name],
        [texts].flat().map((it) => (it.plain ? plain(`\n\n${it.plain}`) : `\n\n${it}`)),
        "ja",
      );
      expect(moved.map((finding) => finding.subject)).toEqual(findings.map((finding) => finding.subject));
      for (const { description, fix } of moved)
        expect([description, fix]).toEqual(Array(2).fill(expect.stringMatching(/[ぁ-ん]/)));
    });
  });
}
