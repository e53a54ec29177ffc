import type { Child, Diff, Plan, StoredDiff } from "../plan/shapes.js";
import { count, type Say } from "../text/locale.js";
import { clip } from "../text/strings.js";
import { header, type Stamp } from "./context.js";
import { blocks, bullets, code, fenced, text } from "./markdown.js";
import { withPreviews } from "./preview.js";

/** Enough of a diff's id to type. */
export function shortId({ diff_id }: Diff): string {
  return diff_id.slice(0, 8);
}

export function diffTitle(diff: Diff, say: Say): string {
  switch (diff.type) {
    case "decomposition": {
      const parts = diff.change.add_children.length;
      return say(`Split ${diff.target_node_id} into ${parts}`, `${diff.target_node_id} を ${parts} つに分解`);
    }
    case "grouping": {
      const { node_ids: ids, group_label: label } = diff.change;
      const isShort = ids.join(", ").length <= 50;
      const members = isShort ? ids.join(", ") : say(`${ids.length} nodes`, `ノード ${ids.length} 件`);
      return say(`Group ${members} as "${label}"`, `${members} を「${label}」にまとめる`);
    }
    case "relation": {
      const { from_node_id: from, to_node_id: to, relation_type: type } = diff.change;
      return type === "depends_on"
        ? say(`${from} waits for ${to}`, `${from} は ${to} の完了を待つ`)
        : `${from} → ${to} (${type})`;
    }
  }
}

/** What each child of a split would take. */
function childList({ title, context }: Child): string {
  const lines = context.split("\n").filter((line) => line.trim());
  return [`**${text(title)}**`, ...lines.map((line) => `  - ${text(clip(line.replace(/^- /, ""), 200))}`)].join("\n");
}

/** `08_diffs.md`: every diff that awaits a person. */
export function diffsReport(diffs: readonly StoredDiff[], plan: Plan, gaps: readonly string[], stamp: Stamp): string {
  const { say } = stamp;
  const pending = diffs.filter((diff) => diff.status === "pending");
  const [n, nodes] = [pending.length, plan.nodes.length];
  return blocks(
    "# Proposed Changes to the Plan",
    header(
      stamp,
      [],
      say(
        `the plan (${count(nodes, "node")}), as this run left it`,
        `この実行を終えた時点のプラン（ノード ${nodes} 件）`,
      ),
    ),
    n === 0
      ? say("No change awaits a decision.", "判断待ちの変更はありません。")
      : say(
          `**Next**: ${count(n, "diff awaits", "diffs await")} a decision. Nothing changes until you run \`animaworks approve ID\` or \`animaworks reject ID\`.`,
          `**次の一手**: ${n} 件の Diff が判断待ちです。\`animaworks approve ID\` または \`animaworks reject ID\` を実行するまで何も変わりません。`,
        ),
    bullets(gaps.map(text)),
    withPreviews(pending, plan, say).map((diff) => {
      const { result, errors, warnings } = diff.validation;
      return [
        // Not numbered: `approve 2` would take the number for the start of another diff's id.
        `## ${shortId(diff)}: ${text(diffTitle(diff, say))}`,
        bullets([
          `**ID**: ${code(diff.diff_id)} (${diff.type})`,
          `**${say("Reason", "理由")}**: ${text(diff.reason)}`,
          `**${say("Validation", "検証")}**: ${[result, ...errors, ...warnings].map(text).join("; ")}`,
        ]),
        say("**Before**", "**変更前**"),
        fenced(diff.before.join("\n"), "text"),
        say("**After**", "**変更後**"),
        fenced(diff.after.join("\n"), "text"),
        diff.type === "decomposition" && bullets(diff.change.add_children.map(childList)),
      ];
    }),
  );
}
