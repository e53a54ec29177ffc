import { describe, expect, it } from "vitest";
import { aggregate } from "../../src/index.js";
import { silence, silencersIn } from "../../src/reduce/silence.js";
import { A, B, bare, doc, gate, story, vague } from "./support.js";

describe("the gate's thresholds", () => {
  it("apply to each feature, while the counts stay totals", async () => {
    const { review, write, read } = gate({ [A]: doc(vague(1, "note")), [B]: doc(vague(2, "list")) });
    expect((await review()).gate_decision).toMatchObject({ result: "pass", p1_count: 2 });
    write({ [B]: doc(vague(2, "list"), vague(3, "photo")) });
    const { gate_decision, features } = await review();
    expect(gate_decision).toMatchObject({ result: "reject", p1_count: 3, veto: false });
    expect(features).toMatchObject([
      { feature: A, result: "pass", p1_count: 1 },
      { feature: B, result: "reject", p1_count: 2 },
    ]);
    expect(read(".work/07_review_unified.md")).toContain(`| \`${B}\` | 0 | 2 | 0 | **REJECT** |`);
  });

  it("take the files of one spec's folder together", async () => {
    const files = { "specs/001/spec.md": doc(vague(1, "note")), "specs/001/more.md": doc(vague(2, "list")) };
    const { features } = await gate(files).review({ files: Object.keys(files) });
    expect(features).toMatchObject([{ feature: "specs/001", result: "reject" }]);
  });

  it("take outside findings together, whatever their files", async () => {
    const p1_issues = ["a.md:1", "b.md:2"].map((location) => ({ description: `Unclear at ${location}`, location }));
    const result = await aggregate({ agent_id: "reviewer:quality", status: "ok", findings: { p1_issues } });
    expect([result.gate_decision.result, result.features]).toEqual(["reject", undefined]);
  });
});

describe("a silencing comment", () => {
  it.each([
    ["a.md", "<!-- animaworks-ignore vague-word: a quote -->\ntext", 2],
    ["a.md", "text <!--ANIMAWORKS-IGNORE Vague-Word：a quote-->\nnext", 1],
    ["a.md", "- <!-- animaworks-ignore vague-word - a quote --> text\nnext", 1],
    ["a.md", "<!--\n  animaworks-ignore vague-word:\n  a quote\n-->\n\n \n<!-- note -->\n### text", 8],
    ["a.feature", "  # animaworks-ignore vague-word: a quote\n  # note\n  @slow\n  Scenario: text", 4],
    ["a.txt", "text # animaworks-ignore vague-word a quote", 1],
    ["a.js", "// animaworks-ignore vague-word: a quote\ntext();", 2],
  ])("in %s is read from %j", (path, text, target) => {
    expect(silencersIn({ path, text })).toMatchObject([{ target, names: ["vague-word"], reason: "a quote" }]);
  });

  it("is not read from a code span, and may be stacked or name several rules", () => {
    const text =
      "Write `<!-- animaworks-ignore a: b -->`.\n<!-- animaworks-ignore a, b -->\n# animaworks-ignore c\ntext";
    expect(silencersIn({ path: "a.md", text })).toMatchObject([
      { target: 4, names: ["a", "b"], reason: "" },
      { target: 4, names: ["c"] },
    ]);
  });

  it("waives its own finding and no other, from any place that the finding cites", async () => {
    const comment = (rule) => `<!-- animaworks-ignore ${rule}: agreed with legal -->\n`;
    const text = doc(
      comment("repeated-id") + story(1, "note"),
      story(1, "list"),
      comment("no-criteria") + bare(2, "map"),
    );
    const { review, read } = gate({ [A]: `${text}\n${vague(3, "pin")}` });
    const { findings, gate_decision, warnings } = await review();
    expect(findings.map(({ rule, suppressed, reason }) => [rule, suppressed, reason])).toEqual([
      ["repeated-id", "waived", "agreed with legal"],
      ["no-criteria", "waived", "agreed with legal"],
      ["vague-word", undefined, undefined],
    ]);
    expect([gate_decision, warnings]).toMatchObject([{ result: "pass", p0_count: 0, p1_count: 1 }, []]);
    expect(read(".work/07_review_unified.md")).toMatch(/## Waived Findings.*agreed with legal/s);
  });

  it("on one line's own fault leaves a fault of many lines that counts it in", () => {
    const at = (...lines) => ({ rule: "r", verified: true, evidence: lines.map((line) => ({ path: A, line })) });
    const { findings } = silence([at(2, 5, 9), at(2)], silencersIn({ path: A, text: "# animaworks-ignore r\ntext" }));
    expect(findings.map(({ suppressed }) => suppressed)).toEqual([undefined, "waived"]);
  });

  it("gets a warning if it silences nothing or names no known rule, but not for a rule that did not run", async () => {
    const names = ["vague-word", "vague-wrod", "", "no-priority", "model"];
    const comments = names.map((name) => `<!-- animaworks-ignore ${name} -->\n`).join("");
    const { warnings } = await gate({ [A]: doc(comments + story(1, "note")) }).review();
    expect(warnings.toSorted()).toEqual([
      expect.stringMatching(/a\.md:5: .*silences nothing.*line 10/),
      expect.stringMatching(/a\.md:6: .*Did you mean "vague-word"/),
      expect.stringMatching(/a\.md:7: .*names no rule/),
    ]);
  });
});
