import { useEffect, useRef } from "preact/hooks";
import { Inbox } from "../inbox/inbox.js";
import type { Output } from "../lib/api.js";
import { useAsk } from "../lib/ask.js";
import { focusOn } from "../lib/focus.js";
import { projectLocale, say } from "../lib/prefs.js";
import { route } from "../lib/route.js";
import { useStore } from "../lib/store.js";
import { Empty } from "../parts/empty.js";
import { Heading } from "../parts/heading.js";
import { Plan } from "../plan/plan.js";
import { Reports } from "../reports/reports.js";
import { Review } from "../review/review.js";
import { Runs } from "../runs/runs.js";
import { Team } from "../team/team.js";
import { Why } from "../why/why.js";
import { Notices } from "./notices.js";
import { Toaster } from "./toaster.js";
import { TopBar, viewName } from "./top-bar.js";

export function Workspace() {
  const { view } = useStore(route);
  const { data } = useAsk("overview", {});
  const shown = useRef(view);
  useEffect(() => {
    if (data) projectLocale.set(data.locale);
    const waiting = data?.undecided ? `(${data.undecided}) ` : "";
    document.title = waiting + [viewName(view), data?.project, "AnimaWorks"].filter(Boolean).join(" · ");
  });
  useEffect(() => {
    if (shown.current === view) return;
    shown.current = view;
    scrollTo(0, 0);
    focusOn("title");
  }, [view]);
  return (
    <>
      <TopBar overview={data} />
      <main>
        <Notices error={data?.error} />
        {viewOf(view, data)}
      </main>
      <Toaster />
    </>
  );
}

function viewOf(view: string, overview: Output<"overview"> | undefined) {
  const hasModel = overview?.has_model ?? true;
  if (view === "team") return <Team hasModel={hasModel} />;
  if (view === "runs") return <Runs hasModel={hasModel} />;
  if (view === "review") return <Review />;
  if (view === "reports") return <Reports />;
  if (view === "inbox") return <Inbox />;
  if (view === "plan") return <Plan />;
  if (view === "why") return <Why />;
  return (
    <>
      <Heading title={say("Not found", "見つかりません")} />
      <Empty
        title={say("There is no such view", "このページはありません")}
        advice={say("Choose one at the top of the page.", "上のメニューから選んでください。")}
      />
    </>
  );
}
