import { groupBy, uniqueBy } from "../text/collections.js";
import { count, type Say } from "../text/locale.js";
import { fold, listSome } from "../text/strings.js";
import { type Bundle, byAgent } from "./bundle.js";
import type { Changes, Since } from "./changes.js";
import type { Conflict, Envelope, FindingClaim, SwarmKind } from "./envelope.js";
import { settleFacts } from "./facts.js";
import { settleFindings } from "./findings.js";
import {
  type Coverage,
  decideFeatures,
  decideGate,
  type FeatureVerdict,
  type Gate,
  type GateDecision,
} from "./gate.js";
import type { FindingPolicy } from "./grading.js";
import type { Fact, Finding } from "./shapes.js";

/** What a swarm's envelopes come to. */
export interface Merged {
  readonly kind: SwarmKind;
  /** `blocked` if the swarm gave nothing to rely on. */
  readonly status: "ok" | "blocked";
  readonly envelopes: readonly Envelope[];
  readonly conflicts: readonly Conflict[];
  readonly duplicates: number;
  readonly open_questions: readonly string[];
  /** What was not done, and why. */
  readonly gaps: readonly string[];
}

export interface Context extends Merged {
  readonly facts: readonly Fact[];
}

export interface Review extends Merged, Gate {
  readonly findings: readonly Finding[];
  readonly gate: GateDecision;
  /** The fingerprints of the faults that are still there, but older than the branch under review. */
  readonly leftOut: readonly string[];
  readonly since?: Since;
  readonly changes?: Changes;
}

export interface ReviewPolicy extends FindingPolicy, Gate {
  /** Claims that are older than the branch under review. */
  readonly old?: ReadonlySet<FindingClaim>;
  /** Work that was left undone before the reviewers began, such as a document that could not be read. */
  readonly gaps?: readonly string[];
}

/** Step 2 of the reduce for explorers. */
export function settleContext(bundle: Bundle, say: Say): Context {
  const { facts, ...settled } = settleFacts(bundle, say);
  const merged = mergedOf("explorer", bundle, settled, say);
  const nobody = say(
    "No explorer ran: no anima in the chart has such a role.",
    "Explorer のロールを持つ Anima がいません。",
  );
  return { ...merged, facts, gaps: bundle.envelopes.length === 0 ? [nobody] : merged.gaps };
}

/** Step 2 of the reduce for reviewers, and the gate. */
export async function settleReview(bundle: Bundle, policy: ReviewPolicy): Promise<Review> {
  const { say, thresholds, documents } = policy;
  const { findings, unheard, leftOut, ...settled } = await settleFindings(bundle, policy, policy.old);
  const merged = mergedOf("reviewer", bundle, settled, say);
  const gaps = [...(policy.gaps ?? []), ...merged.gaps];
  if (bundle.envelopes.length === 0 && gaps.length === 0) {
    gaps.push(
      say(
        "No reviewer ran: the chart has none with a rule or a model, and files to judge.",
        "ルールかモデルを持ち、対象ファイルもある Reviewer が組織図にいません。",
      ),
    );
  }
  if (unheard > 0) {
    gaps.push(
      say(
        `The aggregator gave no ruling on ${count(unheard, "case")} that code could not settle.`,
        `機械的に決められない ${unheard} 件について、Aggregator の裁定が得られませんでした。`,
      ),
    );
  }
  return decided({ ...merged, gaps, findings, leftOut, thresholds, documents });
}

/** The review of a branch that changed no requirement. */
export function nothingToReview(gate: Gate): Review {
  const empty = { envelopes: [], conflicts: [], open_questions: [], gaps: [], findings: [], leftOut: [] };
  return decided({ kind: "reviewer", duplicates: 0, ...empty, ...gate });
}

/** The review with the gate decided on its findings and gaps as they are now. */
export function decided(review: Omit<Review, "gate" | "status">): Review {
  const gate = decideGate(review.findings, review, coverageOf(review));
  return { ...review, gate, status: gate.result === "blocked" ? "blocked" : "ok" };
}

/** Of a branch's review, only the features that it changed or broke. */
export function featureVerdicts(review: Review): FeatureVerdict[] {
  const { findings, documents, since } = review;
  const paths = since ? since.changed.filter((path) => documents?.has(path)) : (documents ?? []);
  return decideFeatures(findings, review, coverageOf(review), paths);
}

function coverageOf({ envelopes, gaps }: Pick<Review, "envelopes" | "gaps">): Coverage {
  if (gaps.length === 0) return "whole";
  return envelopes.length > 0 && envelopes.every(({ status }) => status === "blocked") ? "none" : "part";
}

function mergedOf(
  kind: SwarmKind,
  bundle: Bundle,
  { conflicts, duplicates, questions }: { conflicts: Conflict[]; duplicates: number; questions: string[] },
  say: Say,
): Merged {
  const envelopes = bundle.envelopes.toSorted(byAgent);
  // A reviewer that still needs input has not finished its review. An explorer's open questions are its normal output.
  const unfinished = envelopes.filter(
    ({ status }) => status === "blocked" || (kind === "reviewer" && status === "needs_input"),
  );
  const causeOf = ({ blockers }: Envelope) => blockers.join("; ") || say("no cause was given", "原因の記載なし");
  return {
    kind,
    status: envelopes.some(({ status }) => status !== "blocked") ? "ok" : "blocked",
    envelopes,
    conflicts,
    duplicates,
    open_questions: uniqueBy([...envelopes.flatMap((envelope) => envelope.open_questions), ...questions], fold),
    gaps: [...groupBy(unfinished, causeOf)].map(([cause, stopped]) => {
      const who = listSome([...new Set(stopped.map((envelope) => envelope.agent_id))], 10);
      return didNotFinish(who, cause, say);
    }),
  };
}

/** Whether a warning is one that `didNotFinish` worded. */
export function isUnfinished(warning: string): boolean {
  return /did not finish: |は完了していません: /.test(warning);
}

export function didNotFinish(who: string, cause: string, say: Say): string {
  return say(`${who} did not finish: ${cause}`, `${who} は完了していません: ${cause}`);
}

/** The review once more work is known to be undone: a reject stands, and a pass does not. */
export function withGaps(review: Review, gaps: readonly string[]): Review {
  return gaps.length === 0 ? review : decided({ ...review, gaps: [...review.gaps, ...gaps] });
}
