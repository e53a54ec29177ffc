/** Reads for servers, whose clients ask again and again: each costs what its answer does, not what the logs hold. */
import type * as z from "zod";
import { InputError } from "../../errors.js";
import { matchId } from "../../log/ids.js";
import type { Invocation } from "../../swarm/project.js";
import { clip } from "../../text/strings.js";
import type { EventsQuery, LineageQuery, RunDetail } from "../run-views.js";
import type { RunIndex } from "./served/run-index.js";
import { shelfOf } from "./served/shelf.js";

/** Newest first. An active run is at work, or waits for a person. */
export async function summaries(invocation: Invocation, { active }: { active?: boolean }) {
  const all = await shelfOf(invocation).summaries(invocation.warn);
  return { runs: all.filter(({ state }) => !active || state === "running" || state === "waiting").reverse() };
}

export function detail(invocation: Invocation, { run }: { run: string }): RunDetail {
  const shelf = shelfOf(invocation);
  const summary = shelf.summary(shelf.find(run));
  const { state, progress } = shelf.index(summary.run_id);
  return {
    ...summary,
    tasks: [...state.tasks.values()].map(({ id, title, state, assignee = null, error = null }) => ({
      task_id: id,
      title,
      state,
      progress: state === "completed" ? 100 : (progress.get(id) ?? 0),
      assignee,
      error,
    })),
    requirements: [...state.approvals.values()].map(({ id, description, options, state, decision }) => ({
      requirement_id: id,
      description,
      options: options && [...options],
      state,
      selected_option: decision?.selected_option ?? null,
      comment: decision?.comment ?? null,
    })),
  };
}

export function events(
  invocation: Invocation,
  { run, since, limit, raw }: { run: string } & z.infer<typeof EventsQuery>,
) {
  const shelf = shelfOf(invocation);
  const run_id = shelf.find(run);
  const index = shelf.index(run_id);
  const { status } = index.state;
  const page = index.page(since === undefined ? 0 : placeFrom(index, since), limit, raw);
  return { run_id, events: page, ended: status !== "running" && status !== "new" };
}

export function lineage(invocation: Invocation, input: { run: string; event: string } & z.infer<typeof LineageQuery>) {
  const shelf = shelfOf(invocation);
  const index = shelf.index(shelf.find(input.run));
  return index.graph.trace(eventIn(index, input.event), input.direction, input.max_depth);
}

// A "+" that was not escaped in a query arrives as a space.
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(Z|[-+ ]\d\d:?\d\d)?)?$/i;

function placeFrom(index: RunIndex, since: string): number {
  if (index.places.has(since) || /^[0-9][0-9A-Z]{0,25}$/i.test(since)) {
    return (index.places.get(eventIn(index, since)) ?? 0) + 1;
  }
  const [, day, clock = "00:00", zone = "Z"] = TIME.exec(since) ?? [];
  const time = day === undefined ? Number.NaN : Date.parse(`${day}T${clock}${zone.replace(" ", "+")}`);
  if (Number.isNaN(time)) {
    throw new InputError(
      "usage",
      `"${clip(since, 80)}" is neither an event's id nor a time. Give an id, or a time such as 2026-01-31T09:00:00Z.`,
    );
  }
  const place = index.times.findIndex((it) => it >= time);
  return place < 0 ? index.times.length : place;
}

export function eventIn({ places }: RunIndex, name: string): string {
  const id = places.has(name) ? name : matchId(name, places.keys(), "event");
  if (id !== undefined) return id;
  throw new InputError("unknown_id", `The run has no event "${clip(name, 80)}". Take an id from its list of events.`);
}
