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
  // `heldBy` is the latest item that has the term, so that weighing a pair looks nothing up.
  const entries = new Map([...counts].map(([term, n]) => [term, { weight: rarity(n) / rarity(2), heldBy: -1 }]));
  const weighed = items.map((item) => {
    const terms = item.terms.flatMap((term) => entries.get(term) ?? []);
    return { item, terms, total: terms.reduce((sum, { weight }) => sum + weight, 0), metBy: -1 };
  });
  const index = new Map<string, typeof weighed>();
  for (const [at, own] of weighed.entries()) {
    const b = own.item;
    const prefix = b.terms
      .filter((term) => countOf(term) > 1)
      .sort((x, y) => countOf(x) - countOf(y) || byText(x, y))
      .slice(0, PREFIX);
    // A common term leads to too many, but two of them together are rare again.
    const keys = prefix.flatMap((term, i) =>
      countOf(term) <= WINDOW ? term : prefix.slice(i + 1).map((other) => `${term} ${other}`),
    );
    for (const term of own.terms) term.heldBy = at;
    for (const key of keys) {
      const earlier = index.get(key) ?? [];
      for (const other of earlier) {
        if (other.metBy === at) continue;
        other.metBy = at;
        const shared = other.terms.reduce((sum, { weight, heldBy }) => (heldBy === at ? sum + weight : sum), 0);
        const likeness = shared / (own.total + other.total - shared);
        if (likeness >= least) yield { a: other.item, b, likeness, shared };
      }
      if (earlier.push(own) > WINDOW) earlier.shift();
      index.set(key, earlier);
    }
  }
}
