import { resolve } from "node:path";
import { EXIT, InputError } from "../errors.js";
import type { Context, OutputOf } from "../ops/table.js";
import { type Locale, type Say, sayIn } from "../text/locale.js";
import { maskSecrets } from "../text/secrets.js";
import { oneLine } from "../text/strings.js";
import type { Waiting } from "./attend.js";
import { LiveTree } from "./live-tree.js";
import { print, withoutControls } from "./output.js";
import { canPrompt } from "./prompt.js";
import { GROUPS } from "./views/index.js";
import type { CommandName, View } from "./views/view.js";

export interface Flags {
  readonly C?: string;
  readonly config?: string;
  readonly work?: string;
  readonly model?: string | false;
  readonly queue?: string | false;
  readonly locale?: Locale;
  readonly json?: boolean;
  readonly format?: string;
  readonly follow?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM"];

function waitsForPerson(output: object): output is Waiting {
  return "run_id" in output && "requests" in output && Array.isArray(output.requests) && output.requests.length > 0;
}

/** Calls one operation, prints what it gives, and returns the exit code. */
export async function perform<Name extends CommandName>(name: Name, input: object, flags: Flags): Promise<number> {
  if (name === "chat" && "to" in input && "text" in input && input.text === undefined) {
    const { converse } = await import("./repl.js");
    return converse(String(input.to), (text) => perform(name, { ...input, text }, flags));
  }
  const format = flags.format === "sarif" || flags.format === "github" ? flags.format : undefined;
  if (format === "github" && flags.json) throw new InputError("usage", "Give --json or --format github, but not both.");
  if (format && name === "estimate") throw new InputError("usage", "A dry run has no findings. Leave --format out.");
  const chats = name === "chat" && !flags.json;
  const tree = new LiveTree();
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  let say: Say = sayIn(flags.locale ?? "en");
  const streams = flags.follow && !flags.json;
  const eventLine = streams && (await import("./views/runs.js")).eventLine;
  const { operations, views } = await GROUPS[name]();
  const context: Context = {
    root: resolve(flags.C ?? "."),
    config: flags.config,
    work: flags.work,
    model: flags.model,
    queue: flags.queue,
    locale: flags.locale,
    warn(message) {
      tree.erase();
      print(process.stderr, [`warning: ${oneLine(maskSecrets(message))}`]);
    },
    onLocale: (locale) => {
      say = sayIn(locale);
    },
    // Only work that can stop cleanly asks for the signal. Anywhere else, and on a second Ctrl-C, the process just ends.
    get signal() {
      if (process.listenerCount("SIGINT") === 0 && !stop.signal.aborted) {
        for (const signal of SIGNALS) process.once(signal, interrupt);
      }
      return stop.signal;
    },
    watch: chats ? undefined : (org) => tree.watch(org, say),
    onText: chats ? (piece) => void process.stdout.write(withoutControls(piece)) : undefined,
    onEvent: eventLine ? (event) => print(process.stdout, [eventLine(event)]) : undefined,
  };
  const call = operations[name].call as (context: Context, input: object) => Promise<OutputOf<Name>>;
  let waiting: Waiting | undefined;
  const finished = call(context, input).then((output) => {
    // One answer on the command line is not a wish to be asked the others.
    const isOneAnswer = "words" in input && Array.isArray(input.words) && input.words.length > 0;
    if (!format && !isOneAnswer && waitsForPerson(output) && canPrompt(flags)) waiting = output;
    return output;
  });
  const output = await finished.finally(() => {
    tree.finish({ keep: !waiting });
    for (const signal of SIGNALS) process.off(signal, interrupt);
  });
  if (waiting) {
    const { attend } = await import("./attend.js");
    return (await attend(context, waiting, say)) ? perform("resume", { run: waiting.run_id }, flags) : EXIT.waiting;
  }
  if (chats) process.stdout.write("\n");
  const view: View<OutputOf<Name>> = views[name];
  if (format) {
    const { formatted } = await import("./formats.js");
    // Only the commands that give a result offer these formats.
    process.stdout.write(formatted(format, output as OutputOf<"review">, context.root, say));
    print(process.stderr, view.text(output, say, flags));
  } else if (flags.json) process.stdout.write(`${JSON.stringify(output, null, 2)}\n`);
  else if (!streams) print(process.stdout, view.text(output, say, flags));
  return view.exit?.(output) ?? EXIT.ok;
}
