import * as z from "zod";
import { groupBy } from "../text/collections.js";
import { byText } from "../text/strings.js";
import { featureOf } from "./feature.js";
import { type Finding, ReturnPhase } from "./shapes.js";

export const GateDecision = z.object({
  p0_count: z.number(),
  p1_count: z.number(),
  p2_count: z.number(),
  result: z.enum(["pass", "reject", "blocked"]),
  veto: z.boolean(),
  return_phase: ReturnPhase.nullable(),
});
export type GateDecision = z.infer<typeof GateDecision>;

/** The gate's decision on one feature. `null` stands for all that is in no document: source code, or no place. */
export const FeatureVerdict = z.object({ feature: z.string().nullable(), ...GateDecision.shape });
export type FeatureVerdict = z.infer<typeof FeatureVerdict>;

/** How many findings of each severity reject. */
interface Thresholds {
  readonly p0: number;
  readonly p1: number;
}

export interface Gate {
  readonly thresholds: Thresholds;
  /** The paths of the requirements, whose findings count per feature. All others count together. */
  readonly documents?: ReadonlySet<string>;
}

/** How much of the review was done. Part of one may reject, but only a whole one can pass. */
export type Coverage = "whole" | "part" | "none";

export function isCounted(finding: Finding): boolean {
  return finding.verified && !finding.advisory && !finding.stale && !finding.suppressed;
}

function countedByFeature(findings: readonly Finding[], { documents }: Gate) {
  return groupBy(findings.filter(isCounted), ({ evidence: [place] }) =>
    place && documents?.has(place.path) ? featureOf(place.path) : null,
  );
}

/** The findings that reject, in their order: every one of each severity that reached its threshold in its feature. */
export function blockingFindings(findings: readonly Finding[], gate: Gate): Finding[] {
  const limits = { P0: gate.thresholds.p0, P1: gate.thresholds.p1, P2: Number.POSITIVE_INFINITY };
  const blocking = new Set(
    [...countedByFeature(findings, gate).values()]
      .flatMap((own) => [...groupBy(own, (finding) => finding.severity)])
      .flatMap(([severity, same]) => (same.length >= limits[severity] ? same : [])),
  );
  return findings.filter((finding) => blocking.has(finding));
}

export function decideGate(findings: readonly Finding[], gate: Gate, coverage: Coverage): GateDecision {
  const countOf = (severity: string) => findings.filter((it) => isCounted(it) && it.severity === severity).length;
  const blocking = coverage === "none" ? [] : blockingFindings(findings, gate);
  return {
    p0_count: countOf("P0"),
    p1_count: countOf("P1"),
    p2_count: countOf("P2"),
    result: blocking.length > 0 ? "reject" : coverage === "whole" ? "pass" : "blocked",
    veto: blocking.some((finding) => finding.severity === "P0"),
    return_phase: blocking.map((finding) => finding.return_phase).sort()[0] ?? null,
  };
}

/** One verdict for the feature of each of `paths`, and for any other with a finding. By name, and `null` last. */
export function decideFeatures(
  findings: readonly Finding[],
  gate: Gate,
  coverage: Coverage,
  paths: Iterable<string>,
): FeatureVerdict[] {
  const counted = countedByFeature(findings, gate);
  return [...new Set([...[...paths].map(featureOf), ...counted.keys()])]
    .sort((a, b) => Number(a === null) - Number(b === null) || byText(a ?? "", b ?? ""))
    .map((feature) => ({ feature, ...decideGate(counted.get(feature) ?? [], gate, coverage) }));
}
