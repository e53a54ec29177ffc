/** The plan log's events, and the state that they fold into. Stored shapes are promised: add to them, never change. */
import * as z from "zod";
import { BrokenLogError } from "../errors.js";
import type { LogEvent } from "../log/event.js";
import { changeKey } from "../plan/apply.js";
import { keyOfGroup, keyOfRelation } from "../plan/keys.js";
import { Diff, Group, Plan, PlanNode, Relation, type StoredDiff, Validation } from "../plan/shapes.js";

/** What a story said when it was last read, by which it is known again. */
export const StoryLink = z.object({
  node_id: z.string(),
  path: z.string(),
  story_id: z.string().nullable(),
  title: z.string(),
  text: z.string(),
  criteria: z.array(z.string()).optional(),
  /** False for a node that the user imported: the story never changes it. */
  follows: z.boolean(),
});
export type StoryLink = z.infer<typeof StoryLink>;

const Imported = Plan.extend({ replaced_groups: z.array(Group) });
const Synced = z.object({ nodes: z.array(PlanNode), links: z.array(StoryLink) });
const Proposed = z.object({ diff: Diff, validation: Validation, closes_cycle: z.boolean() });
const Decided = z.object({ diff_id: z.string(), validation: Validation });
const Applied = Decided.extend({ added: Plan });
const Undone = z.object({ diff_id: z.string(), removed: Plan });
const Edited = z.object({ nodes: z.array(PlanNode), relations: z.array(Relation), unlinked: z.array(Relation) });

/** The event that wrote a part of the plan. */
export interface Author {
  readonly event_id: string;
  readonly type: string;
  readonly diff_id?: string;
}

export interface Proposal {
  readonly diff: Diff;
  /** The `diff.proposed` event, and the run that caused it. */
  readonly event_id: string;
  readonly run_id: string | null;
  readonly closedCycleWhenProposed: boolean;
  status: StoredDiff["status"];
  /** As of its last event. */
  validation: Validation;
  /** The decision that stands, its place among all decisions, and what it added. Absent while it is pending. */
  verdict?: { readonly event_id: string; readonly turn: number; readonly added?: Plan };
}

export interface State {
  readonly nodes: Map<string, PlanNode>;
  readonly relations: Map<string, Relation>;
  readonly groups: Map<string, Group>;
  /** By node id. */
  readonly links: Map<string, StoryLink>;
  /** Every document that has ever given a story. */
  readonly paths: Set<string>;
  /** By `diff_id` in lower case. */
  readonly proposals: Map<string, Proposal>;
  /** The same proposals, by the change that they make. */
  readonly changes: Map<string, Proposal>;
  /** Who last wrote each node, gave it its parent, or wrote each relation and group. Under their keys above. */
  readonly authors: Record<"nodes" | "parents" | "relations" | "groups", Map<string, Author>>;
  /** The ids of nodes that an undo removed, kept for the diff that made them: pending diffs may still name them. */
  readonly retired: Map<string, string>;
  verdicts: number;
}

/** Who and what led to an event. `parents` may be events of a run's log. */
export interface Cause {
  readonly run_id: string | null;
  readonly actor: string;
  readonly parents: readonly string[];
}

export function initial(): State {
  return {
    nodes: new Map(),
    relations: new Map(),
    groups: new Map(),
    links: new Map(),
    paths: new Set(),
    proposals: new Map(),
    changes: new Map(),
    authors: { nodes: new Map(), parents: new Map(), relations: new Map(), groups: new Map() },
    retired: new Map(),
    verdicts: 0,
  };
}

export function evolve(state: State, event: LogEvent): State {
  const author = { event_id: event.id, type: event.type };
  switch (event.type) {
    case "plan.imported": {
      const imported = payloadOf(event, Imported);
      for (const group of imported.replaced_groups) {
        state.groups.delete(keyOfGroup(group));
        state.authors.groups.set(keyOfGroup(group), author);
      }
      put(state, imported, author);
      break;
    }
    case "node.added":
    case "node.changed": {
      const { nodes, relations, unlinked } = payloadOf(event, Edited);
      remove(state, { nodes: [], relations: unlinked, groups: [] });
      put(state, { nodes, relations, groups: [] }, author);
      break;
    }
    case "stories.synced": {
      const { nodes, links } = payloadOf(event, Synced);
      put(state, { nodes, relations: [], groups: [] }, author);
      for (const link of links) {
        state.links.set(link.node_id, link);
        state.paths.add(link.path);
      }
      break;
    }
    case "diff.proposed": {
      // A later version may propose a type of diff that this one cannot show. What it adds still folds.
      const { data } = Proposed.safeParse(event.payload);
      if (!data) break;
      const { diff, validation, closes_cycle: closedCycleWhenProposed } = data;
      const origin = { event_id: event.id, run_id: event.run_id };
      const proposal: Proposal = { diff, ...origin, closedCycleWhenProposed, status: "pending", validation };
      state.proposals.set(diff.diff_id.toLowerCase(), proposal);
      state.changes.set(changeKey(diff), proposal);
      break;
    }
    case "diff.applied": {
      const applied = payloadOf(event, Applied);
      put(state, applied.added, { ...author, diff_id: applied.diff_id });
      settle(state, event, applied, "applied");
      break;
    }
    case "diff.rejected":
      settle(state, event, payloadOf(event, Decided), "rejected");
      break;
    case "diff.undone": {
      const { diff_id, removed } = payloadOf(event, Undone);
      remove(state, removed);
      for (const { id } of removed.nodes) state.retired.set(id, diff_id);
      const proposal = state.proposals.get(diff_id.toLowerCase());
      if (proposal) Object.assign(proposal, { status: "pending", verdict: undefined });
      break;
    }
  }
  return state;
}

export function planOf(state: State): Plan {
  return {
    nodes: [...state.nodes.values()],
    relations: [...state.relations.values()],
    groups: [...state.groups.values()],
  };
}

function payloadOf<T>(event: LogEvent, shape: z.ZodType<T>): T {
  const parsed = shape.safeParse(event.payload);
  if (parsed.success) return parsed.data;
  throw new BrokenLogError(
    "broken_log",
    `The plan's event ${event.id} (${event.type}) has a shape that this version cannot read. Update AnimaWorks.`,
  );
}

function put(state: State, { nodes, relations, groups }: Plan, author: Author): void {
  const { authors } = state;
  for (const node of nodes) {
    if (state.nodes.get(node.id)?.parent_id !== node.parent_id) authors.parents.set(node.id, author);
    state.nodes.set(node.id, node);
    authors.nodes.set(node.id, author);
  }
  for (const relation of relations) {
    const key = keyOfRelation(relation);
    state.relations.set(key, relation);
    authors.relations.set(key, author);
  }
  for (const group of groups) {
    const key = keyOfGroup(group);
    state.groups.set(key, group);
    authors.groups.set(key, author);
  }
}

function remove(state: State, { nodes, relations, groups }: Plan): void {
  for (const { id } of nodes) state.nodes.delete(id);
  for (const key of relations.map(keyOfRelation)) {
    state.relations.delete(key);
    state.authors.relations.delete(key);
  }
  for (const group of groups) state.groups.delete(keyOfGroup(group));
}

function settle(
  state: State,
  event: LogEvent,
  { diff_id, validation, added }: z.infer<typeof Decided> & { added?: Plan },
  status: Proposal["status"],
): void {
  const proposal = state.proposals.get(diff_id.toLowerCase());
  const verdict = { event_id: event.id, turn: ++state.verdicts, added };
  if (proposal) Object.assign(proposal, { status, validation, verdict });
}
