import type { Option } from "commander";
import type { Flags } from "../flags.js";
import type { View } from "../views/view.js";

/** A command's arguments and its own flags, by name. Commander cannot type them, and each operation checks its own. */
export type Input = Readonly<Record<string, unknown>>;

/** Gives the exit code. It imports the code that does the work, so that no other command loads that. */
export type Action = (input: Input, flags: Flags) => Promise<number>;

/** What follows `animaworks`, and what that does. */
export type Examples = Readonly<Record<string, string>>;

export interface Command {
  readonly usage: string;
  readonly about: string;
  readonly options?: readonly Option[];
  /** The operation's name for each argument or flag that it knows by another. */
  readonly fields?: Readonly<Record<string, string>>;
  readonly examples: Examples;
  /** Left out if it only holds subcommands. */
  readonly action?: Action;
  readonly subcommands?: readonly Command[];
}

/** The action of most commands: call a view's operation, and print what it gives. */
export function showing<Output extends object>(load: () => Promise<View<Output>>): Action {
  return async (input, flags) => (await import("../perform.js")).perform(await load(), input, flags);
}
