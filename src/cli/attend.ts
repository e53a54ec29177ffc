/** A person at the terminal answers what a run waits for, so that it can go straight on. */
import { choiceOf } from "../draft/answers.js";
import { InputError } from "../errors.js";
import { type Context, type OutputOf, operations } from "../ops/table.js";
import { groundsText, requestText } from "../report/terminal/authored.js";
import type { Say } from "../text/locale.js";
import { fold } from "../text/strings.js";
import { print } from "./output.js";
import { promptLine } from "./prompt.js";

type Request = OutputOf<"answer">["requests"][number];

export type Waiting = Pick<OutputOf<"run">, "run_id" | "requests" | "draft">;

/** False if the person left before all were settled. What they did answer is in the log. */
export async function attend(context: Context, { run_id: run, requests = [], draft }: Waiting, say: Say) {
  if (draft) print(process.stderr, groundsText({ requests, draft }, say));
  for (const request of requests) {
    print(process.stderr, ["", ...requestText(request, say)]);
    const settle = { question, decision, promotion }[request.kind];
    for (let isSettled = false; !isSettled; ) {
      const typed = await promptLine(promptFor(request, say));
      if (typed === undefined) {
        print(process.stderr, [
          say("`animaworks resume` asks the rest.", "続きは `animaworks resume` で回答できます。"),
        ]);
        return false;
      }
      isSettled = await settle({ context, run, request, say }, typed).catch((error) => {
        if (!(error instanceof InputError && error.code === "too_large")) throw error;
        print(process.stderr, [error.message]);
        return false;
      });
    }
  }
  process.stderr.write("\n");
  return true;
}

function promptFor({ kind }: Request, say: Say): string {
  return {
    question: say("A number or your own words (Enter: 1, ?: undecided) > ", "番号か自由な文（Enter: 1、?: 未定）> "),
    decision: say("1, 2, or stop (Enter: 1) > ", "1、2、または stop（Enter: 1）> "),
    promotion: say("yes, no, or what to change > ", "yes、no、または直してほしい点 > "),
  }[kind];
}

interface Asking {
  readonly context: Context;
  readonly run: string;
  readonly request: Request;
  readonly say: Say;
}

async function question({ context, run, request }: Asking, typed: string) {
  await operations.answer.call(context, { run, words: [request.id, typed || (request.options[0] ?? "")] });
  return true;
}

async function decision({ context, request: { id, options }, say }: Asking, typed: string) {
  const { option } = choiceOf(typed || "1", options);
  if (fold(typed) === "stop") await operations.reject.call(context, { ids: [id] });
  else if (option === undefined) return false;
  else {
    const comment = option === options[0] && (await promptLine(say("Any advice? > ", "助言があれば入力 > ")));
    await operations.approve.call(context, { ids: [id], option, comment: comment || undefined });
  }
  return true;
}

/** Enter alone decides nothing: writing to the project takes a yes. A slip of a letter or two is no comment. */
async function promotion({ context, request: { id } }: Asking, typed: string) {
  const word = fold(typed);
  if (/^(?:y|yes|ok|はい)$/.test(word)) await operations.approve.call(context, { ids: [id] });
  else if (/^(?:n|no|いいえ)$/.test(word)) await operations.reject.call(context, { ids: [id] });
  else if (word.length > 4) await operations.reject.call(context, { ids: [id], comment: typed });
  else return false;
  return true;
}
