import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { REVIEW_RULES, runReviewRules } from "../../src/checks/review/index.js";
import { bundleOf } from "../../src/reduce/bundle.js";
import { bareWords } from "../../src/reduce/fingerprint.js";
import { settleReview } from "../../src/reduce/settle.js";
import { sourceFile } from "../../src/repo/cite.js";
import { readDocument } from "../../src/spec/read.js";
import { sayIn } from "../../src/text/locale.js";
import { STORIES } from "../support/cli.js";

const say = sayIn("en");

async function fingerprintsOf(drafts, origin = "rule") {
  const findings = drafts.map((draft, i) => ({ ...draft, origin, verified: true, original_id: `X-${i}` }));
  const envelope = { kind: "reviewer", agent_id: "x", status: "ok", blockers: [], facts: [], open_questions: [] };
  const policy = { say, thresholds: { p0: 1, p1: 2 }, modelFindings: "as-given" };
  const review = await settleReview(bundleOf({ ...envelope, findings }), policy);
  return review.findings.map(({ rule, fingerprint }) => `${rule} ${fingerprint}`).sort();
}

async function reviewed(text, rules, locale = "en") {
  const documents = [await readDocument(sourceFile(STORIES, text), say)];
  return fingerprintsOf(runReviewRules(rules, { documents, facts: [], say: sayIn(locale) }));
}

it("no rule's fingerprint changes when lines are inserted, ids are renumbered or the language changes", async () => {
  const bookshop = readFileSync(join(import.meta.dirname, "../../examples/bookshop", STORIES), "utf8");
  const samples = [
    ...REVIEW_RULES.map(({ name, example }) => ({ text: example.bad, rules: [name] })),
    { text: bookshop, rules: REVIEW_RULES.map(({ name }) => name) },
  ];
  const before = await Promise.all(samples.map(({ text, rules }) => reviewed(text, rules)));
  expect(before.flat().length).toBeGreaterThan(REVIEW_RULES.length / 2);
  const edits = fc.tuple(fc.integer({ min: 1, max: 90 }), fc.integer({ min: 1, max: 9 }), fc.constantFrom("en", "ja"));
  const survives = async ([shift, lines, locale]) => {
    for (const [i, { text, rules }] of samples.entries()) {
      const edited = text
        .replace(/\b((?:US|AC|N?FR|SC)-|Story |Requirement )(\d+)/g, (_all, kind, n) => kind + (Number(n) + shift * 10))
        .replace(/^(?=#)/gm, "\n".repeat(lines));
      expect(await reviewed(`<!-- moved -->\n\n${edited}`, rules, locale)).toEqual(before[i]);
    }
  };
  await fc.assert(fc.asyncProperty(edits, survives), { seed: 7, numRuns: 4, endOnFailure: true });
});

it.each([
  ["### US-003: Pay *by* card <!-- animaworks-ignore x: y -->", "pay by card"],
  ["- **ＦＲ－０１２**: Lock after 5 tries", "lock after 5 tries"],
  ["3. WHEN it is > 2.5 s (see Requirement 4.2)", "when it is > 2 5 s see"],
  ["| SHOP-12 | 500 users |", "500 users"],
  ["500 users may sign in", "500 users may sign in"],
  ["要件3：AC-1-2を確認する", "を確認する"],
])("the words of %j are %j", (line, words) => expect(bareWords(line)).toBe(words));

const claim = (category, description, ...cited) => ({
  rule: "model",
  severity: "P2",
  category,
  description,
  subject: description,
  fix: "",
  return_phase: 4,
  evidence: cited.map(([path, line, quote]) => ({ path, line, quote })),
});

it("a model's fingerprint follows what it cites, and two faults on one line keep two", async () => {
  const one = (...args) => fingerprintsOf([claim(...args)], "model");
  const first = await one("missing", "No limit.", ["a.md", 3, "**AC-1-1**: any size"]);
  expect(await one("missing", "How large?", ["a.md", 9, "AC-4-1: Any size"], ["b.md", 1, "x"])).toEqual(first);
  expect(await one("ambiguous", "No limit.", ["a.md", 3, "any size"])).not.toEqual(first);
  const two = ["No upper limit.", "No lower limit."].map((words) => claim("missing", words, ["a.md", 3, "any size"]));
  expect(new Set(await fingerprintsOf(two, "model")).size).toBe(2);
});

it("a cluster keeps its fingerprint when its members swap places, and not when it grows", async () => {
  const [x, y, z] = ["a", "b", "c"].map((name, i) => [`${name}.md`, i + 1, `within ${i} days`]);
  const one = (...cited) => fingerprintsOf([claim("conflict", "They differ.", ...cited)], "model");
  expect(await one(y, x)).toEqual(await one(x, y));
  expect(await one(x, y, z)).not.toEqual(await one(x, y));
});
