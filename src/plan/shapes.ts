import * as z from "zod";
import { STATUSES } from "./status.js";

export const PlanNode = z.object({
  id: z.string(),
  title: z.string(),
  context: z.string(),
  /** One of `STATUSES`. Not an enum, so that a log from a version with more statuses still reads. */
  status: z.string(),
  parent_id: z.string().nullable(),
  /** Its acceptance criteria, each on one line. Absent if it has none. */
  criteria: z.array(z.string()).optional(),
  /** Where the story that it stands for was last read. */
  source: z.object({ path: z.string(), line: z.number(), story_id: z.string().nullable() }).optional(),
});
export type PlanNode = z.infer<typeof PlanNode>;

/** With the type `depends_on`, `from` waits for `to`. */
export const Relation = z.object({ from_node_id: z.string(), to_node_id: z.string(), relation_type: z.string() });
export type Relation = z.infer<typeof Relation>;

export const Group = z.object({ group_label: z.string(), node_ids: z.array(z.string()) });
export type Group = z.infer<typeof Group>;

export const Plan = z.object({ nodes: z.array(PlanNode), relations: z.array(Relation), groups: z.array(Group) });
export type Plan = z.infer<typeof Plan>;

const Child = z.object({
  title: z.string(),
  context: z.string(),
  suggested_status: z.string().nullish(),
  temp_id: z.string().optional(),
});
export type Child = z.infer<typeof Child>;

function diffOf<Type extends string, Change extends z.ZodType>(type: Type, change: Change) {
  return z.object({
    diff_id: z.string(),
    type: z.literal(type),
    target_node_id: z.string(),
    change,
    reason: z.string(),
    risk: z.string().nullish(),
    generated_from: z.object({
      organizer_run_id: z.string(),
      attempt_id: z.number().optional(),
      source_proposal: z.string().optional(),
      /** Its place in a ranked report, from 1. */
      rank: z.number().optional(),
    }),
    created_at: z.string().optional(),
  });
}

/** The smallest change to the plan that a person can approve. */
export const Diff = z.discriminatedUnion("type", [
  diffOf("decomposition", z.object({ parent_node_id: z.string(), add_children: z.array(Child) })),
  diffOf("grouping", Group),
  diffOf("relation", z.object({ action: z.literal("add"), ...Relation.shape })),
]);
export type Diff = z.infer<typeof Diff>;

export const Validation = z.object({
  result: z.enum(["VALID", "INVALID", "NEEDS_REVIEW"]),
  errors: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type Validation = z.infer<typeof Validation>;

const stored = { status: z.enum(["pending", "applied", "rejected"]), validation: Validation };
const [decomposition, grouping, relation] = Diff.options;

export const StoredDiff = z.discriminatedUnion("type", [
  decomposition.extend(stored),
  grouping.extend(stored),
  relation.extend(stored),
]);
export type StoredDiff = z.infer<typeof StoredDiff>;

const sides = { before: z.array(z.string()), after: z.array(z.string()) };
const [storedSplit, storedGroup, storedRelation] = StoredDiff.options;

/** With the lines that show the part of the plan that it touches, without it and with it. */
export const ShownDiff = z.discriminatedUnion("type", [
  storedSplit.extend(sides),
  storedGroup.extend(sides),
  storedRelation.extend(sides),
]);
export type ShownDiff = z.infer<typeof ShownDiff>;

/** Also a model's strict `response_format`: every key is required, and what is optional is nullable. */
export const OrganizerReport = z.object({
  decomposition_proposals: z.array(
    z.object({
      target_node_id: z.string(),
      target_title: z.string(),
      reason: z.string(),
      suggested_children: z.array(
        z.object({
          title: z.string(),
          context: z.string(),
          suggested_status: z
            .string()
            .nullable()
            .describe(`null, or one of ${STATUSES.join(", ")}`),
        }),
      ),
    }),
  ),
  grouping_proposals: z.array(z.object({ ...Group.shape, reason: z.string() })),
  relation_proposals: z.array(
    z.object({
      ...Relation.shape,
      relation_type: z.string().describe("depends_on (from waits for to), or related"),
      reason: z.string(),
    }),
  ),
  summary: z.string(),
});
export type OrganizerReport = z.infer<typeof OrganizerReport>;
