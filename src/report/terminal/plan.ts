import { linked } from "../../plan/order.js";
import { type Blocked, readinessOf } from "../../plan/readiness.js";
import type { Plan, PlanNode, ShownDiff, StoredDiff } from "../../plan/shapes.js";
import { isFinished } from "../../plan/status.js";
import { groupBy } from "../../text/collections.js";
import { andMore, count, type Say } from "../../text/locale.js";
import { listSome, oneLine } from "../../text/strings.js";
import { diffTitle, shortId } from "../diffs.js";
import { captionOf, relationWord } from "../preview.js";
import { drawTree } from "./tree.js";

/** Unless the whole is asked for: the lines of the tree, and of each list below it. */
const TREE_LINES = 200;
const LIST_LINES = 15;

export function planText(plan: Plan, say: Say, { whole = true } = {}): string[] {
  const { nodes, groups } = plan;
  if (nodes.length === 0) {
    return [
      say(
        "The plan is empty. `animaworks run`, `animaworks plan import FILE` or `animaworks plan add TITLE` fills it.",
        "プランは空です。`animaworks run`、`animaworks plan import FILE`、`animaworks plan add TITLE` のいずれかで作成できます。",
      ),
    ];
  }
  const section = (heading: string, lines: readonly string[]) => {
    const shown = lines.slice(0, whole ? undefined : LIST_LINES).map((line) => `  ${oneLine(line)}`);
    const rest = lines.length - shown.length;
    return lines.length === 0
      ? []
      : ["", `${heading} (${lines.length})`, ...shown, ...leftOut(rest, say).map((it) => `  ${it}`)];
  };
  const { ready, blocked } = readinessOf(plan);
  const { prerequisitesOf } = linked(plan);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const readyLine = (node: PlanNode) => {
    const gone = some(
      prerequisitesOf(node).flatMap(({ id, status }) => (status === "DONE" ? [] : id)),
      say,
    );
    return captionOf(node) + (gone && say(`  (waited for ${gone}, now cancelled)`, `  （依存先 ${gone} は中止済み）`));
  };
  const blockedLine = (it: Blocked) => `${captionOf(byId.get(it.id) as PlanNode)}  ← ${causeOf(it, say)}`;
  // A cycle never clears by itself, so it must not be among the lines left out.
  const held = blocked.toSorted((a, b) => Number(b.cycle) - Number(a.cycle));
  const finished = nodes.filter((node) => isFinished(node.status)).length;
  return [
    ...treeOf(plan, whole ? Number.POSITIVE_INFINITY : TREE_LINES, say),
    ...section(
      say("Groups", "グループ"),
      groups.map(({ group_label: label, node_ids: ids }) => `${label}: ${whole ? ids.join(", ") : some(ids, say)}`),
    ),
    ...section(say("Ready to start", "着手できます"), ready.flatMap((id) => byId.get(id) ?? []).map(readyLine)),
    ...section(say("Blocked", "ブロック中"), held.map(blockedLine)),
    "",
    say(
      `${count(nodes.length, "node")}: ${finished} finished, ${ready.length} ready to start, ${blocked.length} blocked.`,
      `ノード ${nodes.length} 件: 終了 ${finished} 件、着手可能 ${ready.length} 件、ブロック中 ${blocked.length} 件。`,
    ),
  ];
}

function some(ids: readonly string[], say: Say): string {
  return listSome(ids, 6, andMore(say));
}

function leftOut(n: number, say: Say): string[] {
  const line = say(`… and ${n} more (\`animaworks plan --all\`)`, `… ほか ${n} 件（\`animaworks plan --all\`）`);
  return n > 0 ? [line] : [];
}

