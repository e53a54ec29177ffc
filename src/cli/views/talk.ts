import { EXIT } from "../../errors.js";
import { talkOperations } from "../../ops/talk-table.js";
import { answerText } from "../../report/terminal/result.js";
import { oneLine } from "../../text/strings.js";
import { withoutControls } from "../output.js";
import { result } from "./jobs.js";
import { view } from "./view.js";

export const ask = view(talkOperations.ask, { ...result, text: answerText });

export const chat = view(talkOperations.chat, {
  ...result,
  live: { watch: undefined, onText: (piece) => void process.stdout.write(withoutControls(piece)) },
  text: (output, say) =>
    output.status === "blocked" || (output.tasks?.length ?? 0) > 1 ? answerText({ ...output, answer: "" }, say) : [],
});

export const send = view(talkOperations.send, {
  text: ({ route, result: woken }, say) => [
    oneLine(`${say("Delivered", "配達済み")}: ${route.join(" → ")}`),
    ...(woken
      ? ["", ...answerText(woken, say)]
      : [
          say(
            "It waits in the inbox until the receiver wakes with a model.",
            "受信者が次にモデルで作業するまで、受信箱で待機します。",
          ),
        ]),
  ],
  exit: ({ result: woken }) => (woken?.status === "blocked" ? EXIT.blocked : EXIT.ok),
});

export const heartbeat = view(talkOperations.heartbeat, {
  text: ({ reason, result: woken }, say) =>
    woken
      ? answerText(woken, say)
      : [
          reason === "no_model"
            ? say(
                "It has no model, so it does not wake. Name one with --model NAME.",
                "モデルが指定されていないため起動しません。--model NAME で指定できます。",
              )
            : say("Nothing is new, so no model was called.", "新しいことがないため、モデルは呼び出していません。"),
        ],
  exit: ({ result: woken }) => (woken?.status === "blocked" ? EXIT.blocked : EXIT.ok),
});

export const inbox = view(talkOperations.inbox, {
  text: ({ messages }, say) =>
    messages.length === 0
      ? [say("No mail.", "メールはありません。")]
      : messages.flatMap(({ sent_at, route, read, text }) => [
          oneLine(
            `${sent_at.slice(0, 19).replace("T", " ")}  ${route.join(" → ")}${read ? "" : say("  (waiting)", "  （未処理）")}`,
          ),
          ...text.split("\n").map((line) => `  │ ${oneLine(line)}`),
        ]),
});
