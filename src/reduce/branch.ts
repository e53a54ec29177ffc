import { groupBy } from "../text/collections.js";
import { byText, fold } from "../text/strings.js";
import { bareWords, faultOf, isCluster } from "./fingerprint.js";
import type { FindingDraft } from "./shapes.js";

/** Pairs each item with at most one earlier one, by the first key that they share. Gives the items that are left. */
export function unpaired<T>(items: readonly T[], earlier: readonly T[], keys: readonly ((item: T) => string)[]): T[] {
  let [left, free] = [[...items], [...earlier]];
  for (const keyOf of keys) {
    const waiting = groupBy(free, keyOf);
    left = left.filter((item) => waiting.get(keyOf(item))?.pop() === undefined);
    free = [...waiting.values()].flat();
  }
  return left;
}

/** Those of the rules' findings that the rules did not make before the branch, in this file or in one since renamed. */
export function notFoundBefore<Draft extends FindingDraft>(now: readonly Draft[], before: readonly FindingDraft[]) {
  const exact = ({ rule, severity, subject }: FindingDraft) => JSON.stringify([rule, severity, fold(subject)]);
  const loose = (draft: FindingDraft) => JSON.stringify([draft.severity, faultOf({ ...draft, origin: "rule" })]);
  const placed = (keyOf: typeof exact) => (draft: FindingDraft) => keyOf(draft) + draft.evidence[0]?.path;
  const fresh = new Set(unpaired<FindingDraft>(now, before, [placed(exact), placed(loose), exact, loose]));

  // What is left of a cluster once the branch has mended a part of it is no new fault.
  const membersOf = ({ rule, evidence }: FindingDraft) => evidence.map(({ quote }) => `${rule} ${bareWords(quote)}`);
  const clusters = before.filter(isCluster).map((draft) => ({ draft, members: new Set(membersOf(draft)) }));
  const holding = groupBy(
    clusters.flatMap((cluster) => [...cluster.members].map((member) => ({ member, cluster }))),
    ({ member }) => member,
  );
  const isRemnant = (draft: FindingDraft) => {
    const members = membersOf(draft);
    return holding
      .get(members[0] ?? "")
      ?.some(
        ({ cluster }) =>
          cluster.draft.evidence.length > members.length &&
          byText(cluster.draft.severity, draft.severity) <= 0 &&
          members.every((member) => cluster.members.has(member)),
      );
  };
  return now.filter((draft) => fresh.has(draft) && !(isCluster(draft) && isRemnant(draft)));
}
