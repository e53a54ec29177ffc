import { STATUS_CODES } from "node:http";
import { VERSION } from "../config/packaged.js";
import { errno, messageOf } from "../errors.js";
import { isRecord, parseOrUndefined } from "../text/values.js";
import type { Endpoint } from "./endpoint.js";
import { failureOf, MAX_REPLY_BYTES, tooLarge } from "./failure.js";
import { ModelError, type OnText } from "./model.js";
import { readStream } from "./stream.js";
import { JSON_HEADERS, type Received, Transport } from "./transport.js";

/** Posts one Chat Completions body, and gives the text of the reply. Throws a `ModelError`, or the signal's reason. */
export type Post = (body: object, signal: AbortSignal, onText?: OnText) => Promise<string>;

/** The caller's signal is the only time limit, and retries are the caller's too. */
export function postTo(endpoint: Endpoint): Post {
  const url = new URL(endpoint.url);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/chat/completions`;
  const [transport, headers] = [new Transport(), headersFor(endpoint)];
  return async (body, signal, onText) => {
    let received: Received | undefined;
    try {
      const sent = onText ? { ...body, stream: true, stream_options: { include_usage: true } } : body;
      received = await transport.post(url, headers, JSON.stringify(sent), signal);
      if (received.status >= 300) throw await refusalOf(received);
      const isStream = onText && String(received.headers["content-type"]).includes("event-stream");
      return await (isStream ? readStream(received.body, onText) : textOf(received));
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof ModelError ? error : brokenOff(error, url, received !== undefined);
    }
  };
}

/** The environment's headers are those that OpenAI's own clients send, but each goes only to the server that it is for. */
export function headersFor({ url, key, fromEnvironment }: Endpoint): Record<string, string> {
  const { hostname } = new URL(url);
  const { OPENAI_CUSTOM_HEADERS = "", OPENAI_ORG_ID, OPENAI_PROJECT_ID } = process.env;
  const custom = (fromEnvironment ? OPENAI_CUSTOM_HEADERS.split("\n") : [])
    .filter((line) => line.includes(":"))
    .map((line) => [line.slice(0, line.indexOf(":")).trim().toLowerCase(), line.slice(line.indexOf(":") + 1)]);
  const headers: Record<string, string | undefined> = {
    accept: "application/json",
    "user-agent": `animaworks/${VERSION}`,
    ...(hostname === "api.openai.com" && { "openai-organization": OPENAI_ORG_ID, "openai-project": OPENAI_PROJECT_ID }),
    ...Object.fromEntries(custom),
    ...JSON_HEADERS,
    ...(key && { authorization: `Bearer ${key}` }),
    ...(key && hostname.endsWith(".azure.com") && { "api-key": key }),
  };
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

async function refusalOf(received: Received): Promise<ModelError> {
  // The status says enough if the body breaks off, and a 401 must not be retried as a broken connection.
  const text = await textOf(received).catch(() => "");
  // Gemini's is a list.
  const [body] = [parseOrUndefined(text) ?? text].flat();
  const error = (isRecord(body) && body.error) || body || STATUS_CODES[received.status];
  return failureOf(received.status, error, retryAfterOf(received));
}

const UTF8 = new TextDecoder();

// By events, as an async iterator costs as much again as the rest of reading a reply.
function textOf({ body }: Received): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    body.on("error", reject).on("end", () => resolve(UTF8.decode(Buffer.concat(chunks))));
    body.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_REPLY_BYTES) chunks.push(chunk);
      else body.destroy(tooLarge("the reply", MAX_REPLY_BYTES));
    });
  });
}

function brokenOff(error: unknown, { origin }: URL, wasAnswered: boolean): ModelError {
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  const code = errno(cause) ?? "";
  if (wasAnswered || /ECONNRESET|EPIPE|UND_ERR_(?:SOCKET|HEADERS)/.test(code)) {
    return new ModelError("lost", `the reply broke off: ${messageOf(cause)}`);
  }
  const why = /^UND_ERR_(?:ABORTED|INVALID_ARG)/.test(code) ? messageOf(cause) : code || messageOf(cause);
  return new ModelError("transient", `cannot reach ${origin}: ${why} (Check the base URL, and that the server is up)`);
}

function retryAfterOf({ headers }: Received): number | undefined {
  const header = String(headers["retry-after"]);
  const waits = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
  ];
  return waits.find((ms) => ms >= 0);
}
