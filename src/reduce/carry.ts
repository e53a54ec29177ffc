import { count, type Say } from "../text/locale.js";
import { byText, fold } from "../text/strings.js";
import { counter, serial } from "./envelope.js";
import { blockingFindings } from "./gate.js";
import { type Context, decided, type Review, withGaps } from "./settle.js";
import type { Fact, Finding } from "./shapes.js";

/** A model's claim from an earlier run, checked against the files as they are now. */
export interface Kept<Claim> {
  readonly claim: Claim;
  readonly run: string;
  readonly isStale: boolean;
}

/** The rules' fresh map, with what a model added before. A stale fact is listed as unverified. */
export function withKeptFacts(context: Context, kept: readonly Kept<Fact>[]): Context {
  const keyOf = ({ kind, key }: Fact) => fold(`${kind} ${key}`);
  const fresh = new Set(context.facts.map(keyOf));
  const added = kept
    .filter(({ claim }) => !fresh.has(keyOf(claim)))
    .map(({ claim, isStale }) => ({ ...claim, verified: !isStale }));
  return { ...context, facts: [...context.facts, ...added] };
}

/** The rules' fresh review, with what a model found before. */
export function withKeptFindings(review: Review, kept: readonly Kept<Finding>[], say: Say): Review {
  const fresh = new Map(review.findings.map((finding) => [finding.fingerprint, finding]));
  const added: Finding[] = [];
  for (const { claim, run, isStale } of kept) {
    const twin = fresh.get(claim.fingerprint);
    // The rule no longer finds it, but the weight was a model's.
    const isOrphan = claim.origin === "rule" && !twin && claim.severity !== "P2";
    const note =
      isStale || isOrphan
        ? say(
            `From run ${run}. The text that it cites has changed since.`,
            `実行 ${run} での指摘です。引用箇所はその後変更されています。`,
          )
        : say(
            `Kept from run ${run}, as the text that it cites is unchanged.`,
            `引用箇所に変更がないため、実行 ${run} から引き継ぎました。`,
          );
    if (claim.origin === "model" || isOrphan)
      added.push({
        ...claim,
        note: [claim.note ?? [], note].flat().join(" "),
        ...((isStale || isOrphan) && { stale: true }),
      });
    else if (twin && byText(claim.severity, twin.severity) < 0) {
      // A model had graded this rule's finding heavier.
      fresh.delete(claim.fingerprint);
      added.push({ ...twin, severity: claim.severity, sources: claim.sources, note });
    }
  }
  if (added.length === 0) return review;

  const serials = counter();
  const findings = [...fresh.values(), ...added]
    .sort((a, b) => byText(a.severity, b.severity))
    .map((finding) => ({ ...finding, id: serial(finding.severity, serials(finding.severity)) }));
  return decided({ ...review, findings });
}

/**
 * A stale finding is not counted, since the edit may have mended it. But only a model can say so, and until one does,
 * the review cannot pass where that finding would reject.
 */
export function withDoubts(review: Review, say: Say): Review {
  const stale = new Set(review.findings.flatMap((it) => (it.stale ? it.id : [])));
  const ifTheyStood = review.findings.map((it) => ({ ...it, stale: false }));
  const inDoubt = blockingFindings(ifTheyStood, review).filter(({ id }) => stale.has(id)).length;
  const doubt = say(
    `A model's review rejected on text that has since changed (${count(inDoubt, "stale finding")}). Run \`animaworks review\` with a model.`,
    `モデルが差し戻しの根拠にした箇所が変更されています（未確認の指摘 ${inDoubt} 件）。モデルを指定して \`animaworks review\` を実行してください。`,
  );
  return withGaps(review, inDoubt > 0 ? [doubt] : []);
}
