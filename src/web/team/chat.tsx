import { Fragment } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Output } from "../lib/api.js";
import { useAct } from "../lib/ask.js";
import { useDraft } from "../lib/draft.js";
import { say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { sendOnEnter, submitted } from "../lib/submit.js";
import { Scroller } from "../parts/scroller.js";
import { runStateName } from "../runs/words.js";
import { NoModel } from "./no-model.js";

export function Chat({ anima: { name, chat, unanswered, has_model } }: { anima: Output<"animaView"> }) {
  const [text, setText] = useDraft("chat", name);
  const { act, isBusy } = useAct();
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => void log.current?.scrollTo(0, log.current.scrollHeight), [chat.length, unanswered?.run_id]);
  const isReplying = unanswered?.state === "running";
  const send = async () => !isReplying && (await act("launch", { command: "chat", to: name, text })) && setText("");
  return (
    <>
      <Scroller label={say("Conversation", "会話")} kind="panel-body" inner={log}>
        <div class="chat" role="log">
          {has_model ? (
            <p class="quiet">{say("A chat's claims are not checked.", "チャットの内容は検証されません。")}</p>
          ) : (
            <NoModel />
          )}
          {chat.map(({ user, reply }, i) => (
            <Fragment key={i}>
              <p class="bubble own">{user}</p>
              <p class="bubble">{reply}</p>
            </Fragment>
          ))}
          {unanswered && <p class="bubble own">{unanswered.goal}</p>}
          {isReplying && <p class="quiet">{say(`${name} is replying…`, `${name} が返信しています…`)}</p>}
          {unanswered && !isReplying && (
            <p class="aside">
              <a href={hrefOf("runs", unanswered.run_id)}>{runStateName(unanswered.state)}</a> {unanswered.message}
            </p>
          )}
        </div>
      </Scroller>
      <form class="row panel-foot" onSubmit={submitted(send)}>
        <textarea
          aria-label={say(`Message to ${name}`, `${name} へのメッセージ`)}
          placeholder={say(`Message to ${name}`, `${name} へのメッセージ`)}
          rows={2}
          required
          disabled={!has_model}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={sendOnEnter}
        />
        <button type="submit" class="primary" disabled={!has_model} aria-disabled={isReplying} aria-busy={isBusy}>
          {say("Send", "送信")}
        </button>
      </form>
    </>
  );
}
