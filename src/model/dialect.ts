import { remembered } from "../text/remembered.js";
import type { Message, ModelRequest } from "./model.js";
import { wireSchema } from "./wire-schema.js";

const onWire = remembered(wireSchema);

/** What one server and model accept. It starts as the widest common form, and narrows as 400s name what they refuse. */
export interface Dialect {
  readonly tokenField: "max_tokens" | "max_completion_tokens";
  readonly outputCap: number;
  readonly format: "json_schema" | "json_object" | "none";
  readonly tools: "yes" | "without_reasoning" | "no";
  /** Echoed fields that it does not want back. */
  readonly dropped: readonly string[];
  /** Keeps OpenRouter from routing to a provider that would ignore the schema. */
  readonly requireParameters: boolean;
}

export function firstDialect(endpoint: string): Dialect {
  return {
    tokenField: "max_tokens",
    outputCap: Number.POSITIVE_INFINITY,
    format: "json_schema",
    tools: "yes",
    dropped: [],
    requireParameters: /(^|\.)openrouter\.ai$/.test(new URL(endpoint).hostname),
  };
}

/** The Chat Completions body. It never holds a temperature, which reasoning models refuse. */
export function bodyOf(request: ModelRequest, dialect: Dialect): Record<string, unknown> {
  const body: Record<string, unknown> = {
    model: request.model,
    messages: request.messages.map((message) => wireMessage(message, dialect)),
    [dialect.tokenField]: Math.min(request.max_tokens, dialect.outputCap),
  };
  if (request.tools && dialect.tools !== "no") {
    body.tools = request.tools.map((tool) => ({
      type: "function",
      function: { ...tool, parameters: onWire(tool.parameters).schema },
    }));
    if (dialect.tools === "without_reasoning") body.reasoning_effort = "none";
  }
  if (request.schema && dialect.format !== "none") {
    const json_schema = { name: request.schema.name, ...onWire(request.schema.schema) };
    body.response_format =
      dialect.format === "json_schema" ? { type: "json_schema", json_schema } : { type: "json_object" };
    if (dialect.requireParameters) body.provider = { require_parameters: true };
  }
  return body;
}

function wireMessage(message: Message, dialect: Dialect): object {
  if (message.role !== "assistant") return message;
  const kept = (echo = {}) =>
    Object.fromEntries(Object.entries(echo).filter(([key]) => !dialect.dropped.includes(key)));
  const tool_calls = message.tool_calls?.map(({ id, name, arguments: args, echo }) => ({
    ...kept(echo),
    id,
    type: "function",
    function: { name, arguments: args },
  }));
  const base = { ...kept(message.echo), role: "assistant" };
  return tool_calls?.length
    ? { ...base, content: message.content || null, tool_calls }
    : { ...base, content: message.content };
}

const MIN_OUTPUT_CAP = 1024;

const ASKS_FOR_LESS =
  /max_(?:completion_|new_|output_)?tokens.{0,80}(?:too large|at most|less than|must be|range|exceed|>)|in the (?:completion|output)/is;

/** Half the output limit, if the refusal says that the limit is too high. */
export function lowerCap(dialect: Dialect, request: ModelRequest, refusal: string): Partial<Dialect> | undefined {
  const cap = Math.min(request.max_tokens, dialect.outputCap);
  return cap > MIN_OUTPUT_CAP && ASKS_FOR_LESS.test(refusal) ? { outputCap: Math.floor(cap / 2) } : undefined;
}

/** The change that a refusal asks for, or `undefined` if it names nothing that we can do without. */
export function narrow(dialect: Dialect, request: ModelRequest, refusal: string): Partial<Dialect> | undefined {
  const isUnwanted =
    /unsupported|not (?:supported|allowed|permitted)|unrecognized|unknown|instead|use .?max_completion/i;
  if (dialect.tokenField === "max_tokens" && /max_tokens/.test(refusal) && isUnwanted.test(refusal)) {
    return { tokenField: "max_completion_tokens" };
  }
  const lower = lowerCap(dialect, request, refusal);
  if (lower) return lower;

  const echoed = request.messages.flatMap((message) =>
    message.role === "assistant"
      ? [message, ...(message.tool_calls ?? [])].flatMap((it) => Object.keys(it.echo ?? {}))
      : [],
  );
  const words = new Set(refusal.split(/\W+/));
  const unwanted = echoed.find((field) => words.has(field) && !dialect.dropped.includes(field));
  if (unwanted) return { dropped: [...dialect.dropped, unwanted] };

  if (request.tools && dialect.tools !== "no") {
    if (dialect.tools === "yes" && /reasoning[_ ]effort/.test(refusal)) return { tools: "without_reasoning" };
    if (/\btool|function.call/i.test(refusal) && /support|enable|requires|not allowed/i.test(refusal))
      return { tools: "no" };
  }
  const namesFormat =
    /response.?(?:format|mime)|json.?(?:schema|object|mode)|structured.output|grammar|\bschema\b|requested parameters/i;
  if (request.schema && dialect.format !== "none" && namesFormat.test(refusal)) {
    return { format: dialect.format === "json_schema" ? "json_object" : "none" };
  }
  return undefined;
}
