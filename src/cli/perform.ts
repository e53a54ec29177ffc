import { EXIT, InputError } from "../errors.js";
import type { Context } from "../ops/operation.js";
import type { Result } from "../swarm/result.js";
import { type Say, sayIn } from "../text/locale.js";
import type { Waiting } from "./attend.js";
import { contextOf, warnAloud } from "./context.js";
import type { Flags } from "./flags.js";
import { LiveTree } from "./live-tree.js";
import { print } from "./output.js";
import { canPrompt } from "./prompt.js";
import type { View } from "./views/view.js";

const SIGNALS = ["SIGINT", "SIGTERM"];

/** Calls a view's operation, prints what it gives, and returns the exit code. */
export async function perform<Output extends object>(view: View<Output>, input: object, flags: Flags): Promise<number> {
  const format = flags.format === "sarif" || flags.format === "github" ? flags.format : undefined;
  if (format === "github" && flags.json) throw new InputError("usage", "Give --json or --format github, but not both.");
  const live = flags.json ? undefined : view.live;
  const tree = new LiveTree();
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  let say: Say = sayIn(flags.locale ?? "en");
  const context: Context = {
    ...contextOf(flags),
    warn(message) {
      tree.erase();
      warnAloud(message);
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
    watch: (org) => tree.watch(org, say),
    ...live,
  };

  let output: Output;
  let waiting: Waiting | undefined;
  try {
    output = await view.call(context, input);
    if (!format && !isOneAnswer(input) && waitsForPerson(output) && canPrompt(flags)) waiting = output;
  } finally {
    tree.finish({ keep: !waiting });
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }

  if (waiting) {
    const [{ attend }, { resume }] = await Promise.all([import("./attend.js"), import("./views/jobs.js")]);
    return (await attend(context, waiting, say)) ? perform(resume, { run: waiting.run_id }, flags) : EXIT.waiting;
  }
  if (live?.onText) process.stdout.write("\n");
  if (format) {
    const { formatted } = await import("./formats.js");
    // Only the commands that give a result offer these formats.
    process.stdout.write(formatted(format, output as Result, context.root, say));
    print(process.stderr, view.text(output, say, flags));
  } else if (flags.json) process.stdout.write(`${JSON.stringify(output, null, 2)}\n`);
  else print(process.stdout, view.text(output, say, flags));
  return view.exit?.(output) ?? EXIT.ok;
}

/** One answer on the command line is not a wish to be asked the others. */
function isOneAnswer(input: object): boolean {
  return "words" in input && Array.isArray(input.words) && input.words.length > 0;
}

function waitsForPerson(output: object): output is Waiting {
  return "run_id" in output && "requests" in output && Array.isArray(output.requests) && output.requests.length > 0;
}
