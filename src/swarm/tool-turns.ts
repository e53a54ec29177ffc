import { estimateTokens, type Message, type ToolCall } from "../model/model.js";
import { uniqueBy } from "../text/collections.js";
import { isRecord, parseOrUndefined } from "../text/values.js";
import { dataBlock } from "./brief.js";
import { type Conversation, Overflow, withUserText } from "./conversation.js";
import { allFinished } from "./finished.js";
import type { Tool } from "./tools/tool.js";

export const MAX_TOOL_TURNS = 6;
const MAX_NUDGES = 2;
const MAX_READS_PER_TURN = 8;
const MAX_ACTS_PER_TURN = 32;
const MAX_READ_TOKENS = 3000;
const MIN_RESULT_TOKENS = 150;

export interface Toolbox {
  readonly tools: readonly Tool[];
  /** How many tokens all results together may take. */
  readonly room: number;
  readonly maxTurns?: number;
}

/** Lets the model use its tools until it stops, its turns are used up, or the results fill their room. */
export async function takeToolTurns(talk: Conversation, opening: readonly Message[], box: Toolbox): Promise<Message[]> {
  const { job } = talk;
  const { maxTurns = MAX_TOOL_TURNS } = box;
  const tools = new Map(uniqueBy(box.tools, (tool) => tool.spec.name).map((tool) => [tool.spec.name, tool]));
  const specs = [...tools.values()].filter((tool) => !tool.unlisted).map((tool) => tool.spec);
  let messages = [...opening];
  let nudges = 0;
  let left = box.room;

  /** The calls of one turn run together. What each may say is settled first, so that no result depends on timing. */
  async function answerAll(turn: number, calls: readonly { call: ToolCall; args: unknown }[]): Promise<string[]> {
    const { cause } = talk;
    const before = left;
    let [reads, acts] = [0, 0];
    const results = calls.map(({ call: { name }, args }, i) => {
      const tool = tools.get(name);
      if (!tool) return `Error: there is no tool "${name}". You have: ${specs.map((spec) => spec.name).join(", ")}.`;
      if (args === undefined) return "Error: the arguments are not a JSON object. Call it again.";
      if (tool.acts ? ++acts > MAX_ACTS_PER_TURN : ++reads > MAX_READS_PER_TURN || left < MIN_RESULT_TOKENS) {
        return "Error: not run, as there is no room for more results.";
      }
      const allowance = tool.acts
        ? Math.max(MIN_RESULT_TOKENS, before / 2 / calls.length)
        : Math.min(left, MAX_READ_TOKENS);
      const together = calls.filter((it) => it.call.name === name).length;
      const key = `${talk.key}/tools-${turn}/${i + 1}`;
      const result = tool.run(args, {
        repo: job.repo,
        job,
        allowance,
        key,
        turn,
        together,
        cause,
        follows: talk.follows,
      });
      left -= typeof result === "string" ? estimateTokens(result) : allowance;
      return typeof result === "string" ? dataBlock(name, result) : result.then((text) => dataBlock(name, text));
    });
    const texts = await allFinished(results);
    left = before - estimateTokens(texts.join(""));
    return texts;
  }

  for (let turn = 1; turn <= maxTurns && left >= MIN_RESULT_TOKENS; turn++) {
    const call = await talk.say(`tools-${turn}`, { messages: [...messages], tools: specs });
    const { text, tool_calls = [], echo, finish } = call.value;
    if (finish === "overflow") throw new Overflow(call);
    call.keep(call.value);
    // The answer's own request meets a refusal again, and reports it.
    if (finish === "refusal") break;
    if (tool_calls.length === 0) {
      const named = /"(?:name|tool|function)"\s{0,8}:\s{0,8}"(\w{1,64})"/.exec(text)?.[1];
      const triedAsText = tools.has(named ?? "") || /<(?:tool_call|function)/.test(text);
      if (text.trim() !== "") messages.push({ role: "assistant", content: text });
      const isBotched = triedAsText || (text.trim() === "" && turn === 1);
      if (!isBotched || turn === maxTurns || ++nudges > MAX_NUDGES) break;
      const nudge = job.say(
        "That ran no tool. Use a real tool call, or say that you are done.",
        "ツールは実行されませんでした。ツール呼び出しを使うか、完了と答えてください。",
      );
      messages = withUserText(messages, nudge);
      continue;
    }
    const seen = new Set(messages.flatMap((message) => (message.role === "tool" ? message.tool_call_id : [])));
    const calls = tool_calls.map((given, i) => {
      const id = given.id === "" || seen.has(given.id) ? `call_${turn}_${i}` : given.id;
      seen.add(id);
      const args = argumentsOf(given);
      // Broken arguments in the history make some servers fail every later request.
      return { call: { ...given, id, arguments: args && given.arguments ? given.arguments : "{}" }, args };
    });
    messages.push({ role: "assistant", content: text, tool_calls: calls.map((it) => it.call), echo });
    const results = await answerAll(turn, calls);
    for (const [i, it] of calls.entries())
      messages.push({ role: "tool", tool_call_id: it.call.id, content: results[i] ?? "" });
  }
  return messages;
}

function argumentsOf(call: ToolCall): Record<string, unknown> | undefined {
  const args = parseOrUndefined(call.arguments || "{}");
  return isRecord(args) ? args : undefined;
}
