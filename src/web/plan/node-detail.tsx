import type { ComponentChildren } from "preact";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { type Row, statusName } from "./words.js";

export function NodeDetail({ row }: { row: Row }) {
  const { status, context, criteria = [], source, waits_for, holds_up, blocked, groups } = row;
  const list = (items: readonly ComponentChildren[]) =>
    items.length > 0 && (
      <ul class="bullets">
        {items.map((item, i) => (
          <li key={i}>{item}</li>
        ))}
      </ul>
    );
  const linkTo = ({ id, title = "" }: { id: string; title?: string }) => (
    <a href={hrefOf("plan", id)}>{`${id} ${title}`}</a>
  );
  const facts: [string, ComponentChildren][] = [
    [say("Status", "ステータス"), statusName(status)],
    [say("Context", "内容"), context],
    [say("Criteria", "受け入れ基準"), list(criteria)],
    [say("Waits for", "依存先"), list(waits_for.map(linkTo))],
    [say("Held up through", "待ちの原因"), blocked?.via && linkTo({ id: blocked.via })],
    [say("Holds up", "依存元"), list(holds_up.map(linkTo))],
    [say("Groups", "グループ"), groups.join(", ")],
    [say("Source", "出典"), source && `${source.path}:${source.line}`],
  ];
  return (
    <dl class="facts">
      {facts.map(([name, value]) => value && [<dt key="name">{name}</dt>, <dd key="value">{value}</dd>])}
    </dl>
  );
}
