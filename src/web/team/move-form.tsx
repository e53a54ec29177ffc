import { useState } from "preact/hooks";
import type { Output } from "../lib/api.js";
import { say } from "../lib/prefs.js";
import { submitted } from "../lib/submit.js";
import { move } from "./move.js";

export function MoveForm({ anima: { name, supervisor, candidates } }: { anima: Output<"animaView"> }) {
  const [picked, pick] = useState<{ from: string | null; to: string }>();
  // A choice made before somebody else moved it is dropped.
  const target = picked?.from === supervisor ? picked.to : (supervisor ?? "");
  return (
    <form class="row ruled" onSubmit={submitted(() => move(name, target || null))}>
      <label class="field">
        {say("Move under", "異動先の上司")}
        <select value={target} onChange={(event) => pick({ from: supervisor, to: event.currentTarget.value })}>
          <option value="">{say("Nobody (top level)", "なし（トップレベル）")}</option>
          {candidates.map((it) => (
            <option key={it} value={it}>
              {it}
            </option>
          ))}
        </select>
      </label>
      <button type="submit" aria-disabled={target === (supervisor ?? "")}>
        {say("Move", "異動")}
      </button>
    </form>
  );
}
