import { statSync } from "node:fs";
import { loadSettings, type Overrides, type Settings } from "../config/settings.js";
import { InputError, type Warn } from "../errors.js";
import { Fleet } from "../queue/fleet.js";
import { Work } from "../run/work.js";
import { realPath } from "../text/file.js";
import { type Locale, type Say, sayIn } from "../text/locale.js";

/** Where and how a command was asked to work. */
export interface Invocation extends Overrides {
  readonly root: string;
  readonly work?: string;
  /** Settings that are already loaded, such as a daemon's last good ones. */
  readonly settings?: Settings;
  readonly warn: Warn;
  /** Told the language once the config has settled it. */
  readonly onLocale?: (locale: Locale) => void;
}

export interface Project {
  readonly root: string;
  readonly work: Work;
  readonly settings: Settings;
  /** The workers that make the model calls, if a queue is set. */
  readonly fleet?: Fleet;
  readonly say: Say;
  /** Tells the user at once, and keeps the warning for the result. */
  readonly warn: Warn;
  readonly warnings: ReadonlySet<string>;
}

export function rootOf({ root }: Invocation): string {
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) return realPath(root);
  throw new InputError("not_found", `${root} is not a folder. Check the path of the project.`);
}

/** Enough to read logs, which must open even when the config is broken. */
export function openWork(invocation: Invocation): Work {
  return new Work(rootOf(invocation), invocation.work);
}

export function openProject(invocation: Invocation): Project {
  const work = openWork(invocation);
  const warnings = new Set<string>();
  const warn = (message: string) => {
    if (!warnings.has(message)) invocation.warn(message);
    warnings.add(message);
  };
  const settings = invocation.settings ?? loadSettings(work.root, invocation, warn);
  invocation.onLocale?.(settings.locale);
  const fleet = settings.queue && new Fleet(settings.queue, settings.calls.timeout_seconds);
  return { root: work.root, work, settings, fleet, say: sayIn(settings.locale), warn, warnings };
}
