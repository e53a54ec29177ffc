import { resolve } from "node:path";
import type { Invocation } from "../swarm/project.js";
import { maskSecrets } from "../text/secrets.js";
import { oneLine } from "../text/strings.js";
import type { Flags } from "./flags.js";
import { print } from "./output.js";

export function warnAloud(message: string): void {
  print(process.stderr, [`warning: ${oneLine(maskSecrets(message))}`]);
}

/** What an operation is told of the command line. */
export function contextOf({ C = ".", config, work, model, queue, locale }: Flags): Invocation {
  return { root: resolve(C), config, work, model, queue, locale, warn: warnAloud };
}
