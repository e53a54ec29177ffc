import * as z from "zod";
import { byFingerprint, covers, type IsFixed, isStanding, Known, knownOf } from "./known.js";
import type { Finding } from "./shapes.js";

/** How a finding was last seen: the files that the review was given (`""` for all), and a digest of its own file. */
const Sighting = z.object({ scope: z.string(), digest: z.string() });
export type Sighting = z.infer<typeof Sighting>;

/** Every finding that no review has yet shown to be fixed. Those of the last run have their ids. */
export const Standing = z.object({
  version: z.literal(1),
  run_id: z.string(),
  findings: z.array(Known.extend({ id: z.string().optional(), description: z.string(), seen: Sighting.optional() })),
});
export type Standing = z.infer<typeof Standing>;

export const Changes = z.object({
  /** `null` in the first review. */
  last_run: z.string().nullable(),
  new: z.number(),
  fixed: z.number(),
  unchanged: z.number(),
  new_fingerprints: z.array(z.string()),
  fixed_findings: z.array(
    z.object({
      fingerprint: z.string(),
      severity: Known.shape.severity.out,
      rule: z.string(),
      path: z.string(),
      description: z.string(),
    }),
  ),
});
export type Changes = z.infer<typeof Changes>;

/** What a branch changed, for `--since`. */
export const Since = z.object({
  ref: z.string(),
  /** The commit where the branch left `ref`. */
  base: z.string(),
  /** The files that were added, edited or deleted. Empty if no requirement changed. */
  changed: z.array(z.string()),
  /** How many findings were left out for being older than the branch. */
  left_out: z.number(),
});
export type Since = z.infer<typeof Since>;

/** Marks each finding as new or unchanged, and lists what is fixed. What the baseline holds is never new. */
export function compare(given: readonly Finding[], last: Standing | null, isFixed: IsFixed) {
  const before = byFingerprint(last?.findings ?? []);
  const findings = given.map((finding): Finding => {
    if (!isStanding(finding)) return finding;
    const isOld = finding.suppressed === "baseline" || covers(before.get(finding.fingerprint), finding);
    return { ...finding, change: isOld ? "unchanged" : "new" };
  });
  const fixed = [...before.values()].filter(isFixed);
  const changes: Changes = {
    last_run: last?.run_id ?? null,
    new: findings.filter((it) => it.change === "new").length,
    fixed: fixed.length,
    unchanged: findings.filter((it) => it.change === "unchanged").length,
    new_fingerprints: findings.filter((it) => it.change === "new").map((it) => it.fingerprint),
    fixed_findings: fixed.map(({ fingerprint, severity, rule, path, description }) => ({
      fingerprint,
      severity,
      rule,
      path,
      description,
    })),
  };
  return { findings, changes };
}

/** A result's findings are the same whatever ran before, so they are marked only to be shown. */
export function withChanges<Result extends { findings: Finding[]; changes?: Changes }>(result: Result): Result {
  if (!result.changes) return result;
  const fresh = new Set(result.changes.new_fingerprints);
  const findings = result.findings.map(
    (it): Finding => (isStanding(it) ? { ...it, change: fresh.has(it.fingerprint) ? "new" : "unchanged" } : it),
  );
  return { ...result, findings };
}

/** What stands once a run has had its say. */
export function standingAfter(
  last: Standing | null,
  run_id: string,
  { findings, documents }: { readonly findings: readonly Finding[]; readonly documents?: ReadonlySet<string> },
  isFixed: IsFixed,
  sightingOf?: (known: Known) => Sighting,
): Standing {
  const unseen = (last?.findings ?? []).filter((it) => !isFixed(it)).map(({ id: _id, ...known }) => known);
  const seen = findings.filter(isStanding).map((finding) => {
    const known = knownOf(finding, documents);
    return { ...known, id: finding.id, description: finding.description, seen: sightingOf?.(known) };
  });
  return { version: 1, run_id, findings: [...byFingerprint([...unseen, ...seen]).values()] };
}
