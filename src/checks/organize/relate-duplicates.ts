import { PlanGraph } from "../../plan/graph.js";
import { storyFinder } from "./found.js";
import type { OrganizeRule } from "./rule.js";

const SCORES = new Map([
  ["duplicate", 1],
  ["near-duplicate", 0.88],
]);

/** Stories that the review found to say the same → each later one is related to the first. */
export const relateDuplicates: OrganizeRule = {
  name: "relate-duplicates",
  propose(input) {
    const { plan, findings, say } = input;
    const storyAt = storyFinder(input);
    const graph = new PlanGraph(plan);
    const proposals = findings.flatMap(({ id, rule, verified, evidence }) => {
      const score = SCORES.get(rule);
      if (!score || !verified) return [];
      // Two stories that share a criterion are still two stories.
      const told = evidence.flatMap((place) => {
        const found = storyAt(place);
        return found && !found.story.criteria.some((it) => it.line <= place.line && place.line <= it.endLine)
          ? found
          : [];
      });
      const first = told.at(-1);
      const relation_type = rule === "duplicate" && told.length === 2 ? "duplicates" : "related";
      return [...new Set(told)].flatMap((later, i) => {
        if (!first || later === first) return [];
        const [from, to] = [later.node_id, first.node_id];
        const isJoined = (type: string) => graph.hasRelation(from, to, type) || graph.hasRelation(to, from, type);
        if (isJoined("duplicates") || isJoined("related")) return [];
        const places = `${later.path}:${later.story.line}, ${first.path}:${first.story.line}`;
        const isCopy = relation_type === "duplicates";
        const reason = say(
          `Finding ${id} says that these two ask for ${isCopy ? "" : "nearly "}the same (${places}). Linking them could keep it from being built twice.`,
          `指摘 ${id} によると、この 2 件は${isCopy ? "" : "ほぼ"}同じ内容です（${places}）。関連付けておくと、二重の実装を防げそうです。`,
        );
        return [{ from_node_id: from, to_node_id: to, relation_type, reason, score: score - 0.05 * i }];
      });
    });
    return { relation_proposals: proposals };
  },
};
