import { useAsk } from "../lib/ask.js";
import { locale, say } from "../lib/prefs.js";
import { amend, hrefOf, numberIn, route, wordIn } from "../lib/route.js";
import { Empty } from "../parts/empty.js";
import { Heading } from "../parts/heading.js";
import { Loaded } from "../parts/loaded.js";
import { Pager } from "../parts/pager.js";
import { Filters } from "./filters.js";
import { FindingRow } from "./finding-row.js";
import { Verdict } from "./verdict.js";

export function Review() {
  const { reviewer, search, open: _open, ...others } = route.value.query;
  const asked = useAsk("findingList", {
    severity: wordIn("severity", ["P0", "P1", "P2"]),
    origin: wordIn("origin", ["rule", "model"]),
    change: wordIn("change", ["new", "unchanged"]),
    standing: wordIn("standing", ["counted", "uncounted", "accepted"]),
    reviewer,
    search,
    offset: numberIn("offset"),
    locale: locale(),
  });
  const isFiltered = [reviewer, search, ...Object.values(others)].some(Boolean);
  const nothing = isFiltered ? (
    <Empty
      title={say("No finding fits these filters", "条件に合う指摘はありません")}
      advice={say("Loosen one, or clear them all.", "条件を緩めるか、すべて解除してください。")}
    >
      <a href={hrefOf("review")}>{say("Clear the filters", "条件を解除")}</a>
    </Empty>
  ) : (
    <Empty
      title={say("No open findings", "未対応の指摘はありません")}
      advice={say(
        "The review follows each save of the project.",
        "プロジェクトを保存するたびに、レビューは更新されます。",
      )}
    />
  );
  return (
    <>
      <Heading title={say("Review", "レビュー")} />
      <Loaded asked={asked}>
        {({ review, facets, findings }) =>
          review ? (
            <div class="stack wide">
              <Verdict review={review} />
              {/* "No open findings" would read as praise of what was never reviewed. */}
              {(review.gate.result !== "blocked" || isFiltered || facets.standing.length > 0) && (
                <section class="stack" aria-labelledby="findings-title">
                  <h2 id="findings-title" class="unseen" tabIndex={-1}>
                    {say("Findings", "指摘")}
                  </h2>
                  <Filters facets={facets} />
                  <div class="sheet findings">
                    {findings.total === 0 && nothing}
                    {findings.items.map((it) => (
                      <FindingRow key={`${it.fingerprint} ${it.evidence[0]?.line}`} finding={it} run={review.run_id} />
                    ))}
                  </div>
                  <Pager
                    page={findings}
                    label={say("Pages of findings", "指摘のページ")}
                    onTurn={(offset) => amend({ offset })}
                  />
                </section>
              )}
            </div>
          ) : (
            <Empty
              title={say("Nothing has been reviewed", "まだレビューがありません")}
              advice={say(
                "Save requirements in the project, or have them written from a goal under Runs.",
                "プロジェクトに要件を保存するか、「実行」でゴールからストーリーを作成してください。",
              )}
            />
          )
        }
      </Loaded>
    </>
  );
}
