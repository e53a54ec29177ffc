import { describe, expect, it } from "vitest";
import { CHARTS } from "../support/charts.js";
import { call } from "../support/operations.js";
import { project } from "../support/project.js";

const rolesIn = async (animas, files = {}) => {
  const view = await call(project({ "config.json": { animas }, ...files }), "org");
  return { ...Object.fromEntries(view.animas.map(({ name, roles }) => [name, roles])), unplayed: view.unplayed };
};
const promptOf = async (files, name, flags = {}) => (await call(project(files), "prompt", { name }, flags)).prompt;

describe("dealing the roles", () => {
  it("gives swarm roles to generalists without subordinates, in name order, and the others to the highest", async () => {
    expect(await rolesIn(CHARTS.first)).toEqual({
      alice: ["aggregator", "interviewer", "organizer", "planner", "writer"],
      bob: [],
      carol: ["explorer:domain", "explorer:nfr", "explorer:ui", "reviewer:consistency", "reviewer:quality"],
      dave: ["explorer:integration", "explorer:tech", "reviewer:completeness", "reviewer:nfr", "reviewer:testability"],
      unplayed: [],
    });
  });

  it("does not deal a role that somebody names", async () => {
    const roles = await rolesIn({ a: { role: "reviewer:quality" }, b: {} });
    expect(roles.a).toEqual(["reviewer:quality"]);
    expect(roles.b).toHaveLength(14);
    expect(roles.b).not.toContain("reviewer:quality");
  });

  it("with no generalist, leaves unnamed swarm roles unplayed and gives the others to the top", async () => {
    const roles = await rolesIn({
      low: { supervisor: "top", role: "explorer:ui" },
      top: { role: ["reviewer:nfr", "Reviewer:Quality"] },
    });
    expect(roles.top).toEqual([
      "aggregator",
      "interviewer",
      "organizer",
      "planner",
      "reviewer:nfr",
      "reviewer:quality",
      "writer",
    ]);
    expect(roles.unplayed).toHaveLength(7);
  });

  it("deals a project's own role too, under any of its names", async () => {
    const files = { "agents/security.yml": "kind: reviewer\nprompt: Look for missing access checks." };
    expect((await rolesIn({ a: {} }, files)).a).toContain("reviewer:security");
    expect((await rolesIn({ a: { role: "security" } }, files)).a).toContain("reviewer:security");
  });

  it("accepts the roles of a run from a goal", async () => {
    expect((await rolesIn({ a: { role: "writer" }, b: {} })).a).toEqual(["writer"]);
  });

  it.each([
    ["reviewer:qualty", 'Did you mean "reviewer:quality"?'],
    ["testability", 'Did you mean "reviewer:testability"?'],
    ["chef", "Choose from: aggregator"],
  ])("refuses the unknown role %s", async (role, hint) => {
    await expect(rolesIn({ a: { role } })).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining(hint),
    });
  });
});

describe("role files and prompts", () => {
  it("builds a system prompt from the common part, the kind, the role and the position", async () => {
    const prompt = await promptOf({}, "quality");
    const headings = prompt.match(/^#+ .*/gm);
    expect([headings[0], headings[1], headings.at(-1)]).toEqual([
      "# How you work",
      "# Reviewing",
      "## Your Position in the Organization",
    ]);
    expect(prompt).toContain("Supervisor: review-lead (Requirements review)");
  });

  it("has each packaged role's own prompt in both languages", async () => {
    const { animas } = await call(project(), "org");
    for (const locale of ["en", "ja"]) {
      const prompts = await Promise.all(animas.map(({ name }) => promptOf({}, name, { locale })));
      const own = prompts.map(
        (prompt) =>
          prompt
            .split(/^# /m)
            .at(-1)
            .split(/^## (?:Your Position|あなたの組織上)/m)[0],
      );
      expect(new Set(own).size).toBe(15);
      expect(own.every((text) => /\p{Script=Hiragana}/u.test(text) === (locale === "ja"))).toBe(true);
    }
  });

  it("lets a project override one prompt or one role, and keeps the rest", async () => {
    const byPrompt = await promptOf({ "prompts/reviewer-quality.md": "Mind the commas." }, "quality", { locale: "ja" });
    expect(byPrompt).toMatch(/\n\nMind the commas\.\n\n## あなたの組織上の位置/);
    const files = { "agents/reviewer-nfr.yaml": "kind: reviewer\nprompt:\n  en: Only speed.\n  ja: 速度のみ。" };
    expect(await promptOf(files, "nfr")).toContain("\n\nOnly speed.\n\n");
    expect(await promptOf(files, "nfr", { locale: "ja" })).toContain("速度のみ。");
  });

  it("passes over another tool's file in agents/, with a warning", async () => {
    const warnings = [];
    const root = project({
      "agents/bot.yaml": "name: bot\ninstructions: chat",
      "agents/pod.yaml": "apiVersion: v1\nkind: Pod",
    });
    await call(root, "org", {}, { warn: (text) => warnings.push(text) });
    expect(warnings).toEqual([expect.stringContaining("agents/bot.yaml"), expect.stringContaining("agents/pod.yaml")]);
  });

  it.each([
    ["kind: reviewer\nrules: [a\nprompt: x y", /agents\/x\.yaml:3:1: broken YAML/],
    ["kind: reviewer\nkind: explorer", /agents\/x\.yaml:2:1: a key is repeated/],
    ["kind: reviwer", /agents\/x\.yaml: "kind": expected one of/],
    ["knid: reviewer\nprompt: x y", /unknown key "knid". Did you mean "kind"/],
    ["kind: reviewer\npromt: x y", /unknown key "promt". Did you mean "prompt"/],
    ["kind: reviewer\nprompt: nowhere", /there is no prompts\/nowhere\.md/],
    ["kind: reviewer\nprompt: ../../secret.md", /leads outside the project/],
    ["kind: reviewer\nrules: [vague-words]", /Did you mean "vague-word"/],
    ["kind: reviewer\ntools: [shell]", /"shell" is not a tool/],
    ["kind: reviewer\nschema: {properties: {a: {type: 7}}}", /is not valid JSON Schema/],
  ])("refuses the role file %j", async (yaml, message) => {
    const failure = call(project({ "agents/x.yaml": yaml }), "explore");
    await expect(failure).rejects.toMatchObject({ exitCode: 2, message: expect.stringMatching(message) });
  });
});
