import { expect, it } from "vitest";
import { Repo } from "../../src/repo/repo.js";
import { findRequirements, ignoredPlaces } from "../../src/spec/find.js";
import { ENDINGS } from "../../src/spec/read.js";
import { project } from "../support/project.js";

const repoOf = (paths) => new Repo(project(Object.fromEntries(paths.map((path) => [path, "text"]))));

it("finds documents in the usual places, and leaves what stands beside them", () => {
  const wanted = [
    ".kiro/specs/loans/requirements.md",
    "REQUIREMENTS.md",
    "_bmad-output/implementation-artifacts/1-2-review-a-loan.md",
    "_bmad-output/planning-artifacts/epics.md",
    "docs/prd/pricing-plans.md",
    "docs/stories/1.2.create-task.md",
    "docs/user-stories.txt",
    "features/loans.feature",
    "openspec/specs/tasks/spec.md",
    "specs/001-loans/spec.md",
  ];
  const others = [
    ".kiro/specs/loans/tasks.md",
    "_bmad-output/implementation-artifacts/epic-1-retro.md",
    "_bmad-output/planning-artifacts/architecture.md",
    "docs/requirements/README.md",
    "docs/requirements/archive/old.md",
    "docs/stories/story-template.md",
    "features/steps/loans.rb",
    "requirements.txt",
    "specs/001-loans/checklists/requirements.md",
    "specs/001-loans/plan.md",
    "src/user-stories.ts",
  ];
  const found = findRequirements(repoOf([...wanted, ...others]));
  expect(found.paths).toEqual(wanted);
  expect(found.lookedIn).toContain("specs/*/spec.md");
});

it.each([
  [["./.plan/*.md"], [".plan/README.md", ".plan/a.md"]],
  [[".plan/"], [".plan/a.md", ".plan/old/b.md"]],
  [[".plan", "!.plan/old"], [".plan/a.md"]],
  [["./.plan/README.md"], [".plan/README.md"]],
  [["nowhere"], []],
])("looks only where %j says", (globs, paths) => {
  const repo = repoOf([".plan/README.md", ".plan/a.md", ".plan/logo.png", ".plan/old/b.md", "requirements.md"]);
  expect(findRequirements(repo, globs)).toEqual({ paths, lookedIn: globs });
});

it("keeps the usual places when the setting only excludes", () => {
  const repo = repoOf(["docs/stories/a.md", "docs/stories/old.md"]);
  expect(findRequirements(repo, ["!docs/stories/old.md"]).paths).toEqual(["docs/stories/a.md"]);
});

it("looks further only when the usual places hold nothing", () => {
  const further = [
    "docs/PRD.md",
    "docs/要件定義.md",
    "e2e/a.feature",
    "jira.csv",
    "openspec/changes/a/specs/b/spec.md",
  ];
  const others = ["docs/guide.md", "openspec/changes/archive/a/specs/b/spec.md"];
  expect(findRequirements(repoOf([...further, ...others])).paths).toEqual(further);
  expect(findRequirements(repoOf([...further, "requirements.md"])).paths).toEqual(["requirements.md"]);
});

it("takes a PDF beside the markdown of its name for a print of it", () => {
  const repo = repoOf(["docs/requirements/a.md", "docs/requirements/a.pdf", "docs/requirements/b.pdf"]);
  expect(findRequirements(repo).paths).toEqual(["docs/requirements/a.md", "docs/requirements/b.pdf"]);
});

it.each(ENDINGS)("finds a %s file in any letter case, or else says that .gitignore hides it", (ending) => {
  const paths = [`docs/requirements/loans${ending.toUpperCase()}`, `user-stories${ending}`];
  expect(findRequirements(repoOf([...paths, `docs/requirements/README${ending}`])).paths).toEqual(paths);
  const hiding = new Repo(project({ ".gitignore": "user-stories.*", [paths[1]]: "text" }));
  expect(ignoredPlaces(hiding)).toEqual([paths[1]]);
});
