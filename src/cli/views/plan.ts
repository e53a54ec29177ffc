import { planOperations } from "../../ops/plan-table.js";
import type { OutputOf } from "../../ops/table.js";
import { diffTitle, shortId } from "../../report/diffs.js";
import { captionOf } from "../../report/preview.js";
import { diffsText, planText, statusWord } from "../../report/terminal/plan.js";
import { columns } from "../../report/terminal/tree.js";
import { count } from "../../text/locale.js";
import { view, type Wording } from "./view.js";

const decided: Wording<OutputOf<"approve">> = {
  text: ({ diffs, requests }, say) =>
    diffs.length + requests.length === 0
      ? [say("Nothing was decided.", "変更はありません。")]
      : columns([
          ...diffs.map((diff) => [
            statusWord(diff, say),
            shortId(diff),
            [diffTitle(diff, say), ...diff.validation.warnings].join("; "),
          ]),
          ...requests.map(({ state, id, run_id }) => [
            state,
            id,
            say(
              `If the run is waiting, \`animaworks resume ${run_id}\` continues it.`,
              `実行が待機中であれば、\`animaworks resume ${run_id}\` で続行します。`,
            ),
          ]),
        ]),
};

export const plan = view(planOperations.plan, {
  text: (plan, say, flags) => planText(plan, say, { whole: Boolean(flags.all) }),
});

export const addNode = view(planOperations.addNode, {
  text: ({ node }, say) => [`${say("Added", "追加しました:")} ${captionOf(node)}  [${node.status}]`],
});

export const setNode = view(planOperations.setNode, {
  text: ({ node, changed }, say) => [
    `${changed ? say("Changed", "変更しました:") : say("No change to", "変更はありません:")} ${captionOf(node)}  [${node.status}]`,
  ],
});

export const importPlan = view(planOperations.importPlan, {
  text: ({ added, updated }, say) => [
    say(`Added ${count(added, "node")}, updated ${updated}.`, `ノードを ${added} 件追加、${updated} 件更新しました。`),
  ],
});

export const diffs = view(planOperations.diffs, { text: ({ diffs }, say) => diffsText(diffs, say) });

export const approve = view(planOperations.approve, decided);

export const reject = view(planOperations.reject, decided);

export const undo = view(planOperations.undo, {
  text: ({ diffs }, say) =>
    diffs.length === 0
      ? [say("Nothing was undone.", "変更はありません。")]
      : [
          ...columns(diffs.map((diff) => [say("undone", "取り消し"), shortId(diff), diffTitle(diff, say)])),
          say(
            "What was undone is pending again: approve or reject it.",
            "取り消した Diff は判断待ちに戻りました。改めて承認または却下できます。",
          ),
        ],
});
