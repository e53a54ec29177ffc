import type { ComponentChildren } from "preact";
import type { Asked } from "../lib/ask.js";

import { say } from "../lib/prefs.js";
import { Empty } from "./empty.js";

export function Loaded<Data>({ asked, children }: { asked: Asked<Data>; children: (data: Data) => ComponentChildren }) {
  if (asked.data) return <>{children(asked.data)}</>;
  if (asked.error === undefined) {
    return (
      <p class="loading" role="status">
        {say("Loading…", "読み込み中…")}
      </p>
    );
  }
  return (
    <div role="alert">
      <Empty title={say("This cannot be shown", "表示できません")} advice={asked.error}>
        <button type="button" onClick={asked.retry}>
          {say("Try again", "再試行")}
        </button>
      </Empty>
    </div>
  );
}
