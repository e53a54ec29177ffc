import { OWN_FORMAT } from "../../../spec/format.js";
import type { Say } from "../../../text/locale.js";
import { clip } from "../../../text/strings.js";
import type { ReviewRule } from "../rule.js";
import { hasCopy, repeats } from "./duplicate.js";
import type { Relation } from "./pairs/near.js";
import { aboutCluster } from "./pairs/remark.js";

export const nearDuplicate: ReviewRule = {
  name: "near-duplicate",
  severity: "P2",
  whenLong: "off",
  why: [
    "Of two statements that nearly agree, a reader cannot tell which one holds.",
    "ほとんど同じ記述が 2 つあると、どちらに従えばよいか分かりません。",
  ],
  fix: [
    "Merge them, or make plain why both are needed.",
    "1 つにまとめるか、両方が必要な理由が分かるように書いてください。",
  ],
  example: {
    bad: "- FR-001: The system shall email a receipt to the borrower of a tool.\n- FR-002: The system shall email a signed receipt to the borrower of a tool.",
    good: "- FR-001: The system shall let a member create a booking.\n- FR-002: The system shall let a member delete a booking.",
  },
  *check({ documents, say }) {
    for (const cluster of repeats(documents).filter((it) => !hasCopy(it))) {
      const { later, earlier, others, remark } = aboutCluster(cluster, say);
      const { relation } = cluster.links[0];
      // Two kinds of user often get the same story on purpose.
      if (relation.is === "role" && cluster.places[0]?.document.format !== OWN_FORMAT) continue;
      const difference = differenceIn(relation, say);
      yield {
        ...remark,
        category: "duplicate",
        description: say(
          `${later} says the same as ${earlier}, but for ${difference}.${others}`,
          `${later}は、${difference}を除いて${earlier}と同じ内容です。${others}`,
        ),
        fix:
          relation.is === "role"
            ? say(
                "Write one story for a role that covers them all.",
                "すべてに当てはまる役割で、1 つのストーリーにまとめてください。",
              )
            : say(
                "Decide which wording holds and keep that one. If both are needed, say when each applies.",
                "どちらの記述が正しいかを決めて 1 つにしてください。両方必要なら、それぞれが当てはまる場合を書いてください。",
              ),
        return_phase: 3,
      };
    }
  },
};

function differenceIn(relation: Relation, say: Say): string {
  const sides = "only" in relation ? relation.only.filter((words) => words.length > 0) : [];
  if (sides.length === 0) return say("the role", "役割");
  if (sides.flat().some(({ zone }) => zone === "reason")) return say("the reason", "理由");
  const texts = sides.map((words) => clip(words.map(({ word }) => word).join(" "), 60)).reverse();
  return say(`"${texts.join('" in place of "')}"`, `「${texts.join("」と「")}」の違い`);
}
