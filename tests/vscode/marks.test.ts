import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { marksOf, REPORT } from "../../vscode/src/client/marks.js";
import { inert, isDirect } from "../../vscode/src/client/text.js";
import { project } from "../support/project.js";

const TEXT = "# 要件\n\n  😀 It must be fast, password: hunter22\nIt must be slow.\n";
const at = (line, quote, path = "a.md") => ({ path, line, quote });
const finding = (evidence, more = {}) => ({ severity: "P0", verified: true, evidence, ...more });
const markOf = async (content, ...evidence) => (await marksOf(project({ "a.md": content }), [finding(evidence)]))[0];

describe("a finding's mark", () => {
  it.each([
    ["plain", TEXT],
    ["with a BOM and CRLF", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
    ["as UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ])("covers the quote and names the other places, in a file saved %s", async (_, content) => {
    expect(await markOf(content, at(3, "fast"), at(1, "要件"), at(4, "slow"))).toMatchObject({
      at: { path: "a.md", line: 2, from: 16, to: 20 },
      others: [
        { line: 0, from: 2, to: 4 },
        { line: 3, from: 11, to: 15 },
      ],
    });
  });

  it("covers a cut quote as far as it goes, and the whole line if the quote is gone", async () => {
    expect((await markOf(TEXT, at(3, "fast, password: …"))).at).toMatchObject({ from: 16, to: 32 });
    expect((await markOf(TEXT, at(3, "quick"))).at).toMatchObject({ line: 2, from: 2, to: 40 });
  });

  it("goes on the report if it cites no line of the project", async () => {
    const outer = project({ "secret.md": TEXT, "app/a.md": TEXT, "app/docs/b.md": "" });
    const places = [[], [at(99, "x")], [at(0, "x")], [at(1, "x", "gone.md")], [at(1, "x", "docs")]];
    places.push([at(1, "要件", "../secret.md")], [at(1, "要件", join(outer, "secret.md"))]);
    const findings = places.map((evidence) => finding(evidence));
    expect((await marksOf(join(outer, "app"), findings)).map(({ at }) => at.path)).toEqual(places.map(() => REPORT));
  });

  it("is as heavy as its severity, and only a hint if the gate does not count it", async () => {
    const counted = [{}, { severity: "P1" }, { severity: "P2" }];
    const others = [{ verified: false }, { suppressed: "waived" }, { stale: true }, { advisory: true }];
    const findings = [...counted, ...others].map((more) => finding([], more));
    const levels = (await marksOf(project(), findings)).map(({ level }) => level);
    expect(levels).toEqual(["Error", "Warning", "Information", "Hint", "Hint", "Hint", "Hint"]);
  });
});

describe("what the editor is handed", () => {
  it("holds no link or icon from others' text", () => {
    expect(inert("[a](command:b) $(bug)\n[c]](https://d)")).toBe("[a] (command:b) $ (bug) [c]] (https://d)");
  });

  it.each([
    ["http://127.0.0.1:18500/", true],
    ["http://localhost:18500", true],
    ["http://localhost:18501/", false],
    ["http://127.0.0.1:18500/proxy/18500/", false],
    ["https://editor.example/proxy/18500/", false],
  ])("opens the dashboard at %s: %s", (external, expected) => {
    expect(isDirect(external, 18500)).toBe(expected);
  });
});
