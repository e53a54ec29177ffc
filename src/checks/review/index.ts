import { InputError } from "../../errors.js";
import type { FindingDraft } from "../../reduce/shapes.js";
import { fold } from "../../text/strings.js";
import { suggest } from "../../text/suggest.js";
import { COMPLETENESS } from "./completeness/index.js";
import { CONSISTENCY } from "./consistency/index.js";
import { DRIFT } from "./drift/index.js";
import { NFR } from "./nfr/index.js";
import { QUALITY } from "./quality/index.js";
import type { Remark, ReviewInput, ReviewRule } from "./rule.js";
import { shortAmong } from "./short.js";
import { TESTABILITY } from "./testability/index.js";

export type { ReviewRule };

export const REVIEW_RULES: readonly ReviewRule[] = [
  ...COMPLETENESS,
  ...CONSISTENCY,
  ...QUALITY,
  ...TESTABILITY,
  ...NFR,
  ...DRIFT,
];

/**
 * What the named rules find, at their own grades. Those in `everywhere` run in full in any requirements.
 * Settings, ids and fingerprints are the caller's.
 */
export function runReviewRules(
  names: readonly string[],
  input: ReviewInput,
  everywhere: readonly string[] = [],
): FindingDraft[] {
  const isShort = shortAmong(input.documents);
  const long = new Set(input.documents.flatMap((document) => (isShort(document) ? [] : document.path)));
  const formats = new Map(input.documents.map(({ path, format }) => [path, format]));
  return [...new Set(names)].flatMap((name) => {
    const rule = ruleNamed(name);
    const { whenLong, blocksIn }: Partial<ReviewRule> = everywhere.includes(name) ? {} : rule;
    if (whenLong === "off" && long.size === input.documents.length) return [];
    const remarks = [...rule.check(input)].flatMap((remark): Remark[] => {
      const path = remark.evidence[0]?.path ?? "";
      const limit = long.has(path) ? whenLong : undefined;
      if (limit === "off" || (limit === "heavy-only" && remark.severity === "P2")) return [];
      const isLowered = limit === "lowered" || (blocksIn && !blocksIn.includes(formats.get(path) ?? ""));
      return [isLowered ? { ...remark, severity: "P2" } : remark];
    });
    const seen = new Map<string, number>();
    return remarks.map((remark) => {
      // Two stories with the very same words are still two faults, and need two fingerprints.
      const key = `${remark.evidence[0]?.path}\n${fold(remark.subject)}`;
      const copy = (seen.get(key) ?? 0) + 1;
      seen.set(key, copy);
      return { rule: name, ...remark, subject: copy === 1 ? remark.subject : `${remark.subject} (copy ${copy})` };
    });
  });
}

export function ruleNamed(name: string): ReviewRule {
  const rule = REVIEW_RULES.find((candidate) => candidate.name === name);
  if (rule) return rule;
  const known = REVIEW_RULES.map((candidate) => candidate.name);
  throw new InputError("unknown_rule", `There is no review rule named "${name}". ${suggest(name, known)}`);
}
