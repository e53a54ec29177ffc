import type { Output } from "../lib/api.js";
import { act as actNow, useAct } from "../lib/ask.js";
import { useDraft } from "../lib/draft.js";
import { focusOn } from "../lib/focus.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { firstClick } from "../lib/submit.js";
import { tell } from "../lib/toasts.js";
import { Badge } from "../parts/badge.js";
import { Sides } from "./sides.js";

export function DiffCard({ diff }: { diff: Output<"decisionList">["diffs"]["items"][number] }) {
  const { id, title, reason, risk, status, validation } = diff;
  const [comment, setComment] = useDraft("diff", id);
  const { act, isBusy } = useAct();
  const undo = async () => {
    if (!(await actNow("undo", { ids: [id] }))) return;
    tell({ text: say(`Pending again: ${title}`, `判断待ちに戻しました: ${title}`) });
    focusOn("diffs-title");
  };
  const decide = async (approved: boolean) => {
    const done = await act("decide", { id, approved, comment });
    if (!done) return;
    setComment("");
    const word = approved ? say("Approved", "承認しました") : say("Rejected", "却下しました");
    tell({ text: [`${word}: ${title}`, ...done.warnings].join(" "), undo });
    focusOn("diffs-title");
  };
  const isPending = status === "pending";
  const cautions = [risk, ...(isPending ? [...validation.errors, ...validation.warnings] : [])].filter(Boolean);
  return (
    <article class="sheet padded stack" aria-labelledby={`diff-${id}`}>
      <div>
        <div class="row">
          <h3 id={`diff-${id}`}>{title}</h3>
          {status === "applied" && <Badge tone="good">{say("Approved", "承認済み")}</Badge>}
          {status === "rejected" && <Badge tone="bad">{say("Rejected", "却下済み")}</Badge>}
          <a class="end" href={hrefOf("why", id, { in: "plan" })}>
            {say("Why?", "経緯")}
          </a>
        </div>
        <p class="quiet">{reason}</p>
      </div>
      {cautions.length > 0 && <p class="notice warn">{cautions.join(" ")}</p>}
      <Sides before={diff.before} after={diff.after} />
      {isPending ? (
        <div class="row">
          <input
            aria-label={say("Comment", "コメント")}
            placeholder={say("Comment (optional)", "コメント（任意）")}
            value={comment}
            onInput={(event) => setComment(event.currentTarget.value)}
          />
          <button type="button" onClick={firstClick(() => decide(false))}>
            {say("Reject", "却下")}
          </button>
          <button
            type="button"
            class="primary"
            disabled={validation.result === "INVALID"}
            aria-busy={isBusy}
            onClick={firstClick(() => decide(true))}
          >
            {say("Approve", "承認")}
          </button>
        </div>
      ) : (
        <button type="button" onClick={firstClick(undo)}>
          {say("Undo", "元に戻す")}
        </button>
      )}
    </article>
  );
}
