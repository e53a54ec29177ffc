import type { Output } from "../lib/api.js";
import { useAct } from "../lib/ask.js";
import { useDraft } from "../lib/draft.js";
import { focusOn } from "../lib/focus.js";
import { wordsFor } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { firstClick } from "../lib/submit.js";
import { tell } from "../lib/toasts.js";
import { Badge } from "../parts/badge.js";
import { goalName } from "../runs/words.js";
import { Options } from "./options.js";
import { Patch } from "./patch.js";

const kindName = wordsFor({
  question: ["Question", "質問"],
  decision: ["Decision", "判断"],
  promotion: ["Draft", "下書き"],
  approval: ["Approval", "承認依頼"],
});
const yesTo = wordsFor({
  question: ["Answer", "回答する"],
  decision: ["Go on", "続ける"],
  promotion: ["Approve and write", "承認して書き込む"],
  approval: ["Approve", "承認"],
});
const noTo = wordsFor({
  question: ["Leave undecided", "未定のままにする"],
  decision: ["Give up the draft", "下書きを破棄"],
  promotion: ["Reject", "却下"],
  approval: ["Reject", "却下"],
});
const hintFor = wordsFor({
  question: ["Add to your answer, or give your own", "補足、または独自の回答"],
  decision: ["Advice for the next try", "やり直しへの助言"],
  promotion: ["Reject with a comment to have it rewritten", "コメントを添えて却下すると、書き直します"],
  approval: ["Comment (optional)", "コメント（任意）"],
});

export function RequestCard({ request }: { request: Output<"decisionList">["requests"][number] }) {
  const { id, run_id, goal, kind, description, options, change } = request;
  // The option's place in the list: at first 0, and -1 for the person's own words.
  const [place, setPlace] = useDraft("option", run_id, id);
  const option = options[Number(place)];
  const setOption = (chosen: string | undefined) => setPlace(`${chosen === undefined ? -1 : options.indexOf(chosen)}`);
  const [comment, setComment] = useDraft("comment", run_id, id);
  const { act, isBusy } = useAct();
  const [title, ...more] = description.split("\n");
  const isQuestion = kind === "question";
  const lacksAnswer = isQuestion && option === undefined && comment.trim() === "";
  const decide = async (approved: boolean) => {
    // Any words that come with a question count as its answer.
    const said = approved ? { option, comment } : isQuestion ? {} : { comment };
    const done = await act("decide", { id, run: run_id, approved, ...said });
    if (!done) return;
    const sequel = done.resumed ? say("The run goes on.", "実行を再開しました。") : done.warnings.join(" ");
    tell({ text: `${say("Recorded.", "記録しました。")} ${sequel}`, isError: done.warnings.length > 0 });
    focusOn("title");
  };
  return (
    <article class="sheet padded stack request" aria-labelledby={`request-${id}`}>
      <div>
        <p class="meta">
          <Badge tone="warn">{kindName(kind)}</Badge>
          <a href={hrefOf("runs", run_id)}>{goalName(goal)}</a>
        </p>
        <h3 id={`request-${id}`}>{title}</h3>
        {more.length > 0 && <p class="written quiet">{more.join("\n")}</p>}
      </div>
      {change && <Patch text={change} />}
      {options.length > 0 && <Options request={request} chosen={option} onChoose={setOption} />}
      <div class="row">
        <input
          aria-label={say("Comment", "コメント")}
          placeholder={hintFor(kind)}
          value={comment}
          onInput={(event) => setComment(event.currentTarget.value)}
        />
        <button type="button" onClick={firstClick(() => decide(false))}>
          {noTo(kind)}
        </button>
        <button
          type="button"
          class="primary"
          disabled={lacksAnswer || (kind === "promotion" && !change)}
          aria-busy={isBusy}
          onClick={firstClick(() => decide(true))}
        >
          {yesTo(kind)}
        </button>
      </div>
    </article>
  );
}
