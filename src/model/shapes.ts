/** Checks a request or a reply that comes from a file or from another machine. */
import * as z from "zod";
import type { ModelReply, ModelRequest } from "./model.js";

const Fields = z.record(z.string(), z.unknown());
const echo = Fields.optional();
const tool_calls = z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string(), echo })).optional();

/** It has no place for an endpoint, a key or a header: those are a worker's own. */
export const Request: z.ZodType<ModelRequest> = z.object({
  model: z.string(),
  messages: z.array(
    z.discriminatedUnion("role", [
      z.object({ role: z.enum(["system", "user"]), content: z.string() }),
      z.object({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
      z.object({ role: z.literal("assistant"), content: z.string(), tool_calls, echo }),
    ]),
  ),
  tools: z.array(z.object({ name: z.string(), description: z.string(), parameters: Fields })).optional(),
  schema: z.object({ name: z.string(), schema: Fields }).optional(),
  max_tokens: z.int().positive(),
});

export const Reply: z.ZodType<ModelReply> = z.object({
  text: z.string(),
  tool_calls,
  finish: z.enum(["stop", "length", "refusal", "overflow"]).optional(),
  usage: z.object({ input_tokens: z.number().nonnegative(), output_tokens: z.number().nonnegative() }).optional(),
  echo,
});
