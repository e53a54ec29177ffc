import { uniqueBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { byText } from "../text/strings.js";
import { type Bundle, bySource, placesOf, sourceOf } from "./bundle.js";
import { byLead, type Claim } from "./clusters.js";
import { type Conflict, counter, type FindingClaim, serial } from "./envelope.js";
import { fingerprintsOf } from "./fingerprint.js";
import { type FindingPolicy, type Grading, grade } from "./grading.js";
import type { Finding } from "./shapes.js";

export interface SettledFindings {
  readonly findings: Finding[];
  readonly conflicts: Conflict[];
  readonly questions: string[];
  readonly duplicates: number;
  /** Cases that needed a ruling and got none. While there is one, the gate cannot pass. */
  readonly unheard: number;
  /** The fingerprints of the faults that were left out as old. */
  readonly leftOut: string[];
}

/**
 * Step 2 for reviewers: one finding per fault, at its settled severity, numbered. `old` claims are left out only here,
 * as the fingerprint of a repeat depends on those before it.
 */
export async function settleFindings(
  bundle: Bundle,
  policy: FindingPolicy,
  old?: ReadonlySet<FindingClaim>,
): Promise<SettledFindings> {
  const { gradings, ...open } = await grade(bundle, policy);
  gradings.sort((a, b) => byText(a.severity, b.severity) || byPlace(a.cluster.lead, b.cluster.lead));
  const findings: Finding[] = [];
  const conflicts: Conflict[] = [];
  const leftOut: string[] = [];
  const serials = counter();
  const fingerprints = fingerprintsOf(gradings.map(({ cluster }) => cluster.lead));
  for (const grading of gradings) {
    const { lead, claims } = grading.cluster;
    const fingerprint = fingerprints.get(lead) ?? "";
    if (claims.every(({ claim }) => old?.has(claim))) {
      leftOut.push(fingerprint);
      continue;
    }
    // Unverified findings are numbered apart, so that P1-002 is always one that the gate saw.
    const prefix = lead.claim.verified ? grading.severity : "U";
    const finding = findingOf(grading, serial(prefix, serials(prefix)), fingerprint);
    findings.push(finding);
    const { lighter } = grading;
    if (lighter) conflicts.push(conflictOf(grading, lighter, finding, serial("R", conflicts.length), policy.say));
  }
  const claims = gradings.reduce((sum, { cluster }) => sum + cluster.claims.length, 0);
  return { findings, conflicts, leftOut, duplicates: claims - gradings.length, ...open };
}

function findingOf({ cluster, severity, advisory, notes }: Grading, id: string, fingerprint: string): Finding {
  const { claim } = cluster.lead;
  const claims = cluster.claims.toSorted(byLead);
  const note = [claim.note ?? [], notes].flat().join(" ");
  return {
    id,
    fingerprint,
    severity,
    category: claim.category,
    rule: claim.rule,
    description: claim.description,
    fix: claims.find((held) => held.claim.fix !== "")?.claim.fix ?? "",
    origin: claim.origin,
    verified: claim.verified,
    sources: cluster.claims.toSorted(bySource).map(sourceOf),
    evidence: uniqueBy(
      claims.flatMap((held) => held.claim.evidence),
      ({ path, line }) => `${path}:${line}`,
    ),
    // Only those who graded it this heavily decide where it sends the work.
    return_phase:
      claims
        .filter((held) => held.claim.severity === severity)
        .map((held) => held.claim.return_phase)
        .sort()[0] ?? claim.return_phase,
    ...(claim.location !== undefined && { location: claim.location }),
    ...(note !== "" && { note }),
    ...(advisory && { advisory }),
  };
}

function conflictOf(
  { heaviest, severity, notes }: Grading,
  lighter: Claim,
  finding: Finding,
  id: string,
  say: Say,
): Conflict {
  const side = ({ claim, from }: Claim) => ({ agent_id: from.agent_id, value: claim.severity });
  return {
    id,
    subject: finding.id,
    source_a: side(heaviest),
    source_b: side(lighter),
    resolution: severity,
    reasoning:
      severity === heaviest.claim.severity ? say("The heavier severity wins", "重い方を採用") : notes.join(" "),
  };
}

function byPlace(a: Claim, b: Claim): number {
  const [x, y] = [a.claim.evidence[0], b.claim.evidence[0]];
  const path = (held: Claim) => held.claim.evidence[0]?.path ?? placesOf(held.claim)[0] ?? "";
  return byText(path(a), path(b)) || (x?.line ?? 0) - (y?.line ?? 0) || bySource(a, b);
}
