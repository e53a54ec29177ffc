import { act as actNow, useAct } from "../lib/ask.js";
import { useDraft } from "../lib/draft.js";
import { focusOn } from "../lib/focus.js";
import { say } from "../lib/prefs.js";
import { submitted } from "../lib/submit.js";
import { tell } from "../lib/toasts.js";
import type { ShownFinding } from "./words.js";

export function WaiveForm({ finding: { id, fingerprint, can_waive, can_revoke } }: { finding: ShownFinding }) {
  const [reason, setReason] = useDraft("waiver", fingerprint);
  const { act, isBusy } = useAct();
  const waive = async () => {
    const done = await act("waive", { fingerprint, reason });
    if (!done) return;
    setReason("");
    const text = say(`Waived ${id}, in \`${done.baseline}\`.`, `${id} を免除し、\`${done.baseline}\` に記録しました。`);
    tell({ text, undo: () => actNow("waive", { fingerprint, revoke: true }) });
    focusOn("findings-title");
  };
  const revoke = async () => {
    if (!(await act("waive", { fingerprint, revoke: true }))) return;
    tell({ text: say("The finding counts again.", "免除を取り消しました。") });
    focusOn("findings-title");
  };
  if (can_revoke) {
    return (
      <button type="button" aria-busy={isBusy} onClick={revoke}>
        {say("Take the waiver back", "免除を取り消す")}
      </button>
    );
  }
  if (!can_waive) return null;
  return (
    <form class="row waive" onSubmit={submitted(waive)}>
      <input
        aria-label={say("Reason for waiving", "免除の理由")}
        placeholder={say("Why is this acceptable?", "許容する理由")}
        required
        value={reason}
        onInput={(event) => setReason(event.currentTarget.value)}
      />
      <button type="submit" aria-busy={isBusy}>
        {say("Waive", "免除")}
      </button>
    </form>
  );
}
