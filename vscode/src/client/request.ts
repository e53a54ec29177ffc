import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { RunDetail } from "../../../src/ops/run-views.js";
import { eventsOf } from "./events.js";
import type { Link } from "./locate.js";
import { hasEnded } from "./project.js";

export type Request = RunDetail["requirements"][number];

export interface Asked extends Request {
  readonly goal: string;
  /** The start of its key, which only the requests of AnimaWorks' own runs have. */
  readonly kind: string | undefined;
  /** False once it is decided, or its run has ended. */
  readonly isOpen: boolean;
  /** What a pending promotion would write. It is absent until the run has stopped to wait. */
  readonly change: string | undefined;
}

/** A request with all that a person needs to decide it. */
export async function askedOf(link: Link, run: string, id: string): Promise<Asked | undefined> {
  const { goal, state, requirements } = await link.daemon.op("runDetail", { run });
  const request = requirements.find(({ requirement_id }) => requirement_id === id);
  if (!request) return undefined;
  const isOpen = request.state === "pending" && !hasEnded({ state });
  const kind = await kindOf(link, run, id);
  // Until the run waits, the file may still hold the draft before this one.
  const path = isOpen && kind === "promotion" && state === "waiting" && dirname(link.work.runLog(run));
  const change = path ? await readFile(join(path, "05_change.diff"), "utf8").catch(() => undefined) : undefined;
  return { ...request, goal, kind, isOpen, change };
}

async function kindOf({ daemon }: Link, run: string, id: string): Promise<string | undefined> {
  for await (const { type, payload } of eventsOf(daemon, run, { limit: 500, raw: true })) {
    if (type === "run.started" && payload.driver === "client") break;
    if (type === "requirement.created" && payload.requirement_id === id) return String(payload.key).split("/")[0];
  }
  return undefined;
}
