import { CSV, OWN_FORMAT } from "../../../spec/format.js";
import type { Say } from "../../../text/locale.js";
import type { ReviewRule } from "../rule.js";
import { clustersOf } from "./pairs/clusters.js";
import type { Clash } from "./pairs/difference.js";
import { linksOf } from "./pairs/links.js";
import { aboutCluster } from "./pairs/remark.js";

export const contradiction: ReviewRule = {
  name: "contradiction",
  severity: "P0",
  blocksIn: [OWN_FORMAT, "plain", CSV],
  why: [
    "Where two statements differ only in a number or a negation, whoever builds it must guess which is meant.",
    "数値や否定だけが違う記述が 2 つあると、作る人はどちらが正しいかを推測するしかありません。",
  ],
  fix: [
    "Decide which holds and delete the other, or say when each applies.",
    "どちらが正しいかを決めて片方を削除するか、それぞれが当てはまる条件を書いてください。",
  ],
  example: {
    bad: "- FR-001: A loan shall end after 14 days.\n- FR-002: A loan shall end after 3 weeks.",
    good: "- FR-001: When a member borrows, the loan shall end after 14 days.\n- FR-002: When a school borrows, the loan shall end after 3 weeks.",
  },
  *check({ documents, say }) {
    const links = linksOf(documents);
    const clashes = links.filter(({ relation }) => relation.is === "clash");
    // A copy of either side takes part in the conflict.
    const copies = links.filter(({ relation }) => relation.is === "same");
    for (const { places, links: joined } of clustersOf([...clashes, ...copies])) {
      const gravest = joined.find(({ relation }) => relation.is === "clash");
      if (gravest?.relation.is !== "clash") continue;
      const { later, earlier, others, remark } = aboutCluster({ places, links: [gravest] }, say);
      const difference = differenceIn(gravest.relation.clash, say);
      yield {
        ...remark,
        category: "conflict",
        description: say(
          `${later} conflicts with ${earlier}: ${difference}.${others}`,
          `${later}は、${earlier}と食い違っています（${difference}）。${others}`,
        ),
        fix: say(
          "Decide which holds, and correct or delete the other. If both hold, add the condition that tells them apart.",
          "どちらが正しいかを決め、もう一方を直すか削除してください。両方正しいなら、区別する条件を書き足してください。",
        ),
        return_phase: 2,
      };
    }
  },
};

function differenceIn({ about, zone, sides: [earlier, later] }: Clash, say: Say): string {
  if (about !== "denial") {
    return say(`"${later?.word}" against "${earlier?.word}"`, `「${later?.word}」と「${earlier?.word}」`);
  }
  return zone === "condition"
    ? say("opposite conditions lead to the same result", "逆の条件で同じ結果になります")
    : say("one denies what the other asks", "一方が求めることを、もう一方が否定しています");
}
