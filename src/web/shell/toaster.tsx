import { useEffect } from "preact/hooks";
import { say } from "../lib/prefs.js";
import { route } from "../lib/route.js";
import { useStore } from "../lib/store.js";
import { toast } from "../lib/toasts.js";
import { Prose } from "../parts/prose.js";

/** What the last action did. It has no timer: it stays until the next one, or until the person moves on. */
export function Toaster() {
  const shown = useStore(toast);
  const close = () => toast.set(undefined);
  useEffect(() => close, [route.value.view]);
  const undo = () => {
    close();
    shown?.undo?.();
  };
  return (
    <div class="toaster" role="status">
      {shown && (
        <div class={`toast ${shown.isError ? "failed" : ""}`}>
          <p>
            <Prose text={shown.text} />
          </p>
          {shown.undo && (
            <button type="button" onClick={undo}>
              {say("Undo", "元に戻す")}
            </button>
          )}
          <button type="button" aria-label={say("Dismiss", "閉じる")} onClick={close}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
