import * as z from "zod";

/** A place in a file. The path is relative to the project, the line counts from 1, the quote is part of that line. */
export const Evidence = z.object({ path: z.string(), line: z.number(), quote: z.string() });
export type Evidence = z.infer<typeof Evidence>;

/** Heaviest first. */
export const Severity = z.enum(["P0", "P1", "P2"]);
export type Severity = z.infer<typeof Severity>;

/** Surest first. */
export const Confidence = z.enum(["high", "medium", "low"]);
export type Confidence = z.infer<typeof Confidence>;

export const Origin = z.enum(["rule", "model"]);
export type Origin = z.infer<typeof Origin>;

/** Where a reject sends the work: 2 the interview, 3 the story map, 4 the writing. */
export const ReturnPhase = z.literal([2, 3, 4]);
export type ReturnPhase = z.infer<typeof ReturnPhase>;

export const CATEGORIES = [
  "missing",
  "malformed",
  "duplicate",
  "conflict",
  "ambiguous",
  "not-atomic",
  "not-minimal",
  "not-uniform",
  "untestable",
  "nfr",
  "drift",
  "other",
] as const;

/** What an explorer claims. Two claims with one `kind` and `key` are about the same thing. */
export const FactDraft = z.object({
  kind: z.string(),
  key: z.string(),
  value: z.string(),
  confidence: Confidence,
  evidence: z.array(Evidence),
});
export type FactDraft = z.infer<typeof FactDraft>;

/** What a reviewer claims. */
export const FindingDraft = z.object({
  rule: z.string(),
  severity: Severity,
  category: z.string(),
  description: z.string(),
  fix: z.string(),
  /** The first entry is the place at fault. */
  evidence: z.array(Evidence),
  return_phase: ReturnPhase,
  /** The words at fault. With the rule and the path they make the fingerprint, so no line or serial number. */
  subject: z.string(),
  /** It speaks of all the requirements, and cites a document only to show where to write. A new one may take its place. */
  placeless: z.literal(true).optional(),
});
export type FindingDraft = z.infer<typeof FindingDraft>;

/** Who said it: the role, the id that it gave the claim, and the anima that played the role. */
export const Source = z.object({ agent_id: z.string(), original_id: z.string(), anima: z.string().optional() });
export type Source = z.infer<typeof Source>;

export const Fact = FactDraft.extend({
  aspect: z.string(),
  origin: Origin,
  verified: z.boolean(),
  sources: z.array(Source),
});
export type Fact = z.infer<typeof Fact>;

export const Finding = FindingDraft.omit({ subject: true, placeless: true }).extend({
  id: z.string(),
  fingerprint: z.string(),
  origin: Origin,
  verified: z.boolean(),
  sources: z.array(Source),
  /** The place as an outside envelope gave it, such as `user-stories.md:US-003`. */
  location: z.string().optional(),
  /** Why the severity is not the one first given, or why the evidence failed its check. */
  note: z.string().optional(),
  /** Set on a model's finding that the settings keep from blocking. */
  advisory: z.boolean().optional(),
  /** Set on a model's finding from an earlier run, once the text that it cites has changed. */
  stale: z.boolean().optional(),
  /** Set on a finding that the team has accepted: with all the others of its day, or on its own. */
  suppressed: z.enum(["baseline", "waived"]).optional(),
  /** Why it was waived. */
  reason: z.string().optional(),
  /** Set where a comment in the document waived it, and not the baseline file. */
  by_comment: z.boolean().optional(),
  /** Since the last review. */
  change: z.enum(["new", "unchanged"]).optional(),
});
export type Finding = z.infer<typeof Finding>;

/** The kinds of fact that each aspect of the map is the specialist for. */
export const ASPECT_KINDS: Readonly<Record<string, readonly string[]>> = {
  tech: [
    "language",
    "framework",
    "runtime",
    "package_manager",
    "dependency",
    "script",
    "workspace",
    "architecture",
    "constraint",
    "uncovered",
  ],
  domain: ["entity", "rule", "relation", "state", "role", "term"],
  ui: ["page", "component", "ui"],
  integration: ["endpoint", "operation", "contract", "service", "queue", "config"],
  nfr: ["auth", "security", "performance", "availability", "scalability", "observability", "operations", "not_found"],
};

/** The kinds of fact whose value is a version. */
export const VERSIONED_KINDS = new Set(["language", "framework", "runtime", "package_manager", "dependency"]);

const ASPECT_OF_KIND = new Map(
  Object.entries(ASPECT_KINDS).flatMap(([aspect, kinds]) => kinds.map((kind) => [kind, aspect] as const)),
);

export function aspectOfKind(kind: string): string | undefined {
  return ASPECT_OF_KIND.get(kind);
}
