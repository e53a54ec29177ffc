import type { Severity } from "../../../../reduce/shapes.js";
import { groupBy } from "../../../../text/collections.js";
import { byText } from "../../../../text/strings.js";
import type { Relation } from "./near.js";
import type { Saying } from "./sayings.js";

/** Two sayings that repeat or contradict each other. `b` is the later. */
export interface Link {
  readonly a: Saying;
  readonly b: Saying;
  readonly relation: Relation;
  readonly severity: Severity;
}

export interface Cluster {
  /** The gravest first. */
  readonly links: readonly [Link, ...Link[]];
  /** In the order of the documents. */
  readonly places: readonly Saying[];
}

/** The groups of sayings that the links join. */
export function clustersOf(links: readonly Link[]): Cluster[] {
  const parents = new Map<Saying, Saying>();
  const rootOf = (saying: Saying) => {
    let root = saying;
    for (let up = parents.get(root); up; up = parents.get(root)) {
      parents.set(root, parents.get(up) ?? up);
      root = up;
    }
    return root;
  };
  for (const { a, b } of links) {
    const [x, y] = [rootOf(a), rootOf(b)];
    if (x !== y) parents.set(y, x);
  }
  const inOrder = links.toSorted((x, y) => x.b.order - y.b.order || x.a.order - y.a.order);
  return [...groupBy(inOrder, ({ a }) => rootOf(a)).values()].map((joined) => ({
    places: [...new Set(joined.flatMap(({ a, b }) => [a, b]))].sort((x, y) => x.order - y.order),
    links: joined.sort((x, y) => byText(x.severity, y.severity)),
  }));
}
