import { useEffect, useRef } from "preact/hooks";
import { say } from "../lib/prefs.js";
import { hrefOf, route } from "../lib/route.js";
import { Badge } from "../parts/badge.js";
import { NodeDetail } from "./node-detail.js";
import { type Row, statusName } from "./words.js";

const [MAX_DEPTH, MAX_LINKS] = [10, 4];

export function NodeRow({ row, isOpen, offset }: { row: Row; isOpen: boolean; offset: number }) {
  const { id, title, status, depth, ready, blocked, finished, waits_for, groups } = row;
  const own = useRef<HTMLAnchorElement>(null);
  useEffect(() => void (isOpen && own.current?.focus()), [isOpen]);
  const { only } = route.value.query;
  return (
    <li class={`node ${finished ? "finished" : ""} ${row.is_last ? "last" : ""}`}>
      {Array.from({ length: Math.min(depth, MAX_DEPTH) }, (_, i) => (
        <span key={i} class="branch" />
      ))}
      <div class="node-main">
        <div class="node-line">
          <a
            class="node-title"
            ref={own}
            href={isOpen ? hrefOf("plan", undefined, { only, offset }) : hrefOf("plan", id, { only })}
            aria-expanded={isOpen}
          >
            <span class="mono">{id}</span> <span class="words">{title}</span>
            {groups.slice(0, 2).map((label, i) => (
              <span key={i} class="group">
                {label}
              </span>
            ))}
          </a>
          <span class="meta">
            {waits_for.length > 0 && say("waits for", "依存先")}
            {waits_for.slice(0, MAX_LINKS).map((it) => (
              <a key={it.id} class={it.finished ? "met" : ""} href={hrefOf("plan", it.id)} title={it.title}>
                {it.id}
              </a>
            ))}
            {waits_for.length > MAX_LINKS && "…"}
          </span>
          {row.parent_id && <span class="unseen">{say(`under ${row.parent_id}`, `親は ${row.parent_id}`)}</span>}
          <span class="standing">
            <Badge tone={blocked?.cycle ? "bad" : blocked ? "warn" : ready ? "good" : "plain"}>
              {blocked?.cycle
                ? say("In a cycle", "循環あり")
                : blocked && !blocked.status
                  ? say("Held up", "待ちあり")
                  : ready
                    ? say("Ready to start", "着手可能")
                    : statusName(status)}
            </Badge>
          </span>
        </div>
        {isOpen && <NodeDetail row={row} />}
      </div>
    </li>
  );
}
