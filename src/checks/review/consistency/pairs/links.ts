import type { Document } from "../../../../spec/document.js";
import { groupBy, uniqueBy } from "../../../../text/collections.js";
import { remembered } from "../../../../text/remembered.js";
import { fold } from "../../../../text/strings.js";
import type { Link } from "./clusters.js";
import { CLOSE, gradeOf } from "./grade.js";
import { withoutHabits } from "./habits.js";
import { type Neighbours, neighbours } from "./neighbours.js";
import { relationOf } from "./relation.js";
import { type Saying, sayingsOf, tokensIn } from "./sayings.js";

const LEAST_LIKENESS = 0.4;
/** How many of its nearest earlier neighbours each saying is compared with word by word. */
const NEAREST = 3;
/** More figures than this in the same words are a table of cases. */
const MAX_VARIANTS = 3;

/** Three rules read the links, which are found once. */
export const linksOf = remembered((documents: readonly Document[]): readonly Link[] =>
  withoutHabits(findLinks(sayingsOf(documents))),
);

function findLinks(all: readonly Saying[]): Link[] {
  const sayings = all.filter(({ terms }) => terms.length > 0);
  const links: Link[] = [];
  const tried = new Set<number>();
  const link = (a: Saying, b: Saying, closeness?: Parameters<typeof gradeOf>[3]) => {
    const pair = a.order * all.length + b.order;
    if (tried.has(pair) || a.story === b.item) return;
    tried.add(pair);
    const isVerbatim = a.title === b.title && wordsOf(a) === wordsOf(b);
    const relation = isVerbatim ? ({ is: "same" } as const) : relationOf(a, b);
    const severity = relation && gradeOf(a, b, relation, closeness);
    if (relation && severity) links.push({ a, b, relation, severity });
  };

  for (const alike of groupBy(sayings, ({ terms }) => terms.join(" ")).values()) {
    if (alike.length > 1) for (const [a, b] of pairsAmong(alike)) link(a, b);
  }
  for (const feature of groupBy(sayings, (saying) => saying.feature).values()) {
    const distinct = uniqueBy(feature, ({ terms }) => terms.join(" "));

    for (const near of groupBy(worthReading(neighbours(distinct, LEAST_LIKENESS)), ({ b }) => b).values()) {
      for (const pair of near.sort((x, y) => y.likeness - x.likeness).slice(0, NEAREST)) {
        link(pair.a, pair.b, pair);
      }
    }
  }
  return links;
}

/** Comparing word by word is the costly step. Only requirements are ever linked from further apart than this. */
function* worthReading(pairs: Iterable<Neighbours<Saying>>): Generator<Neighbours<Saying>> {
  for (const pair of pairs) {
    const { a, b, likeness } = pair;
    if (a.kind === b.kind && (a.kind === "requirement" || likeness >= CLOSE)) yield pair;
  }
}

function wordsOf({ passages }: Saying): string {
  return passages.map(([text]) => text).join("\n");
}

/** Of sayings with the very same terms, enough pairs to join every copy and to meet every clash, and no more. */
function* pairsAmong(alike: readonly Saying[]): Generator<[Saying, Saying]> {
  const figures = new Map(alike.map((it) => [it, JSON.stringify(tokensIn(it).flatMap((t) => t.quantity ?? []))]));
  const scopes = [(it: Saying) => it.story ?? it.document, (it: Saying) => it.feature, () => ""];
  for (const scope of scopes) {
    for (const together of groupBy<Saying, unknown>(alike, scope).values()) {
      if (together.length === 1) continue;
      const variants = [...groupBy(together, (it) => figures.get(it)).values()];
      for (const variant of variants) {
        const wordings = [...groupBy(variant, (it) => fold(`${it.title} ${wordsOf(it)}`)).values()];
        for (const copies of wordings) yield* nearby(copies, 1);
        yield* nearby(firsts(wordings), MAX_VARIANTS);
      }
      if (variants.length <= MAX_VARIANTS) yield* nearby(together, MAX_VARIANTS);
    }
  }
}

function firsts(groups: readonly (readonly [Saying, ...Saying[]])[]): Saying[] {
  return groups.map(([first]) => first);
}

function* nearby(sayings: readonly Saying[], reach: number): Generator<[Saying, Saying]> {
  for (const [i, b] of sayings.entries()) for (const a of sayings.slice(Math.max(0, i - reach), i)) yield [a, b];
}
