import * as z from "zod";
import { byText, clip, oneLine } from "../text/strings.js";
import { bareWords } from "./fingerprint.js";
import { type Finding, Severity } from "./shapes.js";

/** What is remembered of a finding between runs. It has no line or id, so it stays the same while the fault does. */
export const Known = z.object({
  fingerprint: z.string().trim().toLowerCase().min(1),
  severity: z.string().toUpperCase().pipe(Severity),
  rule: z.string(),
  /** The file at fault, or `""`. */
  path: z.string(),
  /** For a person to know it by. */
  words: z.string().default(""),
  /** The other documents that it takes to see the fault. */
  with: z.array(z.string()).optional(),
  /** For a model's finding: the roles that found it. */
  roles: z.array(z.string()).optional(),
});
export type Known = z.infer<typeof Known>;

/** Whether a review shows that a finding is gone: it would have found it, and did not. */
export type IsFixed = (known: Known) => boolean;

export function knownOf(finding: Finding, documents: ReadonlySet<string> | undefined): Known {
  const { fingerprint, severity, rule, origin, evidence, sources, description } = finding;
  const path = evidence[0]?.path ?? "";
  const others = new Set(evidence.map((it) => it.path).filter((it) => it !== path && documents?.has(it)));
  return {
    fingerprint,
    severity,
    rule,
    path,
    words: clip(bareWords(evidence[0]?.quote ?? "") || oneLine(description), 80),
    ...(others.size > 0 && { with: [...others].sort(byText) }),
    ...(origin === "model" && { roles: [...new Set(sources.map((it) => it.agent_id))].sort(byText) }),
  };
}

/** Those worth remembering: an unverified finding may be about nothing, and a stale one may be mended. */
export function isStanding({ verified, stale }: Finding): boolean {
  return verified && !stale;
}

/** A finding that has grown heavier is no longer the one that was known. */
export function covers(known: Known | undefined, finding: Finding): boolean {
  return known !== undefined && byText(known.severity, finding.severity) <= 0;
}

export function byFingerprint<Item extends { readonly fingerprint: string }>(
  items: readonly Item[],
): Map<string, Item> {
  return new Map(items.map((item) => [item.fingerprint, item]));
}
