import type { Locale } from "../text/locale.js";

/** The flags that every command takes, and those of single commands that decide how an output is shown. */
export interface Flags {
  readonly C?: string;
  readonly config?: string;
  readonly work?: string;
  readonly model?: string | false;
  /** Each `--model` that was given, of which `model` is the last. */
  readonly everyModel?: readonly string[];
  readonly queue?: string | false;
  readonly locale?: Locale;
  readonly json?: boolean;
  readonly format?: string;
  readonly follow?: boolean;
  readonly all?: boolean;
  readonly dryRun?: boolean;
  readonly pattern?: readonly string[];
  readonly word?: readonly string[];
}
