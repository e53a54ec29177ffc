/** The interviewer's questions as approval requests, and the ways in which they are answered. */

import { existsSync } from "node:fs";
import { answersIn, type Choice, MAX_ANSWER } from "../../draft/answers.js";
import type { Answer } from "../../draft/questions.js";
import { InputError, type Warn } from "../../errors.js";
import { writeWhole } from "../../log/atomic.js";
import { QUESTIONS, runOfQuestions } from "../../report/questions.js";
import { kindOfRequest, requestKey } from "../../run/request-kinds.js";
import type { Run } from "../../run/run.js";
import type { ApprovalRequest } from "../../run/state.js";
import { MB, readText } from "../../text/file.js";
import { maskSecrets } from "../../text/secrets.js";
import { editedNames } from "./edits.js";

/** By their ids, such as `Q-001`. */
function questionsIn({ approvals }: Run["state"]): [string, ApprovalRequest][] {
  const all = [...approvals.values()].filter((request) => kindOfRequest(request) === "question");
  return all.map((request) => [request.key.slice(requestKey("question", "").length), request]);
}

export function openQuestions(state: Run["state"]): Map<string, ApprovalRequest> {
  return new Map(questionsIn(state).filter(([, request]) => request.state === "pending"));
}

/** A bare approval takes the recommendation, and a bare rejection leaves the question undecided. */
export function answerOf({ state, decision, options }: ApprovalRequest): Answer | undefined {
  if (!decision) return undefined;
  const said = [decision.selected_option, decision.comment].filter(Boolean).join("; ");
  const text = said || (state === "approved" && options?.[0]) || null;
  return { text: text && maskSecrets(text), assumed: decision.actor === "system", event: decision.event };
}

/** @param actor `system` for an assumption */
export async function recordAnswer(run: Run, request: ApprovalRequest, choice: Choice, actor = "user"): Promise<void> {
  const approved = choice.option !== undefined || choice.comment !== undefined;
  await run.send({ type: "resolve_approval", request_id: request.id, approved, ...choice, actor });
}

export function checkLength({ comment = "" }: Choice, where: string): void {
  if (comment.length <= MAX_ANSWER) return;
  throw new InputError(
    "too_large",
    `${where} has ${comment.length} characters, over the limit of ${MAX_ANSWER}. Shorten it, and try again.`,
  );
}

/** Records what the person wrote in the questions file. Another run may have set it aside, or the run's copy was used. */
export async function takeWrittenAnswers(run: Run, warn: Warn): Promise<void> {
  const { work } = run;
  const own = ["runs", run.id, QUESTIONS];
  // Until the run has written its form, the one at the top is another's, though it may have lost its mark.
  if (!existsSync(work.path(...own))) return;
  for (const name of [
    own,
    [QUESTIONS],
    ...editedNames(work, QUESTIONS)
      .toReversed()
      .map((it) => [it]),
  ]) {
    const [path, shown] = [work.path(...name), work.shown(...name)];
    if (openQuestions(run.state).size === 0 || !existsSync(path) || !work.believes(path)) continue;
    const file = readText(path, shown, MB);
    if ((runOfQuestions(file) ?? (name[0] === QUESTIONS && run.id)) !== run.id) continue;
    const questions = questionsIn(run.state);
    const answers = answersIn(maskSecrets(file), new Map(questions.map(([id, { options }]) => [id, options ?? []])));
    for (const [id, choice] of answers) checkLength(choice, `${shown}: the answer to ${id}`);
    for (const [id, request] of questions) {
      const [choice, { decision }] = [answers.get(id), request];
      if (choice && !decision) await recordAnswer(run, request, choice);
      else if (
        choice &&
        ((choice.option ?? null) !== decision?.selected_option || (choice.comment ?? null) !== decision?.comment)
      ) {
        const said = [choice.option, choice.comment].filter(Boolean).join("; ");
        warn(
          `${shown}: ${id} was answered before, so "${said}" is not taken. Say it in a comment when the draft is offered.`,
        );
      }
    }
    // It is in the log now, so the file need not be kept when the next form replaces it.
    if (answers.size > 0 && name[0] === QUESTIONS) writeWhole(work.path(...own), maskSecrets(file));
  }
}
