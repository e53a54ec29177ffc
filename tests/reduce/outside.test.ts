import { describe, expect, it } from "vitest";
import { aggregate } from "../../src/index.js";
import { claimCount, outsideEnvelopes } from "../../src/reduce/outside/envelopes.js";
import { parseData } from "../../src/text/yaml.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";

const reviewer = (name, issue) => ({ agent_id: `reviewer:${name}`, findings: { p1_issues: [issue] } });
const explorer = (name, findings) => ({ agent_id: `explorer:${name}`, findings });
const count = async (...issues) => (await aggregate(issues.map((it, i) => reviewer(`r${i}`, it)))).findings.length;
const pairs = ({ facts }) => facts.map(({ kind, key, value }) => [kind, key, value]);

describe("outside findings", () => {
  it.each([
    ["US-003 has no failure AC", "US-003 lacks a failure acceptance criterion", 1],
    ["US-003 has no failure AC", "No error scenarios in US-003", 1],
    ["US-003 に失敗系 AC がない", "US-003 に異常系の受け入れ基準がない", 1],
    ['Vague word "quickly" in US-003', 'The word "quickly" is ambiguous', 1],
    ["US-003 has no failure AC", "US-003 has no boundary AC", 2],
    ["US-003「すぐに」が曖昧", "US-003「など」が曖昧", 2],
  ])("counts %j and %j at one place as %i", async (a, b, n) => {
    expect(await count({ description: a, location: "s.md:4" }, { description: b, location: "s.md:4" })).toBe(n);
  });

  it.each([
    ["missing", 'Story "Checkout" has no failure AC', 'Story "Checkout" has no priority'],
    ["missing", '"email" has no length limit', '"email" has no format'],
    ["ambiguous", 'US-003 "Checkout" names no clear actor', 'US-003 "Checkout" uses the vague word "soon"'],
  ])("keeps two %s faults that quote the same name: %j, %j", async (category, a, b) => {
    const at = { category, location: "s.md:4" };
    expect(await count({ ...at, description: a }, { ...at, description: b })).toBe(2);
  });

  const description = "US-003 has no failure AC";
  it.each([
    [{ affected_stories: ["US-003"] }, 1],
    [{}, 1],
    [{ location: "s.md" }, 1],
    [{ location: "s.md:45" }, 1],
    [{ location: "other.md:US-003" }, 2],
    [{ location: "s.md:US-004" }, 2],
  ])("counts one fault at s.md:US-003 and at %j as %i", async (place, n) => {
    expect(await count({ description, location: "s.md:US-003" }, { description, ...place })).toBe(n);
  });

  it("does not join two lines through a finding that names only their story", async () => {
    const at = (location) => ({ description: "US-003 has a typo", location });
    expect(await count(at("s.md:US-003"), at("s.md:45"), at("s.md:50"))).toBe(2);
  });

  it("keeps the details, and the places in them", async () => {
    const details = [{ term: "member", locations: ["s.md:3"] }];
    const { findings } = await aggregate(reviewer("consistency", { description: "Terms vary", details }));
    expect(findings).toMatchObject([{ note: expect.stringContaining("member"), evidence: [{ line: 3 }] }]);
  });

  it.each([
    [{ category: "security", description: "No rate limit" }, 2],
    [{ category: "ambiguous", description: '"Good performance" is vague' }, 4],
    [{ description: "US-005 has 12 ACs" }, 3],
    [{ description: "US-012 ACs are misnumbered" }, 4],
  ])("sends %j back to phase %i", async (issue, phase) => {
    expect((await aggregate(reviewer("quality", issue))).findings[0].return_phase).toBe(phase);
  });

  it("refuses a stated P0 that lists only lighter issues", async () => {
    await expect(aggregate({ ...reviewer("quality", { description }), severity: "P0" })).rejects.toThrow(
      "as heavy as P0",
    );
  });
});

