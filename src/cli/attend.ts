/** A person at the terminal answers what a run waits for, so that it can go straight on. */
import { choiceOf } from "../draft/answers.js";
import { InputError } from "../errors.js";
import type { Context } from "../ops/operation.js";
import { type OutputOf, operations } from "../ops/table.js";
import { groundsText, requestText } from "../report/terminal/authored.js";
import { reviewText } from "../report/terminal/review.js";
import type { Say } from "../text/locale.js";
import { fold } from "../text/strings.js";
import { print } from "./output.js";
import { promptLine } from "./prompt.js";

type Request = OutputOf<"answer">["requests"][number];

export type Waiting = OutputOf<"answer"> | OutputOf<"run">;

/** False if the person left before all were settled. What they did answer is in the log. */
export async function attend(context: Context, waiting: Waiting, say: Say) {
  const { run_id: run, requests = [] } = waiting;
  if ("draft" in waiting && waiting.draft) {
    // Those of `review --fix` are about the files as they stand, not the draft.
    const findings = requests[0]?.kind === "promotion" && waiting.command === "run" ? reviewText(waiting, say) : [];
    print(process.stderr, [...groundsText({ requests, draft: waiting.draft }, say), ...findings]);
  }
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
    // Ctrl-C is no wish to pay for more rounds.
    if (comment === undefined) return false;
    await operations.approve.call(context, { ids: [id], option, comment: comment || undefined });
  }
  return true;
}

async function promotion({ context, request: { id } }: Asking, typed: string) {
  const meant = meaningOf(typed);
  if (meant === "yes") await operations.approve.call(context, { ids: [id] });
  else if (meant) await operations.reject.call(context, { ids: [id], comment: meant === "no" ? undefined : typed });
  return meant !== undefined;
}

/** Writing to the project takes a yes, and a rewrite costs money: so one word that is neither decides nothing. */
export function meaningOf(typed: string): "yes" | "no" | "comment" | undefined {
  const words = fold(typed)
    .replace(/[\p{P} ]+/gu, " ")
    .trim();
  if (/^(?:y|yes|ok|okay|approve|はい|承認)(?: please| thanks| お願いします)?$/.test(words)) return "yes";
  if (/^(?:n|no|reject|いいえ|却下)(?: thanks)?$/.test(words)) return "no";
  return /\S \S|[^ -~]{3}/.test(words) ? "comment" : undefined;
}
