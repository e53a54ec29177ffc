import type { OnText } from "../../model/model.js";
import { maskSecrets } from "../../text/secrets.js";

/** Of a longer reply, the rest is shown when it ends. */
const MAX_LIVE_CHARACTERS = 64_000;
/** A secret may span lines, so all the text is masked each time. To keep that linear, it must first grow by this share. */
const GROWTH = 1 / 32;

/** Passes text on a word behind the model, since a secret can be told only once it is whole. */
export function maskedStream(onText: OnText) {
  let [heard, shown] = ["", ""];
  const show = (masked: string) => {
    if (!masked.startsWith(shown)) return;
    onText(masked.slice(shown.length));
    shown = masked;
  };
  const restart = (): OnText => {
    show(maskSecrets(heard));
    if (shown !== "") onText("\n\n");
    [heard, shown] = ["", ""];
    let due = 0;
    return (piece) => {
      heard += piece;
      if (heard.length <= due || heard.length > MAX_LIVE_CHARACTERS) return;
      due = Math.floor(heard.length * (1 + GROWTH));
      let end = heard.length;
      while (end > 0 && /[!-~\ud800-\udbff]/.test(heard.charAt(end - 1))) end--;
      show(maskSecrets(heard.slice(0, end)));
    };
  };
  return {
    restart,
    /** Shows the rest, or all of a reply that did not come as a stream. */
    end(reply: string) {
      if (!reply.startsWith(shown)) restart();
      show(reply);
    },
  };
}
