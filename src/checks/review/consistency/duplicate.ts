import type { Document } from "../../../spec/document.js";
import type { ReviewRule } from "../rule.js";
import { type Cluster, clustersOf } from "./pairs/clusters.js";
import { linksOf } from "./pairs/links.js";
import { aboutCluster } from "./pairs/remark.js";

export const duplicate: ReviewRule = {
  name: "duplicate",
  severity: "P1",
  why: [
    "What is asked twice is estimated and built twice, and an edit reaches only one of the copies.",
    "同じ要求が 2 つあると二重に見積もられ、修正も片方にしか反映されません。",
  ],
  fix: [
    "Keep one and delete the rest, or write out how they differ.",
    "1 つだけ残して削除するか、違いが分かるように書き直してください。",
  ],
  example: {
    bad: "- FR-001: The system shall send a reminder within 60 seconds.\n- FR-002: The system must send a reminder within 1 minute.",
    good: "- FR-001: The system shall export loans as CSV.\n- FR-002: The system shall export loans as PDF.",
  },
  *check({ documents, say }) {
    for (const cluster of repeats(documents).filter(hasCopy)) {
      const { later, earlier, others, remark } = aboutCluster(cluster, say);
      yield {
        ...remark,
        category: "duplicate",
        description: say(`${later} repeats ${earlier}.${others}`, `${later}は、${earlier}と同じ内容です。${others}`),
        fix: say(
          `Keep ${earlier} and delete what repeats it. If something else was meant, write out the difference.`,
          `${earlier}を残し、重複を削除してください。別の内容のつもりなら、違いを書き分けてください。`,
        ),
        return_phase: 4,
      };
    }
  },
};

/** Copies and near-copies of one statement are one cluster, and so one finding of one of the two rules. */
export function repeats(documents: readonly Document[]): Cluster[] {
  return clustersOf(linksOf(documents).filter(({ relation }) => relation.is !== "clash"));
}

export function hasCopy({ links }: Cluster): boolean {
  return links.some(({ relation }) => relation.is === "same");
}
