import * as z from "zod";
import { clip, isRecord, parseOrUndefined } from "../text/strings.js";
import { describe, errorInBody } from "./failure.js";
import { estimateTokens, ModelError, type ModelReply, type ModelRequest, requestText, type ToolCall } from "./model.js";

/** Reads what Chat Completions servers really send, as opposed to what the protocol promises. */

const Count = z.number().nonnegative().optional().catch(undefined);
// A default besides the catch, which would first build an error for each field that is left out.
const Text = z
  .string()
  .nullish()
  .catch("")
  .transform((text) => text ?? "");

const WireCall = z.looseObject({
  id: Text,
  function: z.looseObject({ name: Text, arguments: z.unknown().optional() }).catch({ name: "" }),
});

const Completion = z.object({
  choices: z.array(
    z.object({
      finish_reason: Text,
      error: z.unknown().optional(),
      message: z
        .looseObject({
          content: z.unknown().optional(),
          refusal: Text,
          tool_calls: z
            .array(WireCall)
            .nullish()
            .catch([])
            .transform((calls) => calls ?? []),
        })
        .nullish(),
    }),
  ),
  usage: z.object({ prompt_tokens: Count, completion_tokens: Count, total_tokens: Count }).optional().catch(undefined),
});

export function readCompletion(text: string, request: ModelRequest): ModelReply {
  const body = parseOrUndefined(text);
  if (isRecord(body) && body.error) throw errorInBody(body.error);
  const completion = Completion.safeParse(body).data;
  if (!completion) {
    if (body === undefined && text.trimStart().startsWith("{"))
      throw new ModelError("lost", "the reply is broken JSON");
    const start = clip(describe(text), 120);
    throw new ModelError("transient", `the reply is not a chat completion (Check the base URL): ${start}`);
  }
  const [choice] = completion.choices;
  if (choice?.error || choice?.finish_reason === "error") {
    throw new ModelError("lost", `the server failed mid-reply: ${describe(choice.error)}`);
  }
  const usage = usageOf(completion.usage, choice?.message);
  if (!choice?.message) return { text: "", usage };

  const { content, refusal, tool_calls, role: _role, ...rest } = choice.message;
  if (refusal || choice.finish_reason === "content_filter") {
    return { text: refusal || "stopped by a content filter", finish: "refusal", usage };
  }
  const finish = /length|max_.*tokens|context_window/i.test(choice.finish_reason) ? "length" : "stop";
  // LM Studio may put a constrained answer in the reasoning field.
  const misplaced = request.schema && finish === "stop" ? textOf(rest.reasoning_content).trim() : "";
  return {
    text: textOf(content) || (misplaced.startsWith("{") ? misplaced : ""),
    finish,
    usage,
    ...(tool_calls.length > 0 && { tool_calls: tool_calls.map(toolCallOf) }),
    ...echoOf(rest),
  };
}

function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return content.map((part) => textOf(isRecord(part) ? (part.type ?? "text") === "text" && part.text : part)).join("");
}

function toolCallOf({ id, function: call, type: _type, index: _index, ...rest }: z.infer<typeof WireCall>): ToolCall {
  const args = typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments ?? {});
  return { id, name: call.name, arguments: args, ...echoOf(rest) };
}

function echoOf(fields: Record<string, unknown>): { echo?: Record<string, unknown> } {
  const filled = Object.entries(fields).filter(
    ([, value]) => value !== null && !(Array.isArray(value) && !value.length),
  );
  return filled.length > 0 ? { echo: Object.fromEntries(filled) } : {};
}

function usageOf(usage: z.infer<typeof Completion>["usage"], message: unknown) {
  if (!usage?.prompt_tokens) return undefined;
  // Some servers bill thinking in the total but leave it out of the completion count.
  const output_tokens = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - usage.prompt_tokens);
  const isTold = usage.completion_tokens !== undefined || output_tokens > 0;
  return {
    input_tokens: usage.prompt_tokens,
    output_tokens: isTold ? output_tokens : estimateTokens(JSON.stringify(message ?? "")),
  };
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
