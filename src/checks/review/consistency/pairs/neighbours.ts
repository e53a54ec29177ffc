import { byText } from "../../../../text/strings.js";

interface Worded {
  /** Distinct, and sorted. */
  readonly terms: readonly string[];
}

export interface Neighbours<T> {
  /** The earlier of the two. */
  readonly a: T;
  readonly b: T;
  /** The weight of the terms that both have, over the weight of those that either has. */
  readonly likeness: number;
  /** The weight of the terms that both have. A term that only these two use weighs 1. */
  readonly shared: number;
}

/** How many of an item's rarest terms lead to its neighbours. Two items meet if they share two of them. */
const PREFIX = 6;
/** How many earlier items one key leads to. This is what bounds the work, however alike the items are. */
const WINDOW = 12;
/** In a short list no word is common enough to be a template's. */
const PRIOR = 20;

function termCounts(items: readonly Worded[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { terms } of items) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** The pairs at least this alike, in linear time. Terms weigh by rarity, so an opening that all share counts for nothing. */
export function* neighbours<T extends Worded>(items: readonly T[], least: number): Generator<Neighbours<T>> {
  const counts = termCounts(items);
  const countOf = (term: string) => counts.get(term) ?? 0;
  const rarity = (n: number) => Math.log((1 + (items.length + PRIOR) / Math.max(2, n)) / 2);
  const weights = new Map([...counts].map(([term, n]) => [term, rarity(n) / rarity(2)]));
  const weigh = (terms: readonly string[]) => terms.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
  const totals = items.map(({ terms }) => weigh(terms));
  const index = new Map<string, number[]>();
  for (const [at, b] of items.entries()) {
    const prefix = b.terms
      .filter((term) => countOf(term) > 1)
      .sort((x, y) => countOf(x) - countOf(y) || byText(x, y))
      .slice(0, PREFIX);
    // A common term leads to too many, but two of them together are rare again.
    const keys = prefix.flatMap((term, i) =>
      countOf(term) <= WINDOW ? term : prefix.slice(i + 1).map((other) => `${term} ${other}`),
    );
    const met = new Set<number>();
    for (const key of keys) {
      const earlier = index.get(key) ?? [];
      for (const other of earlier) met.add(other);
      if (earlier.push(at) > WINDOW) earlier.shift();
      index.set(key, earlier);
    }
    const own = new Set(b.terms);
    for (const other of met) {
      const a = items[other];
      if (!a) continue;
      let shared = 0;
      for (const term of a.terms) if (own.has(term)) shared += weights.get(term) ?? 0;
      const likeness = shared / ((totals[at] ?? 0) + (totals[other] ?? 0) - shared);
      if (likeness >= least) yield { a, b, likeness, shared };
    }
  }
}
