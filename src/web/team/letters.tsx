import type { Output } from "../lib/api.js";
import { timeOf } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { Badge } from "../parts/badge.js";
import { Empty } from "../parts/empty.js";

export function Letters({ anima: { letters } }: { anima: Output<"animaView"> }) {
  if (letters.length === 0) {
    return (
      <Empty
        title={say("No mail", "メールはありません")}
        advice={say(
          "`animaworks send FROM TO TEXT` carries a message along the chart.",
          "`animaworks send FROM TO TEXT` で、組織図に沿ってメッセージを届けられます。",
        )}
      />
    );
  }
  return (
    <ul class="letters">
      {letters.map(({ message_id, route, text, sent_at, read }) => (
        <li key={message_id}>
          <p class="meta">
            <b>{route.slice(0, -1).join(" → ")}</b>
            <time>{timeOf(sent_at)}</time>
            {!read && <Badge tone="live">{say("Unread", "未読")}</Badge>}
          </p>
          <p class="written">{text}</p>
        </li>
      ))}
    </ul>
  );
}
