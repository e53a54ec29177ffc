import { readFileSync } from "node:fs";
import * as z from "zod";
import { attempt } from "../errors.js";
import { writeWhole } from "../log/atomic.js";
import { holderOf } from "../log/lock.js";
import { LOCALES } from "../text/locale.js";
import type { Work } from "./work.js";

/** What a living daemon tells the other processes of its project. It holds a port and no URL, so it can point nowhere else. */
const Presence = z.object({
  version: z.literal(1),
  pid: z.int(),
  port: z.int(),
  token: z.string(),
  /** Whether it has a model, and so wakes animas for their mail. */
  wakes: z.boolean(),
  /** Why it is keeping the last good config, or could not refresh the reports. */
  error: z.string().nullable(),
  /** The language that its config or flags chose. */
  locale: z.enum(LOCALES).default("en"),
  /** Its command line, for `restart`. */
  flags: z.object({
    config: z.string().optional(),
    model: z.union([z.string(), z.literal(false)]).optional(),
    queue: z.union([z.string(), z.literal(false)]).optional(),
    locale: z.enum(LOCALES).optional(),
  }),
});
export type Presence = z.infer<typeof Presence>;

export function daemonLock(work: Work): string {
  return work.path("daemon", "daemon.lock");
}

export function presencePath(work: Work): string {
  return work.path("daemon", "daemon.json");
}

/** Only its owner may read the file, as it holds the token. */
export function writePresence(work: Work, presence: Presence): void {
  writeWhole(presencePath(work), `${JSON.stringify(presence)}\n`, { mode: 0o600 });
}

/** The project's daemon, if one lives. What a dead one left behind is not believed, since it holds no lock. */
export function presenceOf(work: Work): Presence | undefined {
  const pid = holderOf(daemonLock(work));
  const stored =
    pid === undefined ? undefined : attempt(() => Presence.parse(JSON.parse(readFileSync(presencePath(work), "utf8"))));
  return stored && stored.pid === pid && work.believes(presencePath(work)) ? stored : undefined;
}

export function urlOf({ port }: Pick<Presence, "port">): string {
  return `http://127.0.0.1:${port}`;
}
