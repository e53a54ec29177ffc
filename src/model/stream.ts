import { StringDecoder } from "node:string_decoder";
import { createParser } from "eventsource-parser";
import { MB } from "../text/file.js";
import { isRecord, parseOrUndefined } from "../text/values.js";
import { failedMidReply, MAX_REPLY_BYTES, tooLarge } from "./failure.js";
import { ModelError, type OnText } from "./model.js";

const MAX_EVENT_BYTES = MB;

type Fields = Record<string, unknown>;

/** Puts a streamed reply together as the JSON of an ordinary completion, so that one reader serves both. */
export async function readStream(body: AsyncIterable<Buffer>, onText: OnText): Promise<string> {
  const message: Fields = {};
  const calls: Fields[] = [];
  const latestAt = new Map<unknown, Fields>();
  let [usage, finish_reason]: unknown[] = [];
  await eachEvent(body, (data) => {
    const chunk = parseOrUndefined(data);
    if (chunk === undefined) throw new ModelError("lost", "an event of the stream is broken JSON");
    if (!isRecord(chunk)) return;
    if (chunk.error) throw failedMidReply(chunk.error);
    usage = chunk.usage ?? usage;
    const [choice]: unknown[] = Array.isArray(chunk.choices) ? chunk.choices : [];
    if (!isRecord(choice)) return;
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
  });
  // Without this, half an answer would pass for a whole one.
  if (!finish_reason) throw new ModelError("lost", "the stream ended before the reply did");
  return JSON.stringify({ choices: [{ finish_reason, message: { ...message, tool_calls: calls } }], usage });
}

/** Hands on the data of each event before `[DONE]`. */
async function eachEvent(body: AsyncIterable<Buffer>, onData: (data: string) => void): Promise<void> {
  let [size, sizeAtLastEvent, isDone] = [0, 0, false];
  const parser = createParser({
    onEvent({ data }) {
      sizeAtLastEvent = size;
      isDone ||= data.startsWith("[DONE]");
      if (!isDone && data !== "") onData(data);
    },
  });
  const decoder = new StringDecoder();
  for await (const bytes of body) {
    const text = decoder.write(bytes);
    const isFirst = size === 0;
    size += bytes.length;
    if (size > MAX_REPLY_BYTES) throw tooLarge("the reply", MAX_REPLY_BYTES);
    parser.feed(isFirst ? text.replace(/^\uFEFF/, "") : text);
    if (size - sizeAtLastEvent > MAX_EVENT_BYTES) throw tooLarge("an event of the stream", MAX_EVENT_BYTES);
  }
  // Some servers leave out the blank line after the last event.
  parser.feed("\n\n");
}

function append(whole: Fields, delta: Fields): Fields {
  for (const [key, piece] of Object.entries(delta)) {
    const sofar = Object.hasOwn(whole, key) ? whole[key] : undefined;
    if (piece === null || key === "__proto__") continue;
    // Some servers repeat a call's name with each piece of its arguments.
    if (key === "name" && piece === sofar) continue;
    if (typeof sofar === "string" && typeof piece === "string") whole[key] = sofar + piece;
    else if (Array.isArray(sofar) && Array.isArray(piece)) for (const item of piece) sofar.push(item);
    else whole[key] = isRecord(sofar) && isRecord(piece) ? append(sofar, piece) : piece;
  }
  return whole;
}
