import { STATUS_CODES } from "node:http";
import OpenAI, { APIConnectionError, APIError } from "openai";
import { errno, messageOf } from "../errors.js";
import { MB } from "../text/file.js";
import { isRecord, parseOrUndefined } from "../text/strings.js";
import type { Endpoint } from "./endpoint.js";
import { failureOf } from "./failure.js";
import { ModelError, type OnText } from "./model.js";
import { readStream } from "./stream.js";
import { type Received, Transport } from "./transport.js";

const MAX_BODY_BYTES = 16 * MB;

/** Posts one Chat Completions body, and gives the text of the reply. Throws a `ModelError`, or the signal's reason. */
export type Post = (body: object, signal: AbortSignal, onText?: OnText) => Promise<string>;

/** The `openai` client, with its traps closed. The caller's signal is the only time limit. */
export function postTo(endpoint: Endpoint): Post {
  const base = new URL(endpoint.url);
  const defaultQuery = Object.fromEntries(base.searchParams);
  base.search = "";
  const transport = new Transport();
  const client = new OpenAI({
    baseURL: base.href,
    apiKey: endpoint.key ?? "unused",
    defaultQuery,
    defaultHeaders: headersFor(endpoint),
    // Its own retries ignore abort and repeat an exhausted quota, and its time limit ends at the headers.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
    async fetch(url, init) {
      const headers = Object.fromEntries(init?.headers as Headers);
      const received = await transport.post(String(url), headers, String(init?.body), init?.signal);
      return received.status < 300 ? new Accepted(received) : plainError(received);
    },
  });
  return async (body, signal, onText) => {
    try {
      const sent = onText ? { ...body, stream: true, stream_options: { include_usage: true } } : body;
      const { received } = (await client.post("/chat/completions", { body: sent, signal }).asResponse()) as Accepted;
      const isStream = String(received.headers["content-type"]).includes("event-stream");
      return await (onText && isStream ? readStream(new Response(received.body), onText) : textOf(received));
    } catch (error) {
      signal.throwIfAborted();
      throw classify(error, endpoint);
    }
  };
}

/** `null` takes out a header that the client would send to any server, though it was meant for one. */
export function headersFor({ url, key, fromEnvironment }: Endpoint): Record<string, string | null> {
  const { hostname } = new URL(url);
  const custom = fromEnvironment ? [] : (process.env.OPENAI_CUSTOM_HEADERS ?? "").split("\n");
  const foreign = [
    ...custom.filter((line) => line.includes(":")).map((line) => line.slice(0, line.indexOf(":")).trim()),
    ...(hostname === "api.openai.com" ? [] : ["OpenAI-Organization", "OpenAI-Project"]),
  ];
  return {
    ...Object.fromEntries(foreign.map((name) => [name, null])),
    Authorization: key ? `Bearer ${key}` : null,
    ...(key && hostname.endsWith(".azure.com") && { "api-key": key }),
  };
}

/** The client only looks at the status of a success, so the body goes past it, and needs no web stream. */
class Accepted extends Response {
  constructor(readonly received: Received) {
    super();
  }
}

/** The client loses an error body that has no top-level `error`, such as Gemini's list. */
async function plainError(received: Received): Promise<Response> {
  const { status, headers } = received;
  // The status says enough if the body breaks off, and a 401 must not be retried as a broken connection.
  const text = await textOf(received).catch(() => "");
  const [body] = [parseOrUndefined(text) ?? text].flat();
  const error = (isRecord(body) && body.error) || body || STATUS_CODES[status];
  const waits = ["retry-after", "retry-after-ms"].map((name) => [name, String(headers[name] ?? "")]);
  return new Response(JSON.stringify({ error }), { status, headers: waits });
}

async function textOf({ body }: Received): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new ModelError("lost", `the reply is over the limit of ${MAX_BODY_BYTES / MB} MB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function classify(error: unknown, { url }: Endpoint): ModelError {
  if (error instanceof APIError && error.status !== undefined) {
    return failureOf(error.status, error.error, retryAfterOf(error.headers));
  }
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  if (cause instanceof ModelError) return cause;
  const code = errno(cause) ?? "";
  if (error instanceof APIConnectionError && !/ECONNRESET|EPIPE|UND_ERR_(?:SOCKET|HEADERS)/.test(code)) {
    const message = `cannot reach ${new URL(url).origin}: ${code || messageOf(cause)} (Check the base URL, and that the server is up)`;
    return new ModelError("transient", message);
  }
  return new ModelError("lost", `the reply broke off: ${messageOf(cause)}`);
}

function retryAfterOf(headers: Headers | undefined): number | undefined {
  const header = headers?.get("retry-after") ?? "";
  const waits = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
  ];
  return waits.find((ms) => ms >= 0);
}
