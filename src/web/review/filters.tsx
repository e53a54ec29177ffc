import { figure, wordsFor } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { amend, route } from "../lib/route.js";
import { type FindingList, valueName } from "./words.js";

const FACETS = ["severity", "reviewer", "origin", "change", "standing"] as const;
const facetName = wordsFor({
  severity: ["Severity", "重大度"],
  reviewer: ["Reviewer", "レビュアー"],
  origin: ["Found by", "検出元"],
  change: ["Newness", "新旧"],
  standing: ["Standing", "扱い"],
});

export function Filters({ facets }: { facets: FindingList["facets"] }) {
  const { query } = route.value;
  const filter = (name: string, value: string) => amend({ [name]: value, offset: undefined });
  return (
    <search class="filters">
      {FACETS.map((facet) => {
        const chosen = query[facet] ?? "";
        // What is chosen stays in the list, even when nothing is left of it.
        const isGone = chosen !== "" && !facets[facet].some(({ value }) => value === chosen);
        return (
          <label key={facet} class={`field ${chosen && "set"}`}>
            {facetName(facet)}
            <select value={chosen} onChange={(event) => filter(facet, event.currentTarget.value)}>
              <option value="">{facet === "standing" ? say("Open", "未対応") : say("All", "すべて")}</option>
              {[...facets[facet], ...(isGone ? [{ value: chosen, count: 0 }] : [])].map(({ value, count }) => (
                <option key={value} value={value}>
                  {`${facet === "reviewer" ? value : valueName(value)} (${figure(count)})`}
                </option>
              ))}
            </select>
          </label>
        );
      })}
      <label class="field">
        {say("Search", "検索")}
        <input
          type="search"
          placeholder={say("Words, a rule or a file", "語句・ルール・ファイル")}
          value={query.search ?? ""}
          onInput={(event) => filter("search", event.currentTarget.value)}
        />
      </label>
    </search>
  );
}
