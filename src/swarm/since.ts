import { notFoundBefore } from "../reduce/branch.js";
import type { FindingClaim } from "../reduce/envelope.js";
import { isCluster, placesAtFault } from "../reduce/fingerprint.js";
import type { Fact, FindingDraft } from "../reduce/shapes.js";
import { groupBy } from "../text/collections.js";
import type { Branch } from "./branch.js";
import type { Handoff } from "./handoff.js";
import { comparesPairs, pairRows } from "./pairs.js";
import { type Row, reviewing } from "./reviewers.js";
import { rulesOf, type Scene } from "./scene.js";
import type { Subjects } from "./subjects.js";

/** What the reviewers are asked to do. On a branch the rules still see the whole, and a model only what is edited, and its likely pairs. */
export function reviewingSince(scene: Scene, subjects: Subjects, facts: readonly Fact[]): ReturnType<typeof reviewing> {
  const whole = reviewing(scene, subjects, facts);
  if (!subjects.branch) return whole;
  const edited = reviewing(scene, subjects.branch.edited, facts);
  const { base, touches } = subjects.branch;
  const paths = new Set(subjects.branch.edited.documents.map(({ path }) => path));
  return {
    ...whole,
    input: (role) => [whole.input(role), edited.input(role), base],
    rules: async (names, role) => (await whole.rules(names, role)).map((draft) => placedOnBranch(draft, touches)),
    brief(found, part) {
      const rest = whole.brief(found, part).items.filter(({ path }) => !paths.has(path));
      const across = (shards: readonly (readonly Row[])[]) =>
        comparesPairs(part.role) ? pairRows(subjects.documents, shards, found, rest) : [];
      return { ...edited.brief(found, part), across };
    },
  };
}

/** A fault between several places is shown at the first, which must be one that the branch's author can see in the diff. */
function placedOnBranch(draft: FindingDraft, touches: Branch["touches"]): FindingDraft {
  const own = isCluster(draft) ? draft.evidence.find(touches) : undefined;
  return own ? { ...draft, evidence: [own, ...draft.evidence.filter((place) => place !== own)] } : draft;
}

/** The claims that are not the branch's doing: they cite nothing that it touched, and no rule makes them only now. */
export async function oldClaims(
  scene: Scene,
  branch: Branch,
  facts: readonly Fact[],
  handoffs: readonly Handoff[],
): Promise<Set<FindingClaim>> {
  const assignment = reviewing(scene, branch.before, facts);
  const old = new Set<FindingClaim>();
  for (const [role, sharing] of groupBy(handoffs, ({ part }) => part.role)) {
    const before: FindingDraft[] = await assignment.rules(rulesOf(scene, role), role);
    for (const { envelope } of sharing) {
      const byRules = envelope.findings.filter(({ origin }) => origin === "rule");
      const fresh = new Set(notFoundBefore(byRules, before));
      for (const claim of envelope.findings) {
        if (claim.verified && !fresh.has(claim) && !placesAtFault(claim).some(branch.touches)) old.add(claim);
      }
    }
  }
  return old;
}

export function without(old: ReadonlySet<FindingClaim>, handoff: Handoff): Handoff {
  const { envelope } = handoff;
  return { ...handoff, envelope: { ...envelope, findings: envelope.findings.filter((claim) => !old.has(claim)) } };
}
