import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../errors.js";
import { writeWhole } from "../log/atomic.js";
import { type BaselineUpdate, updatedBaseline, withBaseline } from "../reduce/baseline.js";
import { compare, type Sighting, Standing, standingAfter } from "../reduce/changes.js";
import { byFingerprint, type IsFixed, type Known } from "../reduce/known.js";
import { decided } from "../reduce/settle.js";
import type { Work } from "../run/work.js";
import { groupBy } from "../text/collections.js";
import { byText, sha256 } from "../text/strings.js";
import { BASELINE, editBaseline } from "./baseline-file.js";
import type { Reviewed } from "./phases.js";
import { type Job, rulesOf } from "./scene.js";
import type { Subjects } from "./subjects.js";

/** Kept apart from the logs, so that a review need read none of them, and `prune` loses nothing that it needs. */
const STANDING = "last-review.json";

/** It can be made again by any review, so one that is broken, newer or a stranger's is as good as none. */
export function readStanding(work: Work): Standing | null {
  const path = work.path(STANDING);
  if (!existsSync(path) || !work.believes(path)) return null;
  return attempt(() => Standing.parse(JSON.parse(readFileSync(path, "utf8")))) ?? null;
}

/** Says what is new and what is fixed since the last review, and with `updates` makes this one the baseline. */
export async function converge(
  job: Job,
  reviewed: Reviewed,
  updates: boolean,
): Promise<{ reviewed: Reviewed; baseline?: BaselineUpdate }> {
  const { run, work } = job;
  const { subjects, event } = reviewed;
  if (!subjects) return { reviewed };
  // A step, or a resumed run would compare itself with its own first attempt.
  const last = await run.step("review/last", null, () => readStanding(work), { actor: "system", parents: [] });
  const isAbsent = absentIn(job, subjects, reviewed);
  const { sightingOf, isOutOfView } = viewOf(subjects, last.value);
  const isFixed: IsFixed = (known) => isAbsent(known) && !isOutOfView(known);
  // What only a review of a part could see is forgotten by a review of the whole, without being called fixed.
  const isDropped = subjects.named ? isFixed : isAbsent;
  const result = { ...reviewed.result, ...compare(reviewed.result.findings, last.value, isFixed) };
  if (!work.isRefresh(run.id)) {
    const now = last.replayed ? readStanding(work) : last.value;
    writeWhole(work.path(STANDING), JSON.stringify(standingAfter(now, run.id, result, isDropped, sightingOf)));
  }
  if (!updates) return { reviewed: { ...reviewed, result } };
  // With a document unread, even what the rules find may be false: a reference into it seems to dangle.
  if (result.gaps.length > 0) {
    job.warn(
      job.say(
        `${work.shown(BASELINE)} was not updated, as the review was not finished.`,
        `レビューが完了していないため、${work.shown(BASELINE)} は更新していません。`,
      ),
    );
    return { reviewed: { ...reviewed, result: { ...result, status: "blocked" } } };
  }
  const { baseline, ...counts } = await editBaseline(work, (held) => updatedBaseline(held, result, isDropped));
  const update = { path: work.shown(BASELINE), ...counts };
  await run.note("baseline", "baseline.updated", update, { actor: "user", parents: [event] });
  const findings = withBaseline(result.findings, baseline);
  return { reviewed: { ...reviewed, result: decided({ ...result, findings }) }, baseline: update };
}

/** Some faults, such as a lack of NFRs, come and go with the files that are reviewed together, though nobody edits any. */
function viewOf({ named, read }: Subjects, last: Standing | null) {
  const scope = named?.toSorted(byText).join("\n") ?? "";
  const before = byFingerprint(last?.findings ?? []);
  const digests = new Map<string, string>();
  const digestOf = (path: string) => {
    const digest = digests.get(path) ?? sha256(read(path)?.text ?? "").slice(0, 12);
    digests.set(path, digest);
    return digest;
  };
  const own = scope && sha256(scope).slice(0, 12);
  return {
    sightingOf: ({ fingerprint, path }: Known): Sighting => ({
      scope: before.get(fingerprint)?.seen?.scope === "" ? "" : own,
      digest: digestOf(path),
    }),
    isOutOfView({ fingerprint, path, with: others }: Known) {
      const seen = before.get(fingerprint)?.seen;
      return !others && seen !== undefined && seen.scope !== own && seen.digest === digestOf(path);
    },
  };
}

/** A finding is absent only if whoever found it has read its files again to the end, or they are gone. */
function absentIn(job: Job, subjects: Subjects, { result, handoffs }: Reviewed): IsFixed {
  const present = new Set([...result.findings.map(({ fingerprint }) => fingerprint), ...result.leftOut]);
  const finished = [...groupBy(handoffs, ({ part }) => part.role)]
    .filter(([, sharing]) => sharing.every(({ envelope }) => envelope.status === "ok"))
    .map(([role, sharing]) => ({
      name: role.name,
      rules: new Set(rulesOf(job, role)),
      // On a branch, a model's findings in untouched stories are never seen.
      usedModel: !subjects.branch && sharing.every(({ model }) => model !== undefined),
      paths: new Set(subjects.filesFor(role).map(({ path }) => path)),
    }));
  const isGone = (path: string) => subjects.covers(path) && !existsSync(resolve(job.root, path));
  return ({ fingerprint, rule, roles, path, with: others = [] }) => {
    if (present.has(fingerprint)) return false;
    const readers = finished.filter(({ paths }) => [path, ...others].every((it) => paths.has(it) || isGone(it)));
    if (!roles) return readers.some(({ rules }) => rules.has(rule));
    return roles.every((role) => readers.some(({ name, usedModel }) => name === role && usedModel));
  };
}
