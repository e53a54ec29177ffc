import { PlanGraph } from "../../plan/graph.js";
import type { Fact } from "../../reduce/shapes.js";
import { groupBy } from "../../text/collections.js";
import type { Say } from "../../text/locale.js";
import { listSome } from "../../text/strings.js";
import type { OrganizeRule, PlannedStory } from "./rule.js";
import { subjectFinder } from "./subjects.js";

/** From this many stories on, a group of nearly all of them sorts nothing. */
const SIZEABLE = 6;
const NEARLY_ALL = 0.8;

/** Two or more stories that are mainly about one entity of the code → a group named after it. */
export const groupByEntity: OrganizeRule = {
  name: "group-by-entity",
  propose({ plan, stories, facts, say }) {
    const subjectsOf = subjectFinder(facts.filter((fact) => fact.kind === "entity" && fact.verified));
    const ranked = stories.map((story) => ({ story, subjects: subjectsOf(story.story) }));
    const sorted = (without?: Fact) => groupBy(ranked, ({ subjects }) => subjects.find((it) => it !== without));
    const isTooWide = (size: number) => stories.length >= SIZEABLE && size > stories.length * NEARLY_ALL;
    // Stories that all share the product's main entity may still differ in their second.
    const everywhere = [...sorted()].find(([, members]) => isTooWide(members.length))?.[0];
    const graph = new PlanGraph(plan);
    const proposals = [...sorted(everywhere)].flatMap(([entity, found]) => {
      const members = found.map(({ story }) => story);
      if (!entity || members.length < 2 || isTooWide(members.length)) return [];
      const group = { group_label: entity.key, node_ids: members.map((story) => story.node_id) };
      if (graph.alreadyLabelled(group).length === members.length) return [];
      return [{ ...group, reason: reasonOf(entity, members, say), score: 0.91 + Math.min(members.length, 8) / 400 }];
    });
    return { grouping_proposals: proposals.sort((a, b) => b.node_ids.length - a.node_ids.length) };
  },
};

function reasonOf({ key, evidence: [proof] }: Fact, members: readonly PlannedStory[], say: Say): string {
  const places = members.map(({ path, story }) => `${path}:${story.line}`);
  const at = proof && `${proof.path}:${proof.line}`;
  return say(
    `${members.length} stories are mainly about the entity "${key}"${at ? ` (${at})` : ""}, ` +
      `so they may be easier to plan together: ${listSome(places, 3)}.`,
    `${members.length} 件のストーリーが主にエンティティ「${key}」${at ? `（${at}）` : ""}を扱っています。` +
      `まとめると計画しやすそうです: ${listSome(places, 3, (n) => ` ほか ${n} 件`)}。`,
  );
}
