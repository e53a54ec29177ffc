/** The part of the plan that a diff touches, without the diff and with it. */
import { additionsOf } from "../plan/apply.js";
import { isDependency, keyOfGroup, keyOfRelation } from "../plan/keys.js";
import type { Diff, Plan, PlanNode, Relation, ShownDiff, StoredDiff } from "../plan/shapes.js";
import { clausesOf } from "../spec/clauses.js";
import { groupBy } from "../text/collections.js";
import type { Say } from "../text/locale.js";
import { clip, fold, listSome, oneLine } from "../text/strings.js";

/** How many of the children or relations that a node has already are shown. */
const AROUND = 5;

/** A story without a heading has its first words for a title. Those are mostly "As a …", so the whole wish is shown. */
export function captionOf({ id, title, context }: PlanNode): string {
  const isCut = title.endsWith("…") && context.startsWith(title.slice(0, -1));
  const wish = isCut ? clausesOf(context).means : undefined;
  const at = wish ? context.indexOf(wish) : -1;
  const words = wish && at >= 0 ? context.slice(0, at + wish.length) : isCut ? context : title;
  return oneLine(`${id}  ${clip(words, 160)}`);
}

export function relationWord(type: string, say: Say): string {
  return isDependency(type) ? say("waits for", "依存先") : type;
}

function tree(root: string, leaves: readonly string[]): string[] {
  return [oneLine(root), ...leaves.map((leaf, i) => `${i < leaves.length - 1 ? "├──" : "└──"} ${oneLine(leaf)}`)];
}

export function withPreviews(diffs: readonly StoredDiff[], plan: Plan, say: Say): ShownDiff[] {
  const nodes = new Map(plan.nodes.map((node) => [node.id, node]));
  const children = groupBy(plan.nodes, (node) => node.parent_id);
  const outgoing = groupBy(plan.relations, (it) => it.from_node_id);
  const groups = groupBy(plan.groups, (group) => fold(group.group_label));
  const line = (id: string) => {
    const node = nodes.get(id);
    return node ? captionOf(node) : oneLine(`${id}  ${say("(not in the plan)", "（プランにありません）")}`);
  };
  const some = (lines: readonly string[], n = lines.length - AROUND) =>
    n > 0 ? [...lines.slice(0, AROUND), say(`and ${n} more`, `ほか ${n} 件`)] : lines;

  const sidesOf = (diff: Diff, isApplied: boolean): Pick<ShownDiff, "before" | "after"> => {
    switch (diff.type) {
      case "decomposition": {
        const [root, all] = [line(diff.target_node_id), children.get(diff.target_node_id) ?? []];
        const added = additionsOf(diff, nodes).nodes;
        const isOwn = (node: PlanNode) => isApplied && added.some(({ title }) => title === node.title);
        const others = some(all.filter((node) => !isOwn(node)).map(captionOf));
        const fresh = added.map(({ title }) => `+ ${title}`);
        return { before: tree(root, others), after: tree(root, [...others, ...fresh]) };
      }
      case "grouping": {
        const { group_label: label, node_ids } = diff.change;
        const name = say(`Group "${label}"`, `グループ「${label}」`);
        const namesakes = (groups.get(fold(label)) ?? [])
          .filter((group) => !isApplied || keyOfGroup(group) !== keyOfGroup(diff.change))
          .map((group) => oneLine(`${name}: ${listSome(group.node_ids, AROUND, (n) => ` +${n}`)}`));
        const members = [...new Set(node_ids)].map(line);
        return { before: [...namesakes, ...members], after: [...namesakes, ...tree(`+ ${name}`, members)] };
      }
      case "relation": {
        const { from_node_id: from, to_node_id: to } = diff.change;
        const arrow = (it: Relation) => `${relationWord(it.relation_type, say)} → ${line(it.to_node_id)}`;
        const isOwn = (it: Relation) => isApplied && keyOfRelation(it) === keyOfRelation(diff.change);
        const others = some((outgoing.get(from) ?? []).filter((it) => !isOwn(it)).map(arrow));
        return {
          before: [...tree(line(from), others), line(to)],
          after: tree(line(from), [...others, `+ ${arrow(diff.change)}`]),
        };
      }
    }
  };
  return diffs.map((diff) => ({ ...diff, ...sidesOf(diff, diff.status === "applied") }));
}
