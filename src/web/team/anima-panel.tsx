import { useEffect, useRef } from "preact/hooks";
import { useAsk } from "../lib/ask.js";
import { wordsFor } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { go, hrefOf, hrefWith, wordIn } from "../lib/route.js";
import { Loaded } from "../parts/loaded.js";
import { Scroller } from "../parts/scroller.js";
import { Tabs } from "../parts/tabs.js";
import { Chat } from "./chat.js";
import { Letters } from "./letters.js";
import { Position } from "./position.js";
import type { Member } from "./words.js";

const TABS = ["position", "prompt", "mail", "chat"] as const;
const tabName = wordsFor({
  position: ["Position", "立場"],
  prompt: ["Prompt", "プロンプト"],
  mail: ["Mail", "メール"],
  chat: ["Chat", "チャット"],
});

export function AnimaPanel({ name, member }: { name: string; member: Member | undefined }) {
  const asked = useAsk("animaView", { name });
  const tab = wordIn("tab", TABS) ?? "position";
  const tabs = TABS.map((it) => ({
    href: hrefWith({ tab: it }),
    text: tabName(it),
    isCurrent: it === tab,
    count: (it === "mail" && member?.unread) || undefined,
  }));
  const title = useRef<HTMLHeadingElement>(null);
  // In a narrow window the panel lies below the chart, and this also brings it into sight.
  useEffect(() => title.current?.focus(), []);
  const closeOnEscape = ({ key, isComposing }: KeyboardEvent) => key === "Escape" && !isComposing && go(hrefOf("team"));
  return (
    <aside class="panel sheet" aria-labelledby="anima-title" onKeyDown={closeOnEscape}>
      <div class="panel-head">
        <div>
          <h2 id="anima-title" tabIndex={-1} ref={title}>
            {name}
          </h2>
          <p class="quiet">{member?.speciality}</p>
        </div>
        <a class="close" href={hrefOf("team")} aria-label={say("Close", "閉じる")}>
          ×
        </a>
      </div>
      <Tabs label={name} tabs={tabs} />
      <Loaded asked={asked}>
        {(anima) =>
          tab === "chat" ? (
            <Chat anima={anima} />
          ) : (
            <Scroller key={tab} label={tabName(tab)} kind="panel-body">
              {tab === "position" && <Position anima={anima} member={member} />}
              {tab === "prompt" && <pre class="prompt">{anima.prompt}</pre>}
              {tab === "mail" && <Letters anima={anima} />}
            </Scroller>
          )
        }
      </Loaded>
    </aside>
  );
}
