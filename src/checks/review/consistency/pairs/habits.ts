import { groupBy } from "../../../../text/collections.js";
import { clustersOf, type Link } from "./clusters.js";

/** Drops the links that only the whole shows to be no fault of their own. */
export function withoutHabits(links: readonly Link[]): Link[] {
  const dropped = new Set([...echoes(links), ...siblings(links)]);
  return links.filter((link) => !dropped.has(link));
}

/** A criterion in several stories is a definition of done, or else came with a story that is itself reported. */
function* echoes(links: readonly Link[]): Generator<Link> {
  const twins = clustersOf(links.filter(({ a, b }) => a.kind === "story" && b.kind === "story"));
  const twinsOf = new Map(twins.flatMap((cluster) => cluster.places.map(({ story }) => [story, cluster] as const)));
  const across = links.filter(
    ({ a, b, relation }) => a.kind === "criterion" && a.story !== b.story && relation.is === "same",
  );
  for (const { places, links } of clustersOf(across)) {
    for (const link of links) {
      const cluster = twinsOf.get(link.a.story);
      if (places.length > 2 || (cluster && cluster === twinsOf.get(link.b.story))) yield link;
    }
  }
}

/** Where one word gives way to several others, or one exchange recurs, the author is listing cases. */
function* siblings(links: readonly Link[]): Generator<Link> {
  const slots = links.flatMap((link) => {
    const { a, b, relation } = link;
    if (!("only" in relation) || relation.only.flat().some(({ zone }) => zone === "reason")) return [];
    const [left = "", right = ""] = relation.only.map((words) => words.map(({ term }) => term).join(" "));
    const keys = [`${a.order} ${left}`, `${b.order} ${right}`];
    if (relation.is === "swap") keys.push(`${a.feature} ${[left, right].sort().join("|")}`);
    return keys.map((key) => ({ link, key }));
  });
  for (const alike of groupBy(slots, ({ key }) => key).values()) {
    if (alike.length > 1) yield* alike.map(({ link }) => link);
  }
}
