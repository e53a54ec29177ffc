import { useState } from "preact/hooks";
import { costOf, counted } from "../lib/format.js";
import { say } from "../lib/prefs.js";
import { hrefOf, route } from "../lib/route.js";
import { CARD, type Place } from "./layout.js";
import { move } from "./move.js";
import { type Member, stateName } from "./words.js";

/** Kept here and not in the drag's data, so that nothing dragged in from another page can move anyone. */
let dragged: string | undefined;

interface Props {
  readonly member: Member;
  readonly place: Place | undefined;
  readonly isChosen: boolean;
  readonly isStop: boolean;
  onKey(name: string, event: KeyboardEvent): void;
}

export function AnimaCard({ member, place, isChosen, isStop, onKey }: Props) {
  const { name, speciality, supervisor, state, task, usage, unread } = member;
  const [isTarget, setTarget] = useState(false);
  if (!place) return null;
  const hover = (event: DragEvent) => {
    if (dragged === undefined || dragged === name) return;
    event.preventDefault();
    setTarget(true);
  };
  const drop = (event: DragEvent) => {
    event.preventDefault();
    setTarget(false);
    if (dragged !== undefined) void move(dragged, name);
  };
  const mail = unread > 0 && counted(unread, "unread message", "未読 # 件");
  const told = [stateName(state), mail, supervisor && say(`reports to ${supervisor}`, `上司は ${supervisor}`)];
  return (
    <a
      class={`anima ${state} ${isTarget ? "target" : ""}`}
      style={{ left: `${place.x}px`, top: `${place.y}px`, width: `${place.width}px`, height: `${CARD.height}px` }}
      href={hrefOf("team", name, { tab: route.value.query.tab })}
      data-anima={name}
      aria-current={isChosen ? "true" : undefined}
      tabIndex={isStop ? 0 : -1}
      title={[name, speciality, task].filter(Boolean).join("\n")}
      onKeyDown={(event) => onKey(name, event)}
      onDragStart={() => {
        dragged = name;
      }}
      onDragEnd={() => {
        dragged = undefined;
      }}
      onDragEnter={hover}
      onDragOver={hover}
      onDragLeave={() => setTarget(false)}
      onDrop={drop}
    >
      <span class={`dot ${state}`} />
      <b>{name}</b>
      <span class="spend">{costOf(usage)}</span>
      <span class="duty">{state === "idle" ? speciality : state === "working" ? task : stateName(state)}</span>
      {mail && (
        <span class="mail" aria-hidden="true">
          {unread}
        </span>
      )}
      <span class="unseen">{told.filter(Boolean).join(", ")}</span>
    </a>
  );
}
