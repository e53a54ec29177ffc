import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { project } from "../support/project.js";
import { A, bare, commit, doc, gate, git, places, story, vague, withModel } from "./support.js";

const B = "docs/requirements/要件 b.md";
const OLD = {
  [A]: doc(story(1, "note", { more: "\nDepends on: US-004\n" }), bare(2, "list"), vague(3, "tag")),
  [B]: doc(story(4, "map"), story(5, "pin")).replaceAll("\n", "\r\n"),
};

/** A project with old faults, in a subfolder of its repository, on a branch made from `main`. */
function branched(files = OLD, config = {}) {
  const top = project();
  const made = gate(files, { ...config, root: join(top, "apps/shop") });
  git(top, "init", "-qb", "main");
  commit(top);
  git(top, "checkout", "-qb", "topic");
  return { ...made, top, since: (flags) => made.review({ since: "main" }, flags) };
}

describe("review --since", () => {
  it("passes when no requirement changed on the branch, whatever has happened on the other since", async () => {
    const { top, since, write, read } = branched({ ...OLD, "docs/requirements/empty.md": Buffer.from([0, 1, 2]) });
    git(top, "checkout", "-q", "main");
    write({ [A]: doc(bare(1, "note")) });
    commit(top);
    git(top, "checkout", "-q", "topic");
    write({ "README.md": "Hello" });
    const result = await since();
    expect(result).toMatchObject({ findings: [], since: { changed: [] }, gate_decision: { result: "pass" } });
    expect(result.warnings.join()).toContain("empty.md");
    expect(read(".work/07_review_unified.md")).toContain("No requirement changed since main");
    write({ [B]: "" });
    expect((await since()).blockers.join()).toContain(B);
  });

  it("shows the faults of what was added or reworded, committed or not, and no others", async () => {
    const { top, since, review, write } = branched();
    await review();
    write({ [A]: OLD[A].replace("### US-001", `${story(6, "photo")}\n### US-001`).replaceAll("-002", "-007") });
    commit(top);
    expect(await since()).toMatchObject({ findings: [], since: { changed: [A], left_out: 2 }, changes: { fixed: 0 } });
    write({
      [A]: OLD[A].replace("keep a tag,", "keep any tag,"),
      "docs/requirements/new.md": doc(story(8, "a"), bare(9, "b")),
    });
    expect(places(await since())).toEqual(["no-criteria docs/requirements/new.md", `vague-word ${A}`]);
  });

  it("checks a new story against the untouched ones", async () => {
    const { since, write } = branched();
    write({ [B]: doc(story(4, "map"), story(5, "pin"), story(4, "photo")) });
    expect(places(await since())).toEqual([`repeated-id ${B}`]);
  });

  it("finds what a deletion leaves behind, and nothing in a renamed file", async () => {
    const { root, since, write } = branched();
    const moved = "docs/requirements/moved.md";
    renameSync(join(root, A), join(root, moved));
    expect(await since()).toMatchObject({ findings: [], since: { changed: [A, moved] } });
    write({ [B]: doc(story(4, "map"), bare(5, "pin")) });
    expect(places(await since())).toEqual([`no-criteria ${B}`]);
    rmSync(join(root, B));
    expect(places(await since())).toEqual([`dangling-reference ${moved}`]);
  });

  it("finds what is left dangling when a chapter loses its last story", async () => {
    const { since, write } = branched({ [A]: OLD[A], "docs/prd/maps.md": OLD[B] });
    write({ "docs/prd/maps.md": "# Maps\n\nPut off until next year.\n" });
    expect(places(await since())).toEqual([`dangling-reference ${A}`]);
  });

  it("does not blame a branch for the part of a cluster that it left", async () => {
    const { since, write } = branched({ [A]: doc(story(1, "note"), story(1, "list"), story(1, "tag")) });
    write({ [A]: doc(story(1, "note"), story(1, "list"), story(2, "tag")) });
    expect(await since()).toMatchObject({ findings: [], since: { left_out: 1 } });
  });

  it("pays a model for the changed documents only, and keeps what it finds in the changed stories", async () => {
    const findings = ["keep a map", "keep a photo"].map((quote) => ({
      severity: "P2",
      description: `Why ${quote}?`,
      evidence: [{ path: B, line: 1, quote }],
    }));
    const { flags, calls } = await withModel(() => ({ findings }));
    const { since, write } = branched();
    await since(flags);
    expect(calls).toEqual([]);
    write({ [B]: doc(story(4, "map"), story(5, "pin"), story(6, "photo")) });
    expect((await since(flags)).findings).toMatchObject([{ description: "Why keep a photo?" }]);
    const whole = calls.filter(({ text }) => !text.includes("Pair 1:"));
    expect(whole.filter(({ text }) => text.includes(`<data name="${A}">`))).toEqual([]);
    expect(whole.filter(({ text }) => text.includes(`<data name="${B}">`))).toHaveLength(5);
  });

  it("shows a model the untouched statement that a new one resembles", async () => {
    const old = "- FR-1: Overdue borrowers shall get a weekly penalty reminder by post.";
    const { flags, calls } = await withModel(() => undefined);
    const { since, write } = branched({ [A]: `${old}\n- FR-2: The kiosk shall print barcode labels.` });
    write({ [B]: "- FR-3: Overdue borrowers shall get each penalty reminder by phone alone." });
    await since(flags);
    const showing = (words) => calls.filter(({ text }) => text.includes(words)).length;
    expect([showing(old), showing("barcode")]).toEqual([1, 0]);
  });

  it("says what to do about a bad ref, a shallow clone, or no repository", async () => {
    const refused = (attempt, next) =>
      expect(attempt).rejects.toMatchObject({ exitCode: 2, message: expect.stringMatching(next) });
    const { top, review, write } = branched();
    for (const since of ["mian", "--all", "main..topic"])
      await refused(review({ since }), /knows no branch.*git branch -a/);
    await refused(gate(OLD).review({ since: "main" }), /not in a git repository/);
    write({ "README.md": "Hello" });
    commit(top);
    const clone = project();
    git(clone, "clone", "-q", "--depth=1", "--no-single-branch", pathToFileURL(top).href, ".");
    const shallow = gate({}, { root: join(clone, "apps/shop") });
    await refused(shallow.review({ since: "main" }), /Did you mean "origin\/main"/);
    await refused(shallow.review({ since: "origin/main" }), /shallow.*fetch-depth: 0/);
  });
});
