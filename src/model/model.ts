/** A JSON Schema, as plain data. */
export type JsonSchema = Record<string, unknown>;

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON text, as the model wrote it. */
  readonly arguments: string;
  /** Fields that the server wants back with this call, such as Gemini's thought signature. */
  readonly echo?: Record<string, unknown>;
}

export type Message =
  | { readonly role: "system" | "user"; readonly content: string }
  | { readonly role: "tool"; readonly content: string; readonly tool_call_id: string }
  | {
      readonly role: "assistant";
      readonly content: string;
      readonly tool_calls?: readonly ToolCall[];
      readonly echo?: Record<string, unknown>;
    };

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}

/** Holds `tools` or `schema`, never both: on many servers one silences the other. */
export interface ModelRequest {
  readonly model: string;
  readonly messages: readonly Message[];
  readonly tools?: readonly ToolSpec[];
  /** The shape that the reply's text must have. */
  readonly schema?: { readonly name: string; readonly schema: JsonSchema };
  readonly max_tokens: number;
}

export interface TokenUsage {
  readonly input_tokens: number;
  readonly output_tokens: number;
}

export interface ModelReply {
  readonly text: string;
  readonly tool_calls?: readonly ToolCall[];
  /** `length`: the reply was cut off. `overflow`: the request did not fit the context. Defaults to `stop`. */
  readonly finish?: "stop" | "length" | "refusal" | "overflow";
  /** Estimated if left out. */
  readonly usage?: TokenUsage;
  /** Fields that the server wants back with this message, such as DeepSeek's reasoning. */
  readonly echo?: Record<string, unknown>;
}

/** Hears a reply's text piece by piece, as it is written. */
export type OnText = (piece: string) => void;

/**
 * One attempt at one request. Retries, the budget, the cache and the log are built around it.
 * `onText` is given when a person is watching. A model that cannot stream ignores it.
 */
export type Model = (request: ModelRequest, signal: AbortSignal, onText?: OnText) => Promise<ModelReply>;

/** A model, and who serves it. */
export interface Target {
  readonly name: string;
  /** The endpoint, without any secret. Two servers that use one model name do not share a cache. */
  readonly endpoint: string;
  /** Another machine makes the call and keeps its time limit, which the wait for that machine must not use up. */
  readonly isRemote?: boolean;
  readonly call: Model;
}

/** A failed attempt. Any other error from a `Model` counts as permanent. */
export class ModelError extends Error {
  /** Not to be tried again, whatever its kind. */
  isFinal = false;

  constructor(
    /** `lost`: the server may have done the work, and billed it, though no usable answer came. */
    readonly kind: "permanent" | "transient" | "lost" | "rate_limit",
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** A fair guess for English, code and Japanese alike. */
export function estimateTokens(text: string): number {
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - wide) / 4 + wide);
}

export function requestText({ messages, tools }: ModelRequest): string {
  const calls = messages.flatMap((message) => (message.role === "assistant" && message.tool_calls) || []);
  return messages.map((message) => message.content).join("\n") + JSON.stringify([tools ?? [], calls]);
}
