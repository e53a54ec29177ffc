import type { Output } from "../lib/api.js";
import { costOf, counted, tokensOf } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { MoveForm } from "./move-form.js";
import { type Member, stateName } from "./words.js";

export function Position({ anima, member }: { anima: Output<"animaView">; member: Member | undefined }) {
  const { roles, supervisor, subordinates } = anima;
  const none = <span class="quiet">{say("None", "なし")}</span>;
  const linkTo = (name: string) => (
    <a key={name} href={hrefOf("team", name)}>
      {name}
    </a>
  );
  const usage = member?.usage.calls ? member.usage : undefined;
  const spent = usage && new Set([costOf(usage), tokensOf(usage), counted(usage.calls, "call", "呼び出し # 回")]);
  return (
    <div class="stack">
      <dl class="facts">
        <dt>{say("State", "状態")}</dt>
        <dd>
          {[stateName(member?.state ?? "idle"), member?.task].filter(Boolean).join(": ")}
          {member?.state === "waiting" && (
            <p>
              <a href={hrefOf("inbox")}>{say("Open the inbox", "受信箱を開く")}</a>
            </p>
          )}
        </dd>
        <dt>{say("Roles", "ロール")}</dt>
        <dd class="wrap">{roles.length > 0 ? roles.map((role) => <code key={role}>{role}</code>) : none}</dd>
        <dt>{say("Supervisor", "上司")}</dt>
        <dd>{supervisor === null ? none : linkTo(supervisor)}</dd>
        <dt>{say("Subordinates", "部下")}</dt>
        <dd class="wrap">{subordinates.length > 0 ? subordinates.map(linkTo) : none}</dd>
        <dt>{say("Spent", "使用額")}</dt>
        <dd class="wrap">{spent ? [...spent].map((it) => <span key={it}>{it}</span>) : none}</dd>
      </dl>
      <MoveForm anima={anima} />
    </div>
  );
}
