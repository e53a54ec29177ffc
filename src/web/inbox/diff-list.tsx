import type { Output } from "../lib/api.js";
import { say } from "../lib/prefs.js";
import { amend, hrefOf } from "../lib/route.js";
import { Empty } from "../parts/empty.js";
import { Pager } from "../parts/pager.js";
import { Tabs } from "../parts/tabs.js";
import { DiffCard } from "./diff-card.js";

export function DiffList({ list: { counts, diffs }, decided }: { list: Output<"decisionList">; decided: boolean }) {
  const tabs = [
    { href: hrefOf("inbox"), text: say("Pending", "判断待ち"), isCurrent: !decided, count: counts.pending },
    {
      href: hrefOf("inbox", undefined, { show: "decided" }),
      text: say("Decided", "判断済み"),
      isCurrent: decided,
      count: counts.decided,
    },
  ];
  return (
    <section class="stack" aria-labelledby="diffs-title">
      <div class="section-head">
        <h2 id="diffs-title" tabIndex={-1}>
          {say("Changes to the plan", "プランへの変更")}
        </h2>
        <Tabs label={say("Which changes", "表示する変更")} tabs={tabs} />
      </div>
      {diffs.total === 0 &&
        (decided ? (
          <Empty
            title={say("Nothing is decided yet", "判断済みの変更はありません")}
            advice={say("What you approve or reject can be undone here.", "承認や却下は、ここで取り消せます。")}
          />
        ) : (
          <Empty
            title={say("No change awaits you", "判断待ちの変更はありません")}
            advice={say(
              'For more, start "Propose changes to the plan" under Runs.',
              "「実行」で「プランの変更を提案」を開始すると、次の提案が届きます。",
            )}
          />
        ))}
      {diffs.items.map((diff) => (
        <DiffCard key={diff.id} diff={diff} />
      ))}
      <Pager page={diffs} label={say("Pages of changes", "変更のページ")} onTurn={(offset) => amend({ offset })} />
    </section>
  );
}
