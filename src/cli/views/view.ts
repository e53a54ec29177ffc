import type { Context } from "../../ops/operation.js";
import type { Say } from "../../text/locale.js";
import type { Flags } from "../flags.js";

/** How an operation's output reads in a terminal, and which exit code it means. */
export interface Wording<Output> {
  text(output: Output, say: Say, flags: Flags): readonly string[];
  exit?(output: Output): number;
  /** Prints while the operation is at work, unless `--json` is given. */
  readonly live?: Pick<Context, "watch" | "onText" | "onEvent">;
}

export interface View<Output> extends Wording<Output> {
  call(context: Context, input: object): Promise<Output>;
}

export function view<Output>(
  operation: { call(context: Context, input: never): Promise<Output> },
  wording: Wording<NoInfer<Output>>,
): View<Output> {
  // The operation parses its input, so whatever was typed may be handed to it.
  return { ...wording, call: (context, input) => operation.call(context, input as never) };
}
