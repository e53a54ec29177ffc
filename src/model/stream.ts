import { Stream } from "openai/core/streaming";
import { MB } from "../text/file.js";
import { MAX_NESTING } from "../text/json.js";
import { nestsDeeper } from "../text/size.js";
import { isRecord } from "../text/strings.js";
import { tooLarge } from "./failure.js";
import { ModelError, type OnText } from "./model.js";

/** The reader copies an unfinished event again for each piece of it. */
const MAX_EVENT_BYTES = MB;

type Fields = Record<string, unknown>;

/** Puts a streamed reply together as the JSON of an ordinary completion, so that one reader serves both. */
export async function readStream(response: Response, onText: OnText, maxBytes: number): Promise<string> {
  const message: Fields = {};
  const calls: Fields[] = [];
  const latestAt = new Map<unknown, Fields>();
  let [usage, finish_reason]: unknown[] = [];
  const seen = { all: 0, atLastEvent: 0 };
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, out) {
      seen.all += bytes.length;
      if (seen.all > maxBytes) throw tooLarge("the reply", maxBytes);
      if (seen.all - seen.atLastEvent > MAX_EVENT_BYTES) throw tooLarge("an event of the stream", MAX_EVENT_BYTES);
      out.enqueue(bytes);
    },
  });
  const events = Stream.fromSSEResponse<unknown>(
    new Response(response.body?.pipeThrough(limited)),
    new AbortController(),
  );
  for await (const chunk of events) {
    seen.atLastEvent = seen.all;
    if (nestsDeeper(chunk, MAX_NESTING)) throw new ModelError("lost", "an event of the stream is nested too deep");
    if (!isRecord(chunk)) continue;
    usage = chunk.usage ?? usage;
    const [choice]: unknown[] = Array.isArray(chunk.choices) ? chunk.choices : [];
    if (!isRecord(choice)) continue;
    finish_reason = choice.finish_reason ?? finish_reason;
    const { tool_calls, role: _role, ...delta } = isRecord(choice.delta) ? choice.delta : {};
    if (typeof delta.content === "string") onText(delta.content);
    append(message, delta);
    for (const { index, id, type: _type, ...part } of Array.isArray(tool_calls) ? tool_calls.filter(isRecord) : []) {
      // Servers number calls from 0, from 1, all alike or not at all, so a new id or an unnumbered name starts one too.
      const latest = latestAt.get(index);
      const isNamed = isRecord(part.function) && Boolean(part.function.name);
      const isNew = id && latest?.id ? id !== latest.id : typeof index !== "number" && isNamed;
      const call = latest && !isNew ? latest : {};
      if (call !== latest) calls.push(call);
      latestAt.set(index, append(Object.assign(call, id ? { id } : {}), part));
    }
  }
  // Without this, half an answer would pass for a whole one.
  if (!finish_reason) throw new ModelError("lost", "the stream ended before the reply did");
  return JSON.stringify({ choices: [{ finish_reason, message: { ...message, tool_calls: calls } }], usage });
}

function append(whole: Fields, delta: Fields): Fields {
  for (const [key, piece] of Object.entries(delta)) {
    const sofar = Object.hasOwn(whole, key) ? whole[key] : undefined;
    if (piece === null || key === "__proto__") continue;
    // Some servers repeat a call's name with each piece of its arguments.
    if (key === "name" && piece === sofar) continue;
    if (typeof sofar === "string" && typeof piece === "string") whole[key] = sofar + piece;
    else if (Array.isArray(sofar) && Array.isArray(piece)) sofar.push(...piece);
    else whole[key] = isRecord(sofar) && isRecord(piece) ? append(sofar, piece) : piece;
  }
  return whole;
}