describe("outside facts", () => {
  it("joins what two sections say about one service, with no conflict", async () => {
    const result = await aggregate(
      explorer("integration", {
        external_apis: [{ name: "Stripe", purpose: "payments", retry: 3 }],
        external_dependencies: { critical: [{ service: "Stripe", purpose: "billing", sla: "99.9%" }] },
      }),
    );
    expect(pairs(result)).toEqual([["service", "Stripe", "purpose: payments; retry: 3; sla: 99.9%"]]);
    expect(result).toMatchObject({ conflicts: [], open_questions: [] });
  });

  const user = (name, more) => explorer(name, { entities: [{ name: "User", ...more }] });
  it("finds a conflict in one attribute's type", async () => {
    const typed = (id, age) => ({
      attributes: [
        { name: "id", type: id },
        { name: "age", type: age },
      ],
    });
    const result = await aggregate([user("domain", typed("uuid", "int")), user("tech", typed("int", "uuid"))]);
    expect(result.conflicts).toMatchObject([{ resolution: "attributes.id: uuid; attributes.age: int" }]);
  });

  it("names the two that disagree on a property that the winner does not give", async () => {
    const result = await aggregate([
      user("domain", { owner: "accounts" }),
      user("tech", { table: "users" }),
      user("ui", { table: "people" }),
    ]);
    expect(result.conflicts).toMatchObject([
      { source_a: { agent_id: "explorer:ui" }, source_b: { agent_id: "explorer:tech" } },
    ]);
  });

  it("compares the two explorers' accounts of authentication", async () => {
    const { conflicts } = await aggregate([
      explorer("integration", { authentication: { primary: "JWT" } }),
      explorer("nfr", { security: { authentication: { method: "Session" } } }),
    ]);
    expect(conflicts).toMatchObject([{ subject: "auth authentication.method", resolution: "Session" }]);
  });

  it("says what a listed word or an issue is, and counts no value object as an entity", async () => {
    const result = await aggregate([
      explorer("ui", { responsive: { breakpoints: ["md"] } }),
      explorer("nfr", { security: { issues: [{ severity: "high", description: "No CSRF token" }] } }),
      explorer("domain", { value_objects: [{ name: "Money" }] }),
    ]);
    expect(pairs(result)).toEqual([
      ["security", "No CSRF token", "severity: high"],
      ["ui", "responsive.breakpoints: md", ""],
      ["value_objects", "Money", ""],
    ]);
  });

  it("reads numerals in YAML as they were written", async () => {
    const yaml = "agent_id: explorer:tech\nconfidence: 0.90\nfindings: {dependencies: [{name: zod, version: 3.20}]}";
    expect((await aggregate(parseData(yaml, "a.yaml"))).facts).toMatchObject([{ value: "3.20", confidence: "high" }]);
    expect(parseData("[1.10, 1.1, 007]", "plan.yaml")).toEqual([["1.10", 1.1, "007"]]);
  });
});

describe("the count that a limit is checked by", () => {
  it.each([
    [{ agentId: "reviewer:a", P1Issues: ["x", "y"], findings: { p2_issues: "z", notes: ["no issue"] } }, 3],
    [{ inputs: [reviewer("a", "x"), { agent_id: "b", findings: [{ severity: "P2", description: "y" }] }] }, 2],
    [explorer("tech", { confidence: "high", dependencies: { react: "18", vue: "" }, frameworks: ["Next.js 14"] }), 2],
    [explorer("domain", { entities: [{ name: "Order", attributes: ["id", "total"] }, { value: ["A", "B"] }] }), 3],
  ])("is that of the claims made of %j", (data, n) => {
    const claims = outsideEnvelopes([{ data, shown: "in" }]).flatMap((it) => [...it.facts, ...it.findings]);
    expect([claimCount(data, 10), claims.length]).toEqual([n, n]);
  });

  it("stops once it is past the limit", () => {
    expect(claimCount(explorer("domain", { entities: [..."abcdef"] }), 2)).toBe(3);
  });
});

it("a fact's kind may be the name of an object's method", async () => {
  const facts = ["a", "b"].map((key) => ({ kind: "valueOf", key, value: "1" }));
  const root = project({ "in.json": { agent_id: "explorer:tech", facts } });
  expect((await call(root, "aggregate", { files: ["in.json"] })).facts).toHaveLength(2);
});
