import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../errors.js";
import { parseEvent } from "../../log/chain.js";
import type { LogEvent } from "../../log/event.js";
import { readLines } from "../../log/lines.js";
import { holderOf } from "../../log/lock.js";
import { readEvents, verifyLog } from "../../log/read.js";
import { lastSegment, segmentPath } from "../../mail/segments.js";
import { pathWithin } from "../../repo/repo.js";
import { driverLock } from "../../run/run.js";
import type { Work } from "../../run/work.js";
import { openWork } from "../../swarm/project.js";
import type { Context } from "../operation.js";

const FOLLOW_POLL_MS = 100;

/** The log that RUN or FILE names: a file, a folder that holds one, `plan`, `team`, `waivers`, a run's id, or else the latest run. */
export function findLog(work: Work, source: string | undefined): { path: string; run?: string } {
  if (source !== undefined) {
    const path = resolve(work.root, source);
    const file = [path, join(path, "events.jsonl")].find((it) => existsSync(it) && statSync(it).isFile());
    if (file) return { path: file };
    if (source === "plan") return { path: work.planLog };
    if (source === "waivers") return { path: work.waiverLog };
    if (source === "team") return { path: segmentPath(work.teamFolder, Math.max(1, lastSegment(work.teamFolder))) };
    if (/[\\/.]/.test(source)) throw new InputError("not_found", `${source} does not exist. Check the path.`);
  }
  const run = work.findRun(source);
  return { path: work.runLog(run), run };
}

/** With `follow`, goes on until the run's driver is gone, or for any other log, until the caller stops. */
export async function log(context: Context, { source, follow }: { source?: string; follow?: boolean }) {
  const work = openWork(context);
  const { path, run } = findLog(work, source);
  if (!follow || !existsSync(path)) {
    const events = [...readEvents(path, context.warn)];
    if (events.length === 0)
      throw new InputError("not_a_log", `${path} holds no event. Check that it is an event log.`);
    return { events };
  }
  const events: LogEvent[] = [];
  let offset = 0;
  for (let isLive = true; isLive; ) {
    isLive = !context.signal?.aborted && (run === undefined || holderOf(driverLock(work, run)) !== undefined);
    for (const line of readLines(path, offset)) {
      const event = line.closed ? parseEvent(line.text) : undefined;
      if (line.closed) offset = line.end;
      if (!event && line.closed && line.text !== "")
        context.warn(`${path}: a line is not an event, and is passed over.`);
      if (!event) continue;
      events.push(event);
      context.onEvent?.(event);
    }
    isLive &&=
      offset >= 0 && !/^run\.(?:completed|failed|aborted)$|^system\.emergency_stop$/.test(events.at(-1)?.type ?? "");
    if (isLive) await sleep(FOLLOW_POLL_MS);
  }
  return { events };
}

export function verify(context: Context, { source, all }: { source?: string; all?: boolean }) {
  if (all && source !== undefined) throw new InputError("usage", "Name one log, or give --all, but not both.");
  const work = openWork(context);
  const lasting = [work.planLog, work.waiverLog].filter((path) => existsSync(path) || existsSync(`${path}.head`));
  const segments = Array.from({ length: lastSegment(work.teamFolder) }, (_, i) => segmentPath(work.teamFolder, i + 1));
  const paths = all
    ? [...work.runIds().map((id) => work.runLog(id)), ...lasting, ...segments]
    : [findLog(work, source).path];
  const logs = paths.map((path) => ({ path: pathWithin(work.root, path) ?? path, ...verifyLog(path) }));
  return {
    ok: logs.every((it) => it.ok),
    events: logs.reduce((sum, it) => sum + it.events, 0),
    error: logs.find((it) => it.error)?.error ?? null,
    hash: all ? null : (logs[0]?.hash ?? null),
    warnings: logs.flatMap((it) => it.warnings),
    logs,
  };
}
