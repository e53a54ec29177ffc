import { checkQuestions, freshQuestions, InterviewReply, type Question } from "../../draft/questions.js";
import type { Remark } from "../../draft/remarks.js";
import { requestApproval } from "../../run/approval.js";
import { requestKey } from "../../run/request-kinds.js";
import { type Brief, digestBlock, replyShape } from "../brief.js";
import { answerOf, openQuestions, recordAnswer, takeWrittenAnswers } from "./answers.js";
import { groundBlocks, remarkBlocks } from "./ground.js";
import { castOf, checkedBy, commission, Halt, once, type Studio } from "./studio.js";

const FIRST_ROUNDS = 3;

const REPLY = checkedBy(replyShape("interviewer_reply", InterviewReply), checkQuestions);

function interviewBrief(
  studio: Pick<Studio, "ground" | "asked" | "sendBacks">,
  remarks: readonly Remark[] = [],
  doubts: readonly string[] = [],
): Brief<null, InterviewReply> {
  return {
    items: [null],
    render: (_, background) =>
      [
        ...groundBlocks(studio, background),
        ...digestBlock("open questions of the swarms", [...doubts, ...studio.ground.open_questions], background / 2),
        ...remarkBlocks(studio, remarks, background * 2),
      ].join("\n\n"),
    reply: () => REPLY,
  };
}

/** Phase 2: a few rounds at first, and one after a send-back. It ends when there is nothing new to ask. */
export async function interview(studio: Studio, back?: { remarks: readonly Remark[]; doubts: readonly string[] }) {
  const { job } = studio;
  const [part] = castOf(job, "interviewer");
  const actor = part.anima.name;
  for (let round = 1; round <= (back ? 1 : FIRST_ROUNDS); round++) {
    const key = `draft-${studio.sendBacks}/interview-${round}`;
    const held = await once(job, { key, type: "interview.held", actor }, async () => {
      const brief = interviewBrief(studio, back?.remarks, back?.doubts);
      const { answers, events } = await commission(
        job,
        part,
        { key, title: "Interview", parents: studio.latest },
        brief,
      );
      const reply = answers[0]?.answer ?? { summary: "", questions: [] };
      const { questions, dropped } = freshQuestions(reply, studio.asked, studio.ground.facts);
      const payload = { questions: questions.map(({ id }) => id), dropped };
      return { value: { summary: reply.summary, questions }, parents: events, payload };
    });
    const { summary, questions } = held.value;
    studio.summary = summary || studio.summary;
    studio.latest = [held.event];
    if (questions.length === 0) return;
    studio.latest = await put(studio, questions, actor);
  }
}

/** Gives the events of the answers, or halts for those that are missing. */
async function put(
  { job: { run, warn }, asked, assumes, latest }: Studio,
  questions: readonly Question[],
  actor: string,
) {
  const requests = [];
  for (const { id, question, why, options } of questions) {
    const description = [`${id}: ${question}`, why].filter(Boolean).join("\n");
    requests.push(
      await requestApproval(run, { key: requestKey("question", id), description, options }, { actor, parents: latest }),
    );
  }
  await takeWrittenAnswers(run, warn);
  const open = openQuestions(run.state);
  for (const request of assumes ? questions.flatMap(({ id }) => open.get(id) ?? []) : []) {
    await recordAnswer(run, request, { option: request.options?.[0] }, "system");
  }
  const current = requests.map((request) => run.state.approvals.get(request.id) ?? request);
  const answers = current.map(answerOf);
  asked.push(...questions.map((question, i) => ({ ...question, answer: answers[i] })));
  const pending = current.filter(({ state }) => state === "pending");
  if (pending.length > 0) throw new Halt(pending);
  return answers.flatMap((answer) => answer?.event ?? []);
}
