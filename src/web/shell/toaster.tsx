import { useEffect } from "preact/hooks";
import { say } from "../lib/prefs.js";
import { route } from "../lib/route.js";
import { useStore } from "../lib/store.js";
import { toast } from "../lib/toasts.js";
import { Prose } from "../parts/prose.js";

const NEWS_MS = 6000;

/** What the last action did. A fault, or an offer to undo, stays until the person moves on. */
export function Toaster() {
  const shown = useStore(toast);
  const close = () => toast.set(undefined);
  useEffect(() => close, [route.value.view]);
  useEffect(() => {
    const timer = shown && !shown.isError && !shown.undo ? setTimeout(close, NEWS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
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
