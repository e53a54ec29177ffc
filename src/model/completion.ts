import { clip } from "../text/strings.js";
import { isRecord, parseOrUndefined } from "../text/values.js";
import { describe, errorInBody, failedMidReply } from "./failure.js";
import { estimateTokens, ModelError, type ModelReply, type ModelRequest, requestText, type ToolCall } from "./model.js";

/** Reads what Chat Completions servers really send, as opposed to what the protocol promises. */

type Fields = Record<string, unknown>;

// By hand, as every field is forgiven and a schema would only copy each reply.
const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
const stringOf = (value: unknown) => (typeof value === "string" ? value : "");
const countOf = (value: unknown) => (typeof value === "number" && value >= 0 && value < Infinity ? value : undefined);
const isChoice = (value: unknown): value is Fields & { message?: Fields | null } =>
  isRecord(value) && isRecord(value.message ?? {});

export function readCompletion(text: string, request: ModelRequest): ModelReply {
  const body = parseOrUndefined(text);
  if (isRecord(body) && body.error) throw errorInBody(body.error);
  const { choices, usage: told } = fieldsOf(body);
  if (!Array.isArray(choices) || !choices.every(isChoice)) {
    if (body === undefined && text.trimStart().startsWith("{"))
      throw new ModelError("lost", "the reply is broken JSON");
    const start = clip(describe(text), 120);
    throw new ModelError("transient", `the reply is not a chat completion (Check the base URL): ${start}`);
  }
  const [choice] = choices;
  if (choice?.error || choice?.finish_reason === "error") throw failedMidReply(choice.error);
  const usage = usageOf(fieldsOf(told), choice?.message);
  if (!choice?.message) return { text: "", usage };

  const { content, refusal, tool_calls, role: _role, ...rest } = choice.message;
  if (stringOf(refusal) || choice.finish_reason === "content_filter") {
    return { text: stringOf(refusal) || "stopped by a content filter", finish: "refusal", usage };
  }
  const finish = /length|max_.*tokens|context_window/i.test(stringOf(choice.finish_reason)) ? "length" : "stop";
  const calls = Array.isArray(tool_calls) && tool_calls.every(isRecord) ? tool_calls : [];
  // LM Studio may put a constrained answer in the reasoning field.
  const misplaced = request.schema && finish === "stop" ? textOf(rest.reasoning_content).trim() : "";
  return {
    text: textOf(content) || (misplaced.startsWith("{") ? misplaced : ""),
    finish,
    usage,
    ...(calls.length > 0 && { tool_calls: calls.map(toolCallOf) }),
    ...echoOf(rest),
  };
}

function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return content.map((part) => textOf(isRecord(part) ? (part.type ?? "text") === "text" && part.text : part)).join("");
}

function toolCallOf({ id, function: call, type: _type, index: _index, ...rest }: Fields): ToolCall {
  const { name, arguments: given } = fieldsOf(call);
  const args = typeof given === "string" ? given : JSON.stringify(given ?? {});
  return { id: stringOf(id), name: stringOf(name), arguments: args, ...echoOf(rest) };
}

function echoOf(fields: Record<string, unknown>): { echo?: Record<string, unknown> } {
  const filled = Object.entries(fields).filter(
    ([, value]) => value !== null && !(Array.isArray(value) && !value.length),
  );
  return filled.length > 0 ? { echo: Object.fromEntries(filled) } : {};
}

function usageOf(usage: Fields, message: unknown) {
  const [input_tokens, completion, total = 0] = [usage.prompt_tokens, usage.completion_tokens, usage.total_tokens].map(
    countOf,
  );
  if (!input_tokens) return undefined;
  // Some servers bill thinking in the total but leave it out of the completion count.
  const output_tokens = Math.max(completion ?? 0, total - input_tokens);
  const isTold = completion !== undefined || output_tokens > 0;
  return { input_tokens, output_tokens: isTold ? output_tokens : estimateTokens(JSON.stringify(message ?? "")) };
}

/** Ollama cuts a prompt to its context and answers 200. The sign is a count at a context's size, far below ours. */
export function looksCut(body: string, { usage }: ModelReply, request: ModelRequest): boolean {
  const counted = usage?.input_tokens ?? 0;
  const context = 2 ** Math.round(Math.log2(counted));
  if (context < 1024 || Math.abs(counted - context) > context / 100) return false;
  // Our estimate is too rough to show a small cut, so where Ollama has signed the reply, a full context is enough.
  const isFull = body.includes('"fp_ollama"') && Math.abs(counted - context) <= 2;
  return isFull || counted < 0.75 * estimateTokens(requestText(request));
}
