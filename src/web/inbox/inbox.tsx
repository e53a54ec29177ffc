import { useAsk } from "../lib/ask.js";
import { counted } from "../lib/format.js";
import { locale, say } from "../lib/prefs.js";
import { numberIn, route } from "../lib/route.js";
import { Heading } from "../parts/heading.js";
import { Loaded } from "../parts/loaded.js";
import { DiffList } from "./diff-list.js";
import { RequestCard } from "./request-card.js";
import { RunNotice } from "./run-notice.js";

export function Inbox() {
  const decided = route.value.query.show === "decided";
  const asked = useAsk("decisionList", { decided, offset: numberIn("offset"), locale: locale() });
  const { data } = asked;
  const gist = data && [
    counted(data.request_count, "request", "実行からの確認 # 件"),
    counted(data.counts.pending, "proposed change", "変更の提案 # 件"),
  ];
  return (
    <>
      <Heading title={say("Inbox", "受信箱")} gist={gist?.join(" · ")} />
      <Loaded asked={asked}>
        {(list) => (
          <div class="stack wide">
            {[...list.resumed, ...list.answered].map((run) => (
              <RunNotice key={run.run_id} run={run} />
            ))}
            {list.requests.length > 0 && (
              <section class="stack" aria-labelledby="requests-title">
                <h2 id="requests-title">{say("A run waits for you", "あなたの判断を待っています")}</h2>
                {list.requests.map((request) => (
                  <RequestCard key={request.id} request={request} />
                ))}
              </section>
            )}
            <DiffList list={list} decided={decided} />
          </div>
        )}
      </Loaded>
    </>
  );
}
