import { patchLines } from "../../text/patch.js";
import { say } from "../lib/prefs.js";
import { Scroller } from "../parts/scroller.js";

export function Patch({ text }: { text: string }) {
  return (
    <Scroller label={say("The change to the files", "ファイルへの変更")} kind="lines patch">
      {patchLines(text).map((line, i) => (
        <div key={i} class={line.kind}>
          {line.text}
        </div>
      ))}
    </Scroller>
  );
}
