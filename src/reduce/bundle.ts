import { byText, fold } from "../text/strings.js";
import type { Envelope, FactClaim, FindingClaim } from "./envelope.js";
import type { Source } from "./shapes.js";

/** A claim, and the envelope that it came in. */
export interface Held<Claim> {
  readonly claim: Claim;
  readonly from: Envelope;
}

/**
 * Step 1 of the reduce: claims joined by exact key. Joining only collects and never chooses, so it gives the same
 * bundle in any order and any grouping. That is why the result cannot depend on the shape of the chart.
 */
export interface Bundle {
  readonly envelopes: Envelope[];
  readonly facts: Map<string, Held<FactClaim>[]>;
  readonly findings: Map<string, Held<FindingClaim>[]>;
}

export function bundleOf(from: Envelope): Bundle {
  const bundle: Bundle = { envelopes: [from], facts: new Map(), findings: new Map() };
  for (const claim of from.facts) add(bundle.facts, factKey(claim), [{ claim, from }]);
  for (const claim of from.findings) add(bundle.findings, findingKey(claim), [{ claim, from }]);
  return bundle;
}

/** Uses up its input: the smaller bundles are poured into the largest, so a deep chart does not copy at each level. */
export function join(bundles: readonly Bundle[]): Bundle {
  const size = (bundle: Bundle) => bundle.envelopes.length + bundle.facts.size + bundle.findings.size;
  const empty: Bundle = { envelopes: [], facts: new Map(), findings: new Map() };
  const largest = bundles.reduce((a, b) => (size(b) > size(a) ? b : a), empty);
  for (const bundle of bundles) {
    if (bundle === largest) continue;
    for (const envelope of bundle.envelopes) largest.envelopes.push(envelope);
    for (const [key, held] of bundle.facts) add(largest.facts, key, held);
    for (const [key, held] of bundle.findings) add(largest.findings, key, held);
  }
  return largest;
}

function add<T>(map: Map<string, T[]>, key: string, items: T[]): void {
  const known = map.get(key);
  if (!known) map.set(key, items);
  else for (const item of items) known.push(item);
}

// What failed its check is kept apart, so that it can neither outvote nor borrow the standing of what passed.
function factKey({ kind, key, verified }: FactClaim): string {
  const isRoute = kind === "endpoint" || kind === "page";
  const name = isRoute ? key.replace(/\/(?::[^/]+|\{[^/]+\}|\[[^/]+\])/g, "/:").replace(/(?<=\S)\/$/, "") : key;
  return JSON.stringify([fold(kind), fold(name), verified]);
}

function findingKey(claim: FindingClaim): string {
  return JSON.stringify([claim.rule, fold(claim.subject), placesOf(claim)[0], claim.verified]);
}

/** Where a finding is: the place at fault first. A finding with no place has the one place `""`. */
export function placesOf(claim: FindingClaim): string[] {
  const cited = claim.evidence.map(({ path, line }) => `${path}:${line}`);
  return cited.length > 0 ? cited : [fold(claim.location ?? "")];
}

export function sourceOf({ claim, from }: Held<{ original_id: string }>): Source {
  return { agent_id: from.agent_id, original_id: claim.original_id, ...(from.anima && { anima: from.anima }) };
}

/** Earlier first. */
export function byRecency(a: Envelope, b: Envelope): number {
  return (
    (a.position ?? 0) - (b.position ?? 0) || byText(a.anima ?? "", b.anima ?? "") || byText(a.agent_id, b.agent_id)
  );
}

/** By role, so that a list reads the same whoever played the roles. */
export function byAgent(a: Envelope, b: Envelope): number {
  return byText(a.agent_id, b.agent_id) || byRecency(a, b);
}

export function bySource(a: Held<{ original_id: string }>, b: Held<{ original_id: string }>): number {
  return byAgent(a.from, b.from) || byText(a.claim.original_id, b.claim.original_id);
}
