import { useAsk } from "../lib/ask.js";
import { counted } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { Badge } from "../parts/badge.js";
import { Loaded } from "../parts/loaded.js";

export function Chain({ source }: { source: string }) {
  const asked = useAsk("chainState", { source }, { isLive: false });
  return (
    <Loaded asked={asked}>
      {({ ok, events, error, warnings }) => (
        <div>
          <p class="meta">
            <Badge tone={ok ? "good" : "bad"}>{ok ? say("Verified", "検証済み") : say("Broken", "不整合")}</Badge>
            {source === "plan" ? (
              <a href={hrefOf("plan")}>{say("The plan's log", "プランのログ")}</a>
            ) : (
              <a href={hrefOf("runs", source)}>{say("The run's log", "実行のログ")}</a>
            )}
            {counted(events, "event", "イベント # 件")}
          </p>
          {error && (
            <p class="bad">
              {say(
                `Line ${error.line}: ${error.reason}. Do not rely on what follows it.`,
                `${error.line} 行目: ${error.reason}。これ以降の内容は信頼できません。`,
              )}
            </p>
          )}
          {warnings.length > 0 && <p class="quiet">{warnings.join(" ")}</p>}
        </div>
      )}
    </Loaded>
  );
}
