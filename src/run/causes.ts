import type { LogEvent } from "../log/event.js";
import { CausalGraph, type Direction, type Lineage, walk } from "../log/lineage.js";
import { readEvents } from "../log/read.js";
import { isRecord } from "../text/values.js";
import { unfolded } from "./named.js";
import { text } from "./state.js";

/** The lists of ids are whole. Only the events, which are for reading, keep to the nearest. */
const MAX_EVENTS_EACH_WAY = 2000;

export interface Causes {
  readonly lineage: Lineage;
  /** The target and the relatives that a person needs, in log order. */
  readonly events: readonly LogEvent[];
  /** The findings that the target, a diff, names in its reason. */
  readonly cited: readonly string[];
  /** How many more would be among `events`, were there no limit. */
  readonly omitted: number;
}

/**
 * Traces an event through these logs. A merge has every anima of the swarm among its ancestors, so the events kept for
 * reading are the target's own causes, the merges that those went through, and the rulings on them.
 */
export function causesOf(target: LogEvent, paths: readonly string[], direction: Direction, maxDepth: number): Causes {
  const graph = new CausalGraph();
  const merges = new Set<string>();
  const rulings: LogEvent[] = [];
  const namesakes: LogEvent[] = [];
  const reason = isRecord(target.payload.diff) ? text(target.payload.diff.reason) : undefined;
  const names = new Set(reason?.match(/\bP[012]-\d{3,9}\b/g));
  for (const path of paths) {
    for (const event of readEvents(path, () => {})) {
      graph.add(event);
      if (event.type === "reduce.merged" || event.type === "reduce.settled") merges.add(event.id);
      else if (event.type === "decision.recorded" && "case" in event.payload) rulings.push(event);
      else if (event.type === "finding.recorded" && names.has(`${event.payload.finding_id}`)) {
        namesakes.push(unfolded(path, event));
      }
    }
  }
  const lineage = graph.trace(target.id, direction, maxDepth);
  const ancestors = new Set(lineage.ancestors);
  // A finding is logged after the diffs, so it is no parent. It is the one meant if it came of the same final merge.
  const cited = namesakes.filter(({ parents }) => parents.some((id) => merges.has(id) && ancestors.has(id)));
  const subjects = [target, ...cited];

  const ownParents = (id: string) => graph.parentsOf(id).filter((it) => ancestors.has(it) && !merges.has(it));
  const own = merges.has(target.id)
    ? []
    : walk(
        subjects.map(({ id }) => id),
        ownParents,
      ).found;
  const carried = new Set(own.filter((id) => graph.parentsOf(id).length > 0));
  const reachesGoal = carried.size < own.length;
  for (const id of merges) if (ancestors.has(id) && graph.parentsOf(id).some((it) => carried.has(it))) carried.add(id);
  const heard = rulings.filter((ruling) => ancestors.has(ruling.id) && subjects.some((it) => concerns(ruling, it)));
  const up = reachesGoal ? [...new Set([...own, ...carried, ...heard.map(({ id }) => id)])] : lineage.ancestors;

  const nearest = [up, lineage.descendants].flatMap((ids) => ids.slice(0, MAX_EVENTS_EACH_WAY));
  const wanted = new Set([...subjects.map(({ id }) => id), ...nearest]);
  const events: LogEvent[] = [];
  for (const path of paths) {
    for (const event of readEvents(path, () => {})) if (wanted.delete(event.id)) events.push(unfolded(path, event));
  }
  const omitted = up.length + lineage.descendants.length - nearest.length;
  return { lineage, events, cited: cited.map(({ id }) => id), omitted };
}

/** A ruling's title is the descriptions of the findings that it was asked about. */
function concerns(ruling: LogEvent, { payload: { finding } }: LogEvent): boolean {
  const description = isRecord(finding) ? text(finding.description) : undefined;
  return description !== undefined && ` | ${ruling.payload.title} | `.includes(` | ${description} | `);
}
