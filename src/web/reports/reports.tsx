import { useEffect } from "preact/hooks";
import { useAsk } from "../lib/ask.js";
import { catchFocus } from "../lib/focus.js";
import { say } from "../lib/prefs.js";
import { amend, hrefOf, numberIn, route } from "../lib/route.js";
import { Empty } from "../parts/empty.js";
import { Heading } from "../parts/heading.js";
import { Loaded } from "../parts/loaded.js";
import { Pager } from "../parts/pager.js";
import { Markdown } from "./markdown.js";
import { ReportIndex } from "./report-index.js";

export function Reports() {
  const { item, query } = route.value;
  const asked = useAsk("reportPage", { name: item, run: query.run, part: numberIn("part") });
  // The index stays in sight however far down one has read, and the next report must not open there.
  useEffect(() => {
    scrollTo(0, 0);
    catchFocus(document.getElementById("title"));
  }, [asked.data?.name]);
  return (
    <>
      <Heading title={say("Reports", "レポート")} gist={asked.data?.name ?? undefined}>
        {asked.error && item && <a href={hrefOf("reports")}>{say("All reports", "レポートの一覧")}</a>}
      </Heading>
      <Loaded asked={asked}>
        {({ names, name, markdown, part, parts }) =>
          name === null ? (
            <Empty
              title={say("No reports yet", "まだレポートがありません")}
              advice={say(
                "Each run writes them. Start one under Runs.",
                "レポートは実行ごとに作られます。「実行」から開始してください。",
              )}
            />
          ) : (
            <div class="split narrow">
              <ReportIndex names={names} current={name} />
              <div class="sheet padded">
                <Markdown text={markdown} name={name} names={names} />
                <Pager
                  page={{ offset: part, limit: 1, total: parts }}
                  label={say("Parts of the report", "レポートのページ")}
                  onTurn={(to) => amend({ part: to })}
                />
              </div>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
