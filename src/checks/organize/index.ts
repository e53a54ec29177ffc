import { InputError } from "../../errors.js";
import type { OrganizerReport } from "../../plan/shapes.js";
import { uniqueBy } from "../../text/collections.js";
import { count } from "../../text/locale.js";
import { suggest } from "../../text/suggest.js";
import { groupByEntity } from "./group-by-entity.js";
import { groupByTopic } from "./group-by-topic.js";
import { relateDuplicates } from "./relate-duplicates.js";
import { relateLifecycle } from "./relate-lifecycle.js";
import { relateReferences } from "./relate-references.js";
import type { OrganizeInput } from "./rule.js";
import { splitCompound } from "./split-compound.js";
import { splitOversize } from "./split-oversize.js";

const RULES = [
  splitOversize,
  splitCompound,
  groupByEntity,
  groupByTopic,
  relateReferences,
  relateDuplicates,
  relateLifecycle,
];

/** Each further proposal of a rule counts this much less, so that no one rule fills the list. */
const FATIGUE = 0.015;

export const ORGANIZE_RULES: readonly string[] = RULES.map((rule) => rule.name);

/** What the named rules propose for the plan. Each proposal has a `rank`, from 1 for the best. */
export function runOrganizeRules(names: readonly string[], input: OrganizeInput): OrganizerReport {
  const unknown = names.find((name) => !ORGANIZE_RULES.includes(name));
  if (unknown !== undefined) {
    throw new InputError("unknown_rule", `"${unknown}" is not an organizer rule. ${suggest(unknown, ORGANIZE_RULES)}`);
  }
  const nodes = new Set(input.plan.nodes.map((node) => node.id));
  const stories = input.stories.filter((story) => nodes.has(story.node_id));
  const parts = RULES.filter((rule) => names.includes(rule.name)).map((rule) => rule.propose({ ...input, stories }));
  // Where two rules would split one story or join the same two, the earlier rule has it.
  const kept = {
    splits: uniqueBy(
      parts.flatMap((part) => tiring(part.decomposition_proposals)),
      (it) => it.target_node_id,
    ),
    groups: parts.flatMap((part) => tiring(part.grouping_proposals)),
    relations: uniqueBy(
      parts.flatMap((part) => tiring(part.relation_proposals)),
      (it) => JSON.stringify([it.from_node_id, it.to_node_id]),
    ),
  };
  const ranks = new Map(bestFirst<{ score: number }>(Object.values(kept).flat()).map((it, i) => [it, i + 1]));
  const ranked = <T extends { score: number }>(list: readonly T[]) =>
    bestFirst(list).map((it) => {
      const { score: _score, ...proposal } = it;
      return { ...proposal, rank: ranks.get(it) };
    });
  const [splits, groups, relations] = [ranked(kept.splits), ranked(kept.groups), ranked(kept.relations)];
  return {
    decomposition_proposals: splits,
    grouping_proposals: groups,
    relation_proposals: relations,
    summary: input.say(
      `From ${count(stories.length, "story", "stories")}, the rules suggest ${count(splits.length, "split")}, ` +
        `${count(groups.length, "group")} and ${count(relations.length, "relation")}.`,
      `ストーリー ${stories.length} 件について、ルールからの提案は分解 ${splits.length} 件、` +
        `グループ ${groups.length} 件、関係 ${relations.length} 件です。`,
    ),
  };
}

function bestFirst<T extends { score: number }>(list: readonly T[]): T[] {
  return list.toSorted((a, b) => b.score - a.score);
}

function tiring<T extends { score: number }>(list: readonly T[] = []): T[] {
  return bestFirst(list).map((it, i) => ({ ...it, score: it.score - FATIGUE * i }));
}
