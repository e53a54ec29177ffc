import * as z from "zod";
import type { Context } from "../ops/operation.js";
import { checked } from "./input.js";

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

/** One row of the API. The server and the OpenAPI document are both made from these. */
export interface Route {
  readonly method: "GET" | "POST";
  /** With parameters as `{name}`. */
  readonly path: string;
  readonly name: string;
  readonly summary: string;
  readonly status: 200 | 201;
  /** The body of a POST, or the query of a GET. */
  readonly input: z.ZodObject;
  readonly output: z.ZodType;
  answer(context: Context, given: Record<string, unknown>, params: Record<string, string>): Promise<unknown>;
}

export function route<Path extends string, Input extends z.ZodObject, Output extends z.ZodType>(
  line: `${Route["method"]} ${Path}`,
  about: { name: string; summary: string; status?: 201; input?: Input; output: Output },
  answer: (
    context: Context,
    input: z.output<Input>,
    params: Record<ParamsOf<Path>, string>,
  ) => Promise<z.infer<Output>>,
): Route {
  const [method, path] = line.split(" ") as [Route["method"], string];
  const input = (about.input ?? z.object({})) as Input;
  return {
    status: 200,
    ...about,
    method,
    path,
    input,
    answer: async (context, given, params) => answer(context, checked(input, given), params),
  };
}
