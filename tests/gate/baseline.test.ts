import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { refresh } from "../../src/daemon/refresher.js";
import { openProject } from "../../src/swarm/project.js";
import { send } from "../support/server.js";
import { A, B, bare, commit, counts, doc, gate, git, RULES, story, vague, withModel } from "./support.js";

const FILE = ".work/baseline.json";
const UPDATE = { updateBaseline: true };
const OLD = { [A]: doc(story(1, "note"), bare(2, "list")), [B]: doc(story(3, "map"), bare(4, "pin")) };
const paths = ({ read }) => JSON.parse(read(FILE)).findings.map(({ path }) => path);
const marks = ({ findings }) => findings.map(({ suppressed }) => suppressed);
const claim = (description, quote = "read it later") => ({
  severity: "P2",
  category: "missing",
  description,
  evidence: [{ path: A, line: 7, quote }],
});

describe("the baseline", () => {
  it("lets an old project pass, though git tracks it, until a new fault comes", async () => {
    const { root, review, write, read } = gate(OLD);
    const adopted = await review(UPDATE);
    expect(adopted).toMatchObject({ gate_decision: { result: "pass", p0_count: 0 }, baseline: { added: 2, total: 2 } });
    git(root, "init", "-q");
    commit(root);
    expect(git(root, "ls-files", ".work")).toBe(".work/.gitignore\n.work/baseline.json\n");
    const saved = read(FILE);
    write({ [A]: doc(story(5, "tag"), bare(7, "list"), story(1, "note")) });
    expect(marks(await review(UPDATE))).toEqual(["baseline", "baseline"]);
    expect(read(FILE)).toBe(saved);
    write({ [A]: `${read(A)}\n${bare(8, "photo")}` });
    expect((await review()).gate_decision).toMatchObject({ result: "reject", p0_count: 1 });
  });

  it("drops what is fixed, only within the run's scope, and moves with --work", async () => {
    const project = gate(OLD);
    await project.review(UPDATE);
    project.write({ [A]: doc(story(1, "note")), [B]: doc(story(3, "map")) });
    expect((await project.review({ ...UPDATE, files: [A] })).baseline).toMatchObject({ removed: 1, total: 1 });
    expect(paths(project)).toEqual([B]);
    expect((await project.review(UPDATE, { work: "out" })).baseline).toMatchObject({ path: "out/baseline.json" });
    expect(paths(project)).toEqual([B]);
  });

  it("no longer holds a finding that has grown heavier", async () => {
    const { review, rules } = gate({ [A]: doc(vague(1, "note")) });
    await review(UPDATE);
    rules["vague-word"] = "P2";
    expect(marks(await review())).toEqual(["baseline"]);
    rules["vague-word"] = "P0";
    expect(await review()).toMatchObject({ changes: { new: 1 }, gate_decision: { result: "reject" } });
  });

  it("and a branch's review both know a fault of the whole again when a new file becomes its place", async () => {
    const { root, review, write } = gate({ [B]: doc(story(1, "note")) }, { rules: { "no-nfrs": "P0" } });
    await review(UPDATE);
    git(root, "init", "-q");
    commit(root);
    write({ [A]: doc(story(2, "list")) });
    expect((await review()).findings).toMatchObject([{ suppressed: "baseline", evidence: [{ path: A }] }]);
    expect((await review({ since: "HEAD" })).findings).toEqual([]);
  });

  it("is not written by a blocked review", async () => {
    const { root, review } = gate({ ...OLD, [B]: "" });
    const { status, warnings } = await review(UPDATE);
    expect([status, existsSync(join(root, FILE))]).toEqual(["blocked", false]);
    expect(warnings.join()).toContain("baseline.json was not updated");
  });

  it.each([
    ["", /is empty/],
    ['{"version": 1, "findings": [', /baseline\.json:1:\d+: broken JSON/],
    ['{\n<<<<<<< HEAD\n"version": 1}', /baseline\.json:2: a merge conflict/],
    ['{"version": 1, "findings": [{}]}', /not a baseline \(findings\.0\.fingerprint/],
    ['{"version": 2}', /version 2.*Upgrade/],
  ])("is refused, and never overwritten, if it holds %j", async (text, cause) => {
    const { review, op, read } = gate({ ...OLD, [FILE]: text });
    for (const attempt of [review, () => review(UPDATE), () => op("waive", { fingerprint: "a", reason: "b" })])
      await expect(attempt()).rejects.toMatchObject({ exitCode: 2, message: expect.stringMatching(cause) });
    expect(read(FILE)).toBe(text);
  });
});

describe("waive", () => {
  it("accepts one finding by its id or fingerprint, logs it, outlives an update, and can be taken back", async () => {
    const { review, op } = gate(OLD);
    await expect(op("waive", { fingerprint: "P0-001", reason: "x" })).rejects.toThrow(/no review yet/);
    const [first, second] = (await review()).findings;
    await expect(op("waive", { fingerprint: "P0-001", reason: " " })).rejects.toThrow(/--reason/);
    await expect(op("waive", { fingerprint: "P0-009", reason: "x" })).rejects.toThrow(/no finding "P0-009"/);
    await op("waive", { fingerprint: "p0-1", reason: "A spike." });
    expect((await review(UPDATE)).findings).toMatchObject([
      { suppressed: "waived", reason: "A spike." },
      { suppressed: "baseline" },
    ]);
    await op("waive", { fingerprint: second.fingerprint.slice(0, 6).toUpperCase(), reason: "Later." });
    await op("waive", { fingerprint: first.fingerprint, revoke: true });
    expect(marks(await review())).toEqual([undefined, "waived"]);
    const { events } = await op("log", { source: "waivers" });
    expect(events.map(({ type }) => type)).toEqual(["finding.waived", "finding.waived", "waiver.revoked"]);
    expect((await op("verify", { all: true })).logs.map(({ path }) => path)).toContain(".work/waivers/events.jsonl");
  });

  it("holds for `run`, whose organizer proposes nothing for the finding", async () => {
    const criteria = Array.from(
      { length: 14 },
      (_, i) => `- Given a note, When I do step ${i}, Then I see page ${i}.\n`,
    );
    const { review, op } = gate(
      { [A]: doc(story(1, "note") + criteria.join("")) },
      { rules: { "oversize-story": "P0" } },
    );
    expect((await op("run", {}, { work: "other" })).diffs).not.toEqual([]);
    await op("waive", { fingerprint: (await review()).findings[0].fingerprint, reason: "One screen." });
    expect(await op("run")).toMatchObject({ diffs: [], gate_decision: { result: "pass" } });
  });
});

describe("new, fixed and unchanged", () => {
  it("are told within the run's scope, and a file that cannot be read fixes nothing", async () => {
    const { root, review, write, read } = gate(OLD);
    expect(counts(await review())).toEqual([2, 0, 0]);
    write({ [A]: doc(vague(1, "note"), story(2, "list")) });
    expect(counts(await review({ files: [A] }))).toEqual([1, 1, 0]);
    expect(read(".work/07_review_unified.md")).toMatch(/1 new, 1 fixed.*\(new\).*## Fixed Since.*Keep a list/s);
    expect(counts(await review())).toEqual([0, 0, 2]);
    write({ [B]: Buffer.from([0, 1, 2]) });
    expect(counts(await review())).toEqual([0, 0, 1]);
    rmSync(join(root, B));
    expect((await review()).changes.fixed_findings).toMatchObject([{ rule: "no-criteria", path: B }]);
  });

  it("call nothing fixed that only came and went with the files that were reviewed together", async () => {
    const { review } = gate({
      [A]: doc(story(1, "note", { more: "\nDepends on: US-003\n" }), story(2, "tag")),
      [B]: doc(story(3, "map")),
    });
    expect(counts(await review({ files: [A] }))).toEqual([1, 0, 0]);
    expect(counts(await review())).toEqual([0, 0, 0]);
  });

  it("follow a model's finding through new wording, and only a model that finishes can call it fixed", async () => {
    let answer = () => ({ findings: [claim("No time is given."), claim("Nobody can delete it.", "keep a note")] });
    const { flags } = await withModel((...args) => answer(...args));
    const { review, op } = gate({ [A]: doc(story(1, "note")) });
    const judged = () => review({ cache: false }, flags);
    expect(counts(await judged())).toEqual([2, 0, 0]);
    expect(counts(await review())).toEqual([0, 0, 0]);
    answer = (_asked, response) => send(response, 403, { error: { message: "No." } });
    expect(counts(await judged())).toEqual([0, 0, 0]);
    answer = () => ({ findings: [claim('When is "later"?')] });
    expect(counts(await op("resume", {}, flags))).toEqual([0, 1, 1]);
  });

  it("are the same when a run is resumed, and take no notice of a daemon's refresh", async () => {
    const { root, review, op, write } = gate({ ...OLD, [B]: "" });
    const first = await review();
    write(OLD);
    expect((await op("resume")).changes).toMatchObject({ last_run: null, new: 2 });
    write({ [A]: doc(story(1, "note"), bare(5, "tag")) });
    const driver = { root, config: { rules: RULES }, warn() {} };
    const refreshed = () => refresh(driver, openProject(driver), false);
    await op("waive", { fingerprint: (await refreshed()).findings[0].fingerprint, reason: "Seen on save." });
    expect(marks(await refreshed())).toEqual(["waived", undefined]);
    expect((await review()).changes).toMatchObject({ last_run: first.run_id, new: 1, fixed: 1, unchanged: 1 });
  });
});
