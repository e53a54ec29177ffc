import { postTo } from "./client.js";
import { looksCut, readCompletion } from "./completion.js";
import { bodyOf, type Dialect, firstDialect, lowerCap, narrow } from "./dialect.js";
import type { Endpoint } from "./endpoint.js";
import { HttpFailure } from "./failure.js";
import type { Model, ModelReply, ModelRequest, TokenUsage } from "./model.js";

const OVERFLOW =
  /context.(?:length|size|window)|exceed_context|prompt is too long|too many tokens|input token count|reduce the length/i;
const NOTHING = { input_tokens: 0, output_tokens: 0 };
const CUT = "the server cut the prompt to fit its context";

/** One model on any OpenAI-compatible server. `onNarrow` hears each thing that the server turns out to refuse. */
export function openaiModel(endpoint: Endpoint, onNarrow: (change: Partial<Dialect>) => void): Model {
  const post = postTo(endpoint);
  let dialect = firstDialect(endpoint.url);
  let probe: Promise<TokenUsage | undefined> | undefined;

  /** A proxy that always tells one count looks like a server that cuts. Its count for a one-word prompt shows which. */
  async function unlessCut(reply: ModelReply, { model }: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const request = { model, messages: [{ role: "user" as const, content: "Hi" }], max_tokens: 16 };
    const isFirst = !probe;
    probe ??= post(bodyOf(request, dialect), signal)
      .then((body) => readCompletion(body, request).usage)
      .catch(() => (probe = undefined));
    const [told, own = NOTHING] = [await probe, reply.usage];
    const extra = (isFirst && told) || NOTHING;
    const usage = {
      input_tokens: own.input_tokens + extra.input_tokens,
      output_tokens: own.output_tokens + extra.output_tokens,
    };
    const isFixed = told !== undefined && told.input_tokens > own.input_tokens / 2;
    return isFixed ? { ...reply, usage } : { text: CUT, finish: "overflow", usage };
  }

  let streams = true;

  return async (request, signal, onText) => {
    let used = dialect;
    // Shared only once it has worked, so that a misread error does not narrow every later call.
    let learned: Partial<Dialect> = {};
    for (;;) {
      try {
        const body = await post(bodyOf(request, used), signal, streams ? onText : undefined);
        const reply = readCompletion(body, request);
        dialect = { ...dialect, ...learned };
        onNarrow(learned);
        return looksCut(body, reply, request) ? await unlessCut(reply, request, signal) : reply;
      } catch (error) {
        if (!(error instanceof HttpFailure) || [401, 402, 429].includes(error.status)) throw error;
        if (onText && streams && mayNameAFeature(error) && /stream/i.test(error.detail)) {
          streams = false;
          continue;
        }
        // Groq checks what the model wrote, and answers 400. That is a bad reply, to be asked for again.
        if (error.detail.includes("json_validate_failed")) return { text: "" };
        if (error.detail.includes("tool_use_failed")) return { text: "<tool_call>(malformed)</tool_call>" };
        const overflows = error.status === 413 || OVERFLOW.test(error.detail);
        const change = overflows
          ? lowerCap(used, request, error.detail)
          : mayNameAFeature(error) && narrow(used, request, error.detail);
        if (!change && overflows) return { text: error.message, finish: "overflow", usage: NOTHING };
        if (!change) throw error;
        used = { ...used, ...change };
        // The room that one long prompt leaves for its reply says nothing about the next prompt.
        if (!overflows) learned = { ...learned, ...change };
      }
    }
  };
}

function mayNameAFeature({ status, detail }: HttpFailure): boolean {
  // OpenRouter answers 404 when no provider has the feature, and llama.cpp 500 when it was started without it.
  return status === 400 || status === 422 || /no endpoints found|--jinja|response_format|json_schema/i.test(detail);
}
