import { describe, expect, it } from "vitest";
import { Repo } from "../../src/repo/repo.js";
import { loadRequirements } from "../../src/swarm/requirements.js";
import { sayIn } from "../../src/text/locale.js";
import { project } from "../support/project.js";

const TELLING = "As a member, I want to renew a loan, so that I keep the tool.";
const PROSE = "# Goals\nLending is good for the town.";

async function load(files, named = []) {
  const root = project(files);
  const warnings = [];
  const scene = { root, repo: new Repo(root), settings: {}, say: sayIn("en"), warn: (text) => warnings.push(text) };
  const { documents, gaps } = await loadRequirements(scene, named);
  return { paths: documents.map(({ path }) => path), gaps, warnings };
}

describe("text that was not understood", () => {
  it.each([
    [
      "a scenario outside any story",
      "a.md",
      `## Flows\nGiven a, when b, then c\n## US-1: Renew`,
      2,
      "like a criterion",
    ],
    ["criteria outside any story", "a.md", `Acceptance criteria:\n- One\n## US-1: Renew`, 1, "like a criterion"],
    [
      "a second story under one heading",
      "a.md",
      `## US-1: Renew\n${TELLING}\n\nAs a clerk, I want a list.`,
      4,
      "like a story",
    ],
    ["a statement beside stories", "a.md", `## Rules\nThe desk shall log.\n## US-1: Renew`, 2, "like a requirement"],
    ["a fence left open", "a.md", `## US-1: Renew\n\`\`\`\nx\n## US-2: Return`, 2, "never closed"],
    ["a comment left open", "a.md", `## US-1: Renew\n<!-- x\n## US-2: Return`, 2, "never closed"],
    ["a misspelt scenario", "a.feature", "Feature: Loans\nScenaro: One\nGiven a\nThen b", 3, "like a criterion"],
  ])("is warned of with its line: %s", async (_, path, text, line, cause) => {
    const { warnings, gaps } = await load({ [path]: text }, [path]);
    expect([warnings, gaps]).toEqual([[expect.stringMatching(new RegExp(`^${path}:${line}: .*${cause}`))], []]);
  });

  it("is warned of three times in a file, and then counted", async () => {
    const { warnings } = await load({ "requirements.md": `${"Given a, then b\n\n".repeat(9)}## US-1: Renew` });
    expect(warnings).toHaveLength(4);
    expect(warnings[3]).toMatch(/^requirements.md:7: .*\(6 in all\)/);
  });

  it("does not include a closed fence or an assumption", async () => {
    const text = `## US-1: Renew\n\`\`\`\n## US-9: An example\n\`\`\`\n## Assumptions\nThe town shall pay.`;
    expect((await load({ "requirements.md": text })).warnings).toEqual([]);
  });
});

describe("a file with nothing to read", () => {
  it("is only named when it is a chapter beside requirements", async () => {
    const { gaps, warnings } = await load({ "docs/prd/epic-1.md": TELLING, "docs/prd/aims.md": PROSE });
    expect([gaps, warnings]).toEqual([[], [expect.stringContaining("docs/prd/aims.md")]]);
  });

  it.each([
    ["an empty chapter", "docs/prd/aims.md", ""],
    ["prose under the name of a spec", "specs/loans/spec.md", PROSE],
    ["prose under the name of a story", "docs/stories/1.2.story.md", PROSE],
    ["a side file with a fence left open", "docs/requirements/qna.md", "# Questions\n```\n## US-1: Renew"],
    ["a Word file", "docs/requirements/loans.docx", Buffer.from([80, 75, 3, 4, 0, 0, 0])],
  ])("is a gap when it is %s, and hides no other", async (_, path, content) => {
    const { paths, gaps } = await load({ "docs/prd/epic-1.md": TELLING, [path]: content });
    expect([paths, gaps]).toEqual([["docs/prd/epic-1.md"], [expect.stringContaining(path)]]);
  });

  it("is a gap when it is the only chapter, or the user named it", async () => {
    const files = { "docs/prd/aims.md": PROSE, "a.md": TELLING };
    expect((await load(files)).gaps).toHaveLength(1);
    expect((await load(files, Object.keys(files))).gaps).toHaveLength(1);
  });
});

describe("what stands beside the stories", () => {
  const STORY = { "docs/stories/1.1.story.md": `# Story 1.1: Renew\n${TELLING}` };

  it.each([
    ["docs/stories/1.1-notes.md", "# Story 1.1 Completion Steps\n- Merge it"],
    ["docs/stories/1.1-DONE.md", "# All finished\nIt went well."],
    ["docs/stories/1.1-qa-review.md", `# Story 1.1 QA Review\n${TELLING}\n## Acceptance Criteria\n- Met`],
    ["docs/stories/epic-1-summary.md", "# Loans\n## Story 1.1: Renew\nShipped."],
    ["docs/prd/epic-2-fees.md", "# Epic 2\nAcceptance criteria:\n- Fees are taken"],
    ["docs/requirements/qna.md", PROSE],
    ["docs/requirements/loans-plan.md", "# Plan\nGiven a budget, when it is May, then we ship"],
    ["openspec/specs/PROJECT.md", PROSE],
    ["openspec/specs/rfc/0001-queue/spec.md", PROSE],
  ])("names %s in a warning, and neither reviews it nor blocks", async (path, text) => {
    const { paths, gaps, warnings } = await load({ ...STORY, [path]: text });
    expect(gaps).toEqual([]);
    expect(warnings.join()).toContain(path);
    expect(paths).toEqual(Object.keys(STORY));
  });

  it("reviews a story about a report, and a report that is named", async () => {
    const files = {
      "docs/stories/1.2.validation-report.md": `# Story 1.2: Validation Report\n${TELLING}`,
      "docs/stories/1.3-qa-notes.md": "# Story 1.3 QA Notes",
    };
    expect((await load(files)).paths).toEqual(Object.keys(files).slice(0, 1));
    expect((await load(files, Object.keys(files))).paths).toEqual(Object.keys(files));
  });
});

it.each([
  ".specify/specs/a/spec.md",
  ".tool/specs/a/requirements.md",
  "apps/web/openspec/specs/a/spec.md",
  "userstories.txt",
  "docs/product-requirements.md",
  "functional-requirements.md",
  "docs/prd.md",
])("finds %s", async (path) => {
  expect((await load({ [path]: TELLING })).paths).toEqual([path]);
});

it("reads a document that an editor saved inside a fence", async () => {
  const text = `\`\`\`\`mdc\n# Story 1.1: Renew\n${TELLING}\n\`\`\`\`\n`;
  expect(await load({ "docs/stories/1.1.story.md": text })).toMatchObject({ gaps: [], warnings: [] });
});

it("says when .gitignore hides a usual place", async () => {
  const files = { ".gitignore": ".kiro/\nbuild/", ".kiro/specs/a/requirements.md": TELLING, "build/a.md": "" };
  expect((await load(files)).gaps).toEqual([expect.stringContaining(".gitignore lists it: .kiro. ")]);
});

it("refuses a file of more lines and table cells than the limit", async () => {
  await expect(load({ "requirements.md": "|".repeat(1_000_000) })).rejects.toMatchObject({ code: "too_large" });
});
