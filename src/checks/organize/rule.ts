import type { OrganizerReport, Plan } from "../../plan/shapes.js";
import type { Fact, Finding } from "../../reduce/shapes.js";
import type { Story } from "../../spec/document.js";
import type { Say } from "../../text/locale.js";

/** A story, the file that it was read from, and the node that stands for it in the plan. */
export interface PlannedStory {
  readonly node_id: string;
  readonly story: Story;
  readonly path: string;
}

export interface OrganizeInput {
  readonly plan: Plan;
  readonly stories: readonly PlannedStory[];
  readonly facts: readonly Fact[];
  readonly findings: readonly Finding[];
  readonly say: Say;
}

type Lists = Omit<OrganizerReport, "summary">;

/** `score`, from 0 to 1, is how likely a person is to want it. It ranks proposals across rules. */
type Scored = { [List in keyof Lists]?: (Lists[List][number] & { readonly score: number })[] };

export interface OrganizeRule {
  readonly name: string;
  propose(input: OrganizeInput): Scored;
}
