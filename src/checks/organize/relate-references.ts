import { isDependency, nameKey } from "../../plan/keys.js";
import type { Reference } from "../../spec/document.js";
import { groupBy } from "../../text/collections.js";
import type { Say } from "../../text/locale.js";
import { byText, fold } from "../../text/strings.js";
import type { OrganizeRule, PlannedStory } from "./rule.js";

/** A story that names another → `depends_on` if one waits for the other, and `related` for a mere mention. */
export const relateReferences: OrganizeRule = {
  name: "relate-references",
  propose({ plan, stories, say }) {
    const find = finder(stories);
    const links = stories.flatMap((story) =>
      story.story.references.flatMap((reference) => {
        const other = find(reference.id, story.path);
        return other && other.node_id !== story.node_id ? [proposalOf(story, other, reference, say)] : [];
      }),
    );
    const waits = new Set<string>();
    const joined = new Set<string>();
    const isNew = ({ from_node_id: from, to_node_id: to, relation_type: type }: (typeof plan.relations)[number]) => {
      const [arrow, pair] = [JSON.stringify([from, to]), JSON.stringify([from, to].sort(byText))];
      const fresh = isDependency(type) ? !waits.has(arrow) : !joined.has(pair);
      if (isDependency(type)) waits.add(arrow);
      joined.add(pair);
      return fresh;
    };
    plan.relations.forEach(isNew);
    // Dependencies go first, since a mention adds nothing to two stories that are already joined.
    const dependencies = links.filter((link) => isDependency(link.relation_type));
    const mentions = links.filter((link) => !isDependency(link.relation_type));
    return { relation_proposals: [...dependencies, ...mentions].filter(isNew) };
  },
};

/** The story of that id in the same document, or else in the one other document that has it. */
function finder(stories: readonly PlannedStory[]): (id: string, path: string) => PlannedStory | undefined {
  // `US-001` and `us1` are one id; `1.2` and `12` are not.
  const keyOf = (id: string) =>
    fold(id)
      .split(/(\d+)/)
      .map((part, i) => (i % 2 === 1 ? part.replace(/^0+(?=\d)/, "") : nameKey(part)))
      .join(" ");
  const named = stories.filter(({ story }) => story.id !== null);
  const byId = groupBy(named, ({ story }) => keyOf(story.id ?? ""));
  const byPath = new Map([...byId].map(([id, same]) => [id, groupBy(same, (story) => story.path)]));
  return (id, path) => {
    const documents = byPath.get(keyOf(id));
    return documents?.get(path)?.[0] ?? (documents?.size === 1 ? byId.get(keyOf(id))?.[0] : undefined);
  };
}

function proposalOf(story: PlannedStory, other: PlannedStory, { type, id, line }: Reference, say: Say) {
  const [name, place] = [story.story.id ?? story.node_id, `${story.path}:${line}`];
  const [from, to] = type === "blocks" ? [other, story] : [story, other];
  const reasons = {
    depends_on: say(
      `${name} says that it depends on ${id} (${place}), so it may be best started after that.`,
      `${name} は ${id} に依存すると書かれています（${place}）。${id} の後に着手すると進めやすそうです。`,
    ),
    blocks: say(
      `${name} says that it blocks ${id} (${place}), so ${id} may be best started after it.`,
      `${name} は ${id} をブロックすると書かれています（${place}）。${id} はその後に着手すると進めやすそうです。`,
    ),
    mentions: say(
      `${name} mentions ${id} (${place}), so a change to one may touch the other.`,
      `${name} は ${id} に言及しています（${place}）。一方の変更がもう一方に影響するかもしれません。`,
    ),
  };
  const relation_type = type === "mentions" ? "related" : "depends_on";
  const score = type === "mentions" ? 0.7 : 0.9;
  return { from_node_id: from.node_id, to_node_id: to.node_id, relation_type, reason: reasons[type], score };
}
