/** From the review's findings to the plan's nodes. */
import { isFinished } from "../../plan/status.js";
import type { Evidence } from "../../reduce/shapes.js";
import { groupBy, uniqueBy } from "../../text/collections.js";
import type { OrganizeInput, PlannedStory } from "./rule.js";

/** Gives the story at a place, unless its node is finished. */
export function storyFinder({ plan, stories }: OrganizeInput): (place: Evidence) => PlannedStory | undefined {
  const finished = new Set(plan.nodes.flatMap((node) => (isFinished(node.status) ? node.id : [])));
  const byPath = groupBy(stories, (story) => story.path);
  for (const list of byPath.values()) list.sort((a, b) => a.story.line - b.story.line);
  return ({ path, line }) => {
    const list = byPath.get(path) ?? [];
    let [low, high] = [0, list.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((list[middle]?.story.line ?? 0) <= line) low = middle + 1;
      else high = middle;
    }
    const last = list[low - 1];
    return last && line <= last.story.endLine && !finished.has(last.node_id) ? last : undefined;
  };
}

/** The open, childless stories that a verified finding of this rule is about. */
export function splittable(input: OrganizeInput, name: string) {
  const storyAt = storyFinder(input);
  const nodes = new Map(input.plan.nodes.map((node) => [node.id, node]));
  const parents = new Set(input.plan.nodes.map((node) => node.parent_id));
  const all = input.findings.flatMap(({ id, rule, verified, evidence: [proof] }) => {
    const found = rule === name && verified && proof ? storyAt(proof) : undefined;
    const node = found && !parents.has(found.node_id) ? nodes.get(found.node_id) : undefined;
    return found && node ? [{ node, story: found.story, finding: id, place: `${proof?.path}:${proof?.line}` }] : [];
  });
  return uniqueBy(all, (it) => it.node);
}
