import { useEffect, useState } from "preact/hooks";
import { say } from "../lib/prefs.js";
import { go, hrefOf, route } from "../lib/route.js";
import { submitted } from "../lib/submit.js";
import { Empty } from "../parts/empty.js";
import { Heading } from "../parts/heading.js";
import { Causes } from "./causes.js";

export function Why() {
  const { item, query } = route.value;
  const [id, setId] = useState(item ?? "");
  useEffect(() => setId(item ?? ""), [item]);
  return (
    <>
      <Heading
        title={say("Why", "経緯")}
        gist={say("What led to it, and what came of it", "何が原因で、何につながったか")}
      >
        <form class="row start" onSubmit={submitted(() => go(hrefOf("why", id.trim() || undefined)))}>
          <input
            aria-label={say("Id of a finding, story, diff or event", "指摘・ストーリー・Diff・イベントの ID")}
            placeholder="P1-002"
            required
            value={id}
            onInput={(event) => setId(event.currentTarget.value)}
          />
          <button type="submit" class="primary">
            {say("Trace", "たどる")}
          </button>
        </form>
      </Heading>
      {item === undefined ? (
        <Empty
          title={say("Every result has its causes on record", "すべての結果に、経緯の記録があります")}
          advice={say(
            "Follow a link from a finding, a proposed change or an event. Or type an id above, such as `P1-002` or `07_review_unified.md`.",
            "指摘、変更の提案、イベントのリンクから開くか、`P1-002` や `07_review_unified.md` などの ID を入力してください。",
          )}
        />
      ) : (
        <Causes key={`${item} ${query.in}`} id={item} source={query.in} />
      )}
    </>
  );
}
