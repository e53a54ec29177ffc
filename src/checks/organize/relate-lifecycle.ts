import { PlanGraph } from "../../plan/graph.js";
import { wordSet } from "../../plan/words.js";
import { groupBy } from "../../text/collections.js";
import { clip } from "../../text/strings.js";
import { keyOf } from "./phrases.js";
import type { OrganizeRule } from "./rule.js";
import { type Kind, kindOf } from "./verbs.js";
import { PARTS, type Wish, wishesOf } from "./wishes.js";

const SURE = 0.86;
/** How surely a verb needs its thing to have been made here. What is only viewed may come from elsewhere. */
const NEEDS: Partial<Record<Kind, number>> = {
  change: SURE,
  remove: SURE,
  rename: SURE,
  copy: 0.8,
  archive: 0.8,
  approve: 0.8,
  assign: 0.72,
  view: 0.66,
};
/** Other ways for a thing to come into being. They are too loose to wait for, but leave a creator no longer the only one. */
const BRINGS = wordSet("publish import deposit generate enter make record save store build ingest set send");
/** Each story that says one of these means another thing by it. */
const VAGUE = wordSet(
  "thing item object entity element field value name text file link page section option feature change time date user metadata description",
);

/** A story that changes, removes or views a thing which just one other story creates → `depends_on`. */
export const relateLifecycle: OrganizeRule = {
  name: "relate-lifecycle",
  propose(input) {
    const { plan, say } = input;
    const wishes = wishesOf(input);
    const creates = (wish: Wish) => wish.verbs.some((verb) => kindOf(verb) === "create");
    const brings = (wish: Wish) => creates(wish) || wish.verbs.some((verb) => BRINGS.has(verb));
    const byHead = groupBy(wishes.filter(brings), ({ topic = [] }) => keyOf(topic.slice(-1)));
    const byName = groupBy(wishes.filter(brings), ({ topic = [] }) => keyOf(topic));
    const graph = new PlanGraph(plan);
    const served = new Map<Wish, number>();
    const proposals = wishes.flatMap((wish) => {
      const { node, verbs, topic = [] } = wish;
      const [head, need] = [
        keyOf(topic.slice(-1)),
        Math.max(0, ...verbs.map((verb) => NEEDS[kindOf(verb) ?? "create"] ?? 0)),
      ];
      if (need === 0 || head === "" || brings(wish)) return [];
      if (topic.length === 1 && (VAGUE.has(head) || PARTS.has(head))) return [];
      // "The form" may be any form, but "the consent form" is not "the order form".
      const fitting = (topic.length === 1 ? byHead : byName).get(keyOf(topic)) ?? [];
      const [maker] = fitting;
      if (!maker || !creates(maker) || fitting.length > 1 || keyOf(maker.topic ?? []) !== keyOf(topic)) return [];
      // "Add a song to a playlist" makes no song. Only taking it out again, or changing it there, waits for that.
      if (maker.verbs[0] === "add" && maker.phrases.some(({ after }) => after[0] === "to") && need < SURE) return [];
      const relation = { from_node_id: node.id, to_node_id: maker.node.id, relation_type: "depends_on" };
      const earlier = served.get(maker) ?? 0;
      served.set(maker, earlier + 1);
      if (graph.hasRelation(node.id, maker.node.id, "depends_on") || graph.closesCycle(relation)) return [];
      const [thing, using, making] = [topic.join(" "), clip(wish.means, 80), clip(maker.means, 80)];
      const reason = say(
        `"${using}" works on "${thing}", which only "${making}" creates, so it may be best started after that.`,
        `「${using}」で扱う「${thing}」を作るのは「${making}」だけです。その後に着手すると進めやすそうです。`,
      );
      return [{ ...relation, reason, score: need - 0.03 * earlier }];
    });
    return { relation_proposals: proposals };
  },
};
