import type { Exchange } from "../../mail/state.js";
import { estimateTokens, type Message, ModelError } from "../../model/model.js";
import type { Anima } from "../../org/org.js";
import { dataBlock } from "../brief.js";
import { type Conversation, Overflow, withUserText } from "../conversation.js";
import { takeToolTurns } from "../tool-turns.js";
import type { Crew } from "./crew.js";
import { maskedStream } from "./masked-stream.js";
import type { Manner } from "./work.js";

const MAX_HISTORY_TOKENS = 8000;

interface History {
  readonly summary: string;
  readonly exchanges: readonly Exchange[];
}

/** A chat: the history goes before the new words, and the reply is plain text, streamed. */
export function chatting(crew: Crew, anima: Anima, words: string): Manner {
  const { run, office, say } = crew;
  const stream = crew.onText && maskedStream(crew.onText);
  return {
    prompts: ["chat"],
    async converse(talk, { system, blocks, box }) {
      const read = (): History => {
        const { summary, exchanges } = office.desk(anima.name);
        return { summary, exchanges };
      };
      const { value: stored } = await run.step("chat/history", anima.name, read, talk.cause);
      const { summary, exchanges } = await withinSize(
        crew,
        talk,
        anima,
        stored,
        Math.min(MAX_HISTORY_TOKENS, box.room / 2),
      );
      const content = [
        ...(summary ? [dataBlock("summary of this chat's earlier part", summary)] : []),
        ...blocks,
        words,
      ].join("\n\n");
      const opening: Message[] = [
        { role: "system", content: system },
        ...exchanges.flatMap(({ user, reply }): Message[] => [
          { role: "user", content: user },
          { role: "assistant", content: reply },
        ]),
        { role: "user", content },
      ];
      talk.listen(stream?.restart);
      const history = await takeToolTurns(talk, opening, {
        ...box,
        room: box.room - estimateTokens(content + JSON.stringify(exchanges)),
      });
      const last = history.at(-1);
      const isReply = last?.role === "assistant";
      const again = withUserText(
        isReply ? history.slice(0, -1) : history,
        say("Reply now, briefly.", "簡潔に回答してください。"),
      );
      const answer = isReply && talk.finish !== "length" ? last.content : await plainReply(talk, "reply", again);
      stream?.end(answer);
      await office.addExchange(
        anima.name,
        { user: words, reply: answer },
        { key: `${run.id}/exchange`, run_id: run.id, parents: talk.cause.parents },
      );
      return { answer, evidence: [], disagreements: [], not_done: [] };
    },
  };
}

/** Has the model sum up the oldest exchanges until the rest fit. Nothing is ever just dropped. */
async function withinSize(
  crew: Crew,
  talk: Conversation,
  anima: Anima,
  stored: History,
  size: number,
): Promise<History> {
  const tokensOf = (exchanges: readonly Exchange[]) => estimateTokens(JSON.stringify(exchanges));
  let { summary, exchanges } = stored;
  if (tokensOf(exchanges) <= size) return stored;
  // Down to half, so that the next message does not need another summary.
  for (let round = 1; tokensOf(exchanges) > size / 2 && exchanges.length > 0; round++) {
    let taken = 1;
    while (tokensOf(exchanges.slice(taken)) > size / 2 && tokensOf(exchanges.slice(0, taken + 1)) <= size) taken++;
    const old = exchanges.slice(0, taken).map(({ user, reply }) => `user: ${user}\n${anima.name}: ${reply}`);
    const messages: Message[] = [
      { role: "system", content: crew.team.prompts.plain(anima, [], ["chat-summary"]) },
      {
        role: "user",
        content: [dataBlock("summary so far", summary), dataBlock("exchanges", old.join("\n\n"))].join("\n\n"),
      },
    ];
    const next = await plainReply(talk, `summary-${round}`, messages);
    const act = { key: `${crew.run.id}/summary-${round}`, run_id: crew.run.id, parents: talk.cause.parents };
    await crew.office.summariseChat(anima.name, { replaces: summary, summary: next, exchanges: taken }, act);
    [summary, exchanges] = [next, exchanges.slice(taken)];
  }
  crew.warn(
    crew.say(
      "The earlier part of this chat was summarised, to keep it within the model's context.",
      "コンテキストに収めるため、このチャットの前半を要約しました。",
    ),
  );
  return { summary, exchanges };
}

async function plainReply(talk: Conversation, step: string, messages: readonly Message[]): Promise<string> {
  // The task's retries are in the key, so that a resumed run asks again instead of replaying a bad reply.
  const call = await talk.say(`${step}-${talk.retries + 1}`, { messages });
  const { text, finish = "stop" } = call.value;
  if (finish === "overflow") throw new Overflow(call);
  if (finish === "stop" && text.trim() !== "") return text;
  const causes = {
    stop: "the reply was empty",
    length: "the reply was cut off (Raise calls.max_output_tokens)",
    refusal: `the model refused: ${text}`,
  };
  throw new ModelError("permanent", causes[finish]);
}
