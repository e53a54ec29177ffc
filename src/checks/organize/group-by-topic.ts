import { PlanGraph } from "../../plan/graph.js";
import { wordsOf } from "../../plan/words.js";
import { listSome } from "../../text/strings.js";
import { keyOf } from "./phrases.js";
import type { OrganizeRule } from "./rule.js";
import { seriesOf, topicsOf } from "./topics.js";
import { type Wish, wishesOf } from "./wishes.js";

/** Stories about one thing that the rest are not about → a group named after it. It needs no code. */
export const groupByTopic: OrganizeRule = {
  name: "group-by-topic",
  propose(input) {
    const { plan, facts, say } = input;
    // Those are `group-by-entity`'s.
    const entities = new Set(
      facts.flatMap((it) => (it.kind === "entity" && it.verified ? keyOf(wordsOf(it.key)) : [])),
    );
    const graph = new PlanGraph(plan);
    const taken = new Set<Wish>();
    const wishes = wishesOf(input);
    const topics = [...topicsOf(wishes), ...seriesOf(wishes)].sort((a, b) => b.score - a.score);
    const proposals = topics.flatMap(({ key, label, members, score }) => {
      // A second name for much the same stories adds nothing.
      if (members.filter((wish) => taken.has(wish)).length * 2 >= members.length) return [];
      for (const wish of members) taken.add(wish);
      const group = { group_label: label, node_ids: members.map(({ node }) => node.id) };
      // Nor does a group of stories that say the same.
      const wordings = members.map(({ verbs, phrases }) =>
        keyOf([...(members.length > 2 ? verbs : []), ...phrases.flatMap(({ words }) => words)]),
      );
      const isRepeat = new Set(wordings).size === 1;
      if (entities.has(key) || isRepeat || graph.alreadyLabelled(group).length === members.length) return [];
      const verbs = listSome([...new Set(members.flatMap((wish) => wish.verbs))], 5, () => "…");
      const reason = say(
        `${members.length} stories are about "${label}"${verbs && ` (${verbs})`}, so they may be easier to design and plan together.`,
        `${members.length} 件のストーリーが「${label}」を扱っています${verbs && `（${verbs}）`}。まとめると設計も計画もしやすそうです。`,
      );
      return [{ ...group, reason, score }];
    });
    return { grouping_proposals: proposals };
  },
};