/** As many whole levels as fit. If the top one alone is too long, its first unfinished nodes. */
function treeOf(plan: Plan, room: number, say: Say): string[] {
  const { childrenOf } = linked(plan);
  const top = plan.nodes.filter((node) => node.parent_id === null);
  const roots = top.length > room ? top.filter((node) => !isFinished(node.status)).slice(0, room) : top;
  const shown = new Set<PlanNode>();
  for (let level = roots; level.length > 0 && shown.size + level.length <= room; level = level.flatMap(childrenOf)) {
    for (const node of level) shown.add(node);
  }
  const outgoing = groupBy(plan.relations, (relation) => relation.from_node_id);
  const label = (node: PlanNode) => {
    const children = childrenOf(node);
    const done = `${children.filter((child) => isFinished(child.status)).length}/${children.length}`;
    const links = [...groupBy(outgoing.get(node.id) ?? [], (it) => it.relation_type)].map(([type, same]) => {
      const ids = same.map((it) => it.to_node_id);
      return `${relationWord(type, say)} ${some(ids, say)}`;
    });
    const notes = [...(children.length > 0 ? [say(`${done} finished`, `${done} 終了`)] : []), ...links];
    return `${captionOf(node)}  [${node.status}]${notes.length > 0 ? `  (${notes.join("; ")})` : ""}`;
  };
  const lines = drawTree(roots, (node) => childrenOf(node).filter((child) => shown.has(child)), label);
  return [...lines, ...leftOut(plan.nodes.length - shown.size, say)];
}

function causeOf({ by, status, via, cycle }: Blocked, say: Say): string {
  return [
    by.length > 0 && say(`waits for ${some(by, say)}`, `${some(by, say)} の完了待ち`),
    status,
    via && say(`as part of ${via}`, `親 ${via} による`),
    cycle &&
      say(
        "in a cycle: `animaworks plan set ID --unlink ID` breaks it",
        "依存が循環: `animaworks plan set ID --unlink ID` で解消できます",
      ),
  ]
    .filter(Boolean)
    .join(say(", ", "、"));
}

export function statusWord({ status }: StoredDiff, say: Say): string {
  return say(status, { pending: "判断待ち", applied: "適用済み", rejected: "却下済み" }[status]);
}

/** One diff. Without its before and after, the children of a split are listed. */
export function diffText(diff: StoredDiff | ShownDiff, say: Say): string[] {
  const { result, errors, warnings } = diff.validation;
  const side = (name: string, lines: readonly string[]) => [name, ...lines.map((line) => `  ${line}`)];
  const children = diff.type === "decomposition" ? diff.change.add_children : [];
  const change =
    "before" in diff
      ? [...side(say("Before:", "変更前:"), diff.before), ...side(say("After:", "変更後:"), diff.after)]
      : children.map((child) => oneLine(`+ ${child.title}`));
  const details = [
    ...change,
    oneLine(`${say("Reason:", "理由:")} ${diff.reason}`),
    ...[...errors, ...warnings].map((it) => oneLine(`! ${it}`)),
  ];
  const state = diff.status === "pending" ? result : statusWord(diff, say);
  return [oneLine(`${shortId(diff)}  ${diffTitle(diff, say)}  [${state}]`), ...details.map((line) => `    ${line}`)];
}

export function diffsText(diffs: readonly (StoredDiff | ShownDiff)[], say: Say): string[] {
  const [first] = diffs;
  if (!first) return [say("No diff awaits a decision.", "判断待ちの Diff はありません。")];
  const lines = diffs.flatMap((diff) => [...diffText(diff, say), ""]);
  const next = [
    ...("before" in first
      ? []
      : [
          say(
            "`animaworks diffs` shows each as before and after.",
            "`animaworks diffs` で変更前と変更後を確認できます。",
          ),
        ]),
    say(
      "Decide with `animaworks approve ID` or `animaworks reject ID`, or one by one with `animaworks approve`.",
      "`animaworks approve ID` または `animaworks reject ID` で判断してください。`animaworks approve` だけなら 1 件ずつ判断できます。",
    ),
  ];
  return diffs.some((diff) => diff.status === "pending") ? [...lines, ...next] : lines;
}
