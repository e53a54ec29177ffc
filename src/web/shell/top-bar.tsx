import type { Output } from "../lib/api.js";
import { focusOn } from "../lib/focus.js";
import { figure, wordsFor } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf, route } from "../lib/route.js";
import { verdictName } from "../review/words.js";
import { Switches } from "./switches.js";

const VIEWS = {
  team: ["Team", "チーム"],
  runs: ["Runs", "実行"],
  review: ["Review", "レビュー"],
  reports: ["Reports", "レポート"],
  inbox: ["Inbox", "受信箱"],
  plan: ["Plan", "プラン"],
  why: ["Why", "経緯"],
} as const;

export const viewName = wordsFor(VIEWS);

export function TopBar({ overview }: { overview: Output<"overview"> | undefined }) {
  const { project, running, undecided, verdict } = overview ?? {};
  const markOf = (view: string) => {
    if (view === "inbox" && undecided) return <span class="count">{figure(undecided)}</span>;
    if (view === "runs" && running)
      return <span class="dot working" role="img" aria-label={say("running", "実行中")} />;
    return (
      view === "review" && verdict && <span class={`dot ${verdict}`} role="img" aria-label={verdictName(verdict)} />
    );
  };
  return (
    <header class="top">
      <button type="button" class="skip" onClick={() => focusOn("title")}>
        {say("Skip to the content", "本文へ移動")}
      </button>
      <div class="brand">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <b>AnimaWorks</b>
        <span>{project}</span>
      </div>
      <nav aria-label={say("Views", "メニュー")}>
        {Object.keys(VIEWS).map((view) => (
          <a key={view} href={hrefOf(view)} aria-current={view === route.value.view ? "page" : undefined}>
            {viewName(view)} {markOf(view)}
          </a>
        ))}
      </nav>
      <Switches />
    </header>
  );
}
