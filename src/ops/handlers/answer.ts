import { choiceOf, questionId } from "../../draft/answers.js";
import { InputError } from "../../errors.js";
import { shownRequest } from "../../run/request-kinds.js";
import { Run } from "../../run/run.js";
import { answerOf, checkLength, openQuestions, recordAnswer, takeWrittenAnswers } from "../../swarm/author/answers.js";
import { type Invocation, openWork } from "../../swarm/project.js";
import { maskSecrets } from "../../text/secrets.js";

/** Answers one question by its id, or the first open one. With no words, takes what is written in the questions file. */
export async function answer(
  invocation: Invocation,
  { run: prefix, words }: { run?: string; words: readonly string[] },
) {
  const run = askingRun(invocation, prefix);
  const before = openQuestions(run.state);
  const [name = "", ...rest] = words;
  const named = [...before].find(([, { id }]) => id === name.toUpperCase())?.[0] ?? questionId(name);
  const [id = "", text] = named ? [named, rest.join(" ")] : [[...before.keys()][0], words.join(" ")];

  if (words.length === 0) await takeWrittenAnswers(run, invocation.warn);
  else {
    const request = before.get(id);
    if (!request)
      throw new InputError(
        "unknown_question",
        `${id} is not an open question. Open: ${[...before.keys()].join(", ")}.`,
      );
    if (text.trim() === "")
      throw new InputError("usage", `Give the answer too: \`animaworks answer ${id} 1\`, or your own words.`);
    const options = request.options ?? [];
    const choice = choiceOf(maskSecrets(text), options);
    checkLength(choice, `The answer to ${id}`);
    await recordAnswer(run, request, choice);
  }

  const open = openQuestions(run.state);
  const answered = [...before].flatMap(([question, { id }]) => {
    const request = run.state.approvals.get(id);
    const given = request && answerOf(request);
    return given ? { question, answer: given.text } : [];
  });
  const requests = [...open.values()].map((request) => shownRequest(request, "question" as const));
  return { run_id: run.id, answered, requests };
}

/** Other runs may have come and gone while the person thought it over. */
function askingRun(invocation: Invocation, prefix: string | undefined): Run {
  const work = openWork(invocation);
  for (const id of prefix === undefined ? work.runIds().reverse() : [work.findRun(prefix)]) {
    const run = new Run(work, id, invocation.warn);
    if (work.believes(work.runLog(id)) && openQuestions(run.state).size > 0) return run;
  }
  throw new InputError(
    "no_questions",
    "No question is open. `animaworks resume` continues a run that has its answers.",
  );
}
