import type { Operations, OutputOf } from "../../ops/table.js";
import type { viewOperations } from "../../ops/view-table.js";
import type { Say } from "../../text/locale.js";

/** How an operation's output reads in a terminal, and which exit code it means. */
export interface View<Output> {
  text(output: Output, say: Say, flags: { readonly format?: string }): readonly string[];
  exit?(output: Output): number;
}

/** The operations that have a command. The others are for clients of the daemon. */
export type CommandName = Exclude<
  keyof Operations,
  | keyof typeof viewOperations
  | "reload"
  | "startRun"
  | "commandRun"
  | "runSummaries"
  | "runDetail"
  | "runEvents"
  | "runLineage"
>;

export type Views = { readonly [Name in CommandName]: View<OutputOf<Name>> };
