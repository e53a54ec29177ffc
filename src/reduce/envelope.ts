import * as z from "zod";
import { FactDraft, FindingDraft, Origin } from "./shapes.js";

const Provenance = { original_id: z.string(), origin: Origin, verified: z.boolean() };

export const FactClaim = FactDraft.extend(Provenance);
export type FactClaim = z.infer<typeof FactClaim>;

export const FindingClaim = FindingDraft.extend({
  ...Provenance,
  location: z.string().optional(),
  note: z.string().optional(),
});
export type FindingClaim = z.infer<typeof FindingClaim>;

export const SwarmKind = z.enum(["explorer", "reviewer"]);
export type SwarmKind = z.infer<typeof SwarmKind>;

/** What one anima hands to its supervisor. Rules, models and outside agents all end in this shape. */
export interface Envelope {
  readonly kind: SwarmKind;
  /** The role, such as `reviewer:quality`. */
  readonly agent_id: string;
  readonly anima?: string;
  /** Its place among outside envelopes. With the anima's name it decides what "later" means; the clock never does. */
  readonly position?: number;
  /** A blocked envelope still carries whatever was finished. */
  readonly status: "ok" | "needs_input" | "conflict" | "blocked";
  readonly blockers: readonly string[];
  readonly facts: readonly FactClaim[];
  readonly findings: readonly FindingClaim[];
  readonly open_questions: readonly string[];
}

/** Two sources that disagreed, and how it was settled. */
export const Conflict = z.object({
  id: z.string(),
  subject: z.string(),
  source_a: z.object({ agent_id: z.string(), value: z.string() }),
  source_b: z.object({ agent_id: z.string(), value: z.string() }),
  /** `null` if it could not be settled, and became an open question. */
  resolution: z.string().nullable(),
  reasoning: z.string(),
});
export type Conflict = z.infer<typeof Conflict>;

/** `explorer:tech#frontend` → `tech`. */
export function aspectOfAgent(agentId: string): string {
  return agentId.replace(/#.*/s, "").replace(/^.*:/s, "");
}

export function serial(prefix: string, index: number): string {
  return `${prefix}-${String(index + 1).padStart(3, "0")}`;
}

/** Counts from 0 for each key. */
export function counter(): (key: string) => number {
  const counts = new Map<string, number>();
  return (key) => {
    const seen = counts.get(key) ?? 0;
    counts.set(key, seen + 1);
    return seen;
  };
}
