import fc from "fast-check";
import { expect, it } from "vitest";
import { runSwarm } from "../../src/index.js";
import { bundleOf, join } from "../../src/reduce/bundle.js";
import { aggregateOf } from "../../src/reduce/result.js";
import { settleContext, settleReview } from "../../src/reduce/settle.js";
import { sayIn } from "../../src/text/locale.js";
import { CLEAN, STORIES } from "../support/cli.js";
import { project } from "../support/project.js";

// Few places, keys and wordings, so that duplicates, near-duplicates and conflicts are common.
const evidence = fc.array(
  fc.record({ path: fc.constantFrom("a.md", "b.md"), line: fc.constantFrom(1, 2), quote: fc.constantFrom("x", "y") }),
  { maxLength: 2 },
);
const provenance = {
  origin: fc.constantFrom("rule", "model"),
  verified: fc.constantFrom(true, true, true, false),
  evidence,
};
const fact = fc.record({
  kind: fc.constantFrom("framework", "entity"),
  key: fc.constantFrom("react", "React", "Order"),
  value: fc.constantFrom("", "17", "18", "18.2", "^18.3.0"),
  confidence: fc.constantFrom("high", "medium", "low"),
  ...provenance,
});
const finding = fc
  .record({
    rule: fc.constantFrom("vague-word", "model"),
    severity: fc.constantFrom("P0", "P1", "P2"),
    category: fc.constantFrom("missing", "ambiguous"),
    description: fc.constantFrom(
      "No failure case",
      "The failure case is missing",
      "No failure case for payment",
      "No priority",
    ),
    fix: fc.constantFrom("", "Add it", "Write it"),
    return_phase: fc.constantFrom(2, 3, 4),
    ...provenance,
  })
  .map((it) => ({ ...it, subject: it.description }));
const numbered = (claims) => claims.map((claim, i) => ({ ...claim, original_id: `X-${i}` }));
const envelopes = fc
  .array(
    fc.record({
      agent_id: fc.constantFrom("tech", "domain", "quality"),
      status: fc.constantFrom("ok", "ok", "ok", "blocked"),
      facts: fc.array(fact, { maxLength: 4 }).map(numbered),
      findings: fc.array(finding, { maxLength: 4 }).map(numbered),
      open_questions: fc.subarray(["Why?", "why?", "Who?"]),
    }),
    { minLength: 2, maxLength: 8 },
  )
  .map((all) => all.map((it, i) => ({ ...it, kind: "reviewer", anima: `a${i}`, blockers: [] })));

async function settle(bundle) {
  const say = sayIn("en");
  // Depends on the case alone, as a model at its best would.
  const adjudicate = async (cases) =>
    cases.map((it) => ({
      verdict: { same_fault: ["same", "different"], severity: ["lighter", "heavier"], refute: ["upheld", "refuted"] }[
        it.type
      ][JSON.stringify(it).length % 2],
      reason: "because",
    }));
  const review = await settleReview(bundle, { say, adjudicate, modelFindings: "refute", thresholds: { p0: 1, p1: 2 } });
  return aggregateOf(settleContext(bundle, say), review);
}

it("reduces to the same result for any finishing order and any grouping of the merges", async () => {
  await fc.assert(
    fc.asyncProperty(envelopes, fc.infiniteStream(fc.nat()), async (all, dice) => {
      const pending = all.map(bundleOf);
      const draw = () => pending.splice(dice.next().value % pending.length, 1);
      while (pending.length > 1)
        pending.push(join([...draw(), ...draw(), ...(dice.next().value % 2 && pending.length > 0 ? draw() : [])]));
      expect(await settle(pending[0])).toEqual(await settle(join(all.map(bundleOf))));
    }),
    { seed: 2, numRuns: process.env.ANIMAWORKS_LONG ? 300 : 80 },
  );
});

it("loses no claim: each is a source of exactly one finding", async () => {
  await fc.assert(
    fc.asyncProperty(envelopes, async (all) => {
      const { findings } = await settle(join(all.map(bundleOf)));
      const merged = findings.flatMap(({ sources }) => sources.map((it) => `${it.anima} ${it.original_id}`));
      expect(merged.sort()).toEqual(
        all.flatMap((it) => it.findings.map((claim) => `${it.anima} ${claim.original_id}`)).sort(),
      );
      expect(new Set(findings.map((it) => it.fingerprint)).size).toBe(findings.length);
    }),
    { seed: 3, numRuns: process.env.ANIMAWORKS_LONG ? 200 : 60 },
  );
});

it("gives a whole run the same result for any shape of chart and any order of replies", async () => {
  const roles = ["completeness", "consistency", "quality", "testability", "nfr"];
  const review = async (supervisorOf, order) => {
    const animas = Object.fromEntries(
      roles.map((role, i) => [role, { role: `reviewer:${role}`, speciality: role, supervisor: supervisorOf(i) }]),
    );
    const waiting = new Map();
    const call = async ({ messages }) => {
      const who = /^Your specialty: (.*)$/m.exec(messages[0].content)[1];
      await new Promise((resolve) => {
        if (waiting.set(who, resolve).size < roles.length) return;
        for (const [i, role] of order.entries()) setTimeout(waiting.get(role), i * 4);
      });
      const cite = (line) => [{ path: STORIES, line, quote: "As a writer" }];
      const findings = [
        {
          severity: "P2",
          category: "missing",
          description: "No length limit",
          fix: `Ask ${who}`,
          evidence: cite(7),
          return_phase: 4,
        },
        {
          severity: "P2",
          category: "other",
          description: `Only ${who} sees this`,
          fix: "",
          evidence: cite(16),
          return_phase: 4,
        },
      ];
      return { text: JSON.stringify({ findings, open_questions: [`A question from ${who}`] }) };
    };
    const root = project({ [STORIES]: CLEAN.replace("stays short", "loads quickly") });
    // The aggregator gives no ruling: this is about what code settles.
    const model = {
      name: "scripted",
      call: (request) => (request.schema.name === "reviewer_reply" ? call(request) : Promise.reject(new Error("no"))),
    };
    const { findings, gate_decision, summary, conflicts, open_questions } = await runSwarm({
      root,
      command: "review",
      config: { animas },
      model,
    });
    return { findings, gate_decision, summary, conflicts, open_questions };
  };
  const flat = await review(() => null, roles);
  expect(flat.summary.duplicates_removed).toBe(4);
  const permutation = fc.shuffledSubarray(roles, { minLength: roles.length });
  await fc.assert(
    fc.asyncProperty(
      permutation,
      fc.array(fc.nat(), { minLength: 5, maxLength: 5 }),
      permutation,
      async (ranks, picks, order) => {
        const supervisorOf = (i) =>
          ranks.slice(0, ranks.indexOf(roles[i]))[picks[i] % (ranks.indexOf(roles[i]) + 1)] ?? null;
        expect(await review(supervisorOf, order)).toEqual(flat);
      },
    ),
    { seed: 4, numRuns: process.env.ANIMAWORKS_LONG ? 12 : 5 },
  );
});
