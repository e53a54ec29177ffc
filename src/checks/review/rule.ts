import type { Fact, FindingDraft, Severity } from "../../reduce/shapes.js";
import type { Criterion, Document, Statement, Story } from "../../spec/document.js";
import type { Say } from "../../text/locale.js";
import { clip } from "../../text/strings.js";

export interface ReviewInput {
  readonly documents: readonly Document[];
  readonly facts: readonly Fact[];
  readonly say: Say;
}

/** A finding before the runner adds the name of its rule. */
export type Remark = Omit<FindingDraft, "rule">;

export type Words = readonly [en: string, ja: string];

export interface ReviewRule {
  readonly name: string;
  /** The heaviest that it gives. Only a rule measured as precise may give more than P2. */
  readonly severity: Severity;
  /** It runs only once the config gives it a severity, because it is too often wrong or a matter of house style. */
  readonly offByDefault?: true;
  /**
   * What is left of it in long requirements, where it was measured as less precise: nothing, its findings at P2, or its
   * P0 and P1 alone. A severity in the config lifts this.
   */
  readonly whenLong?: "off" | "lowered" | "heavy-only";
  /** The only formats in which it gives more than P2: ours, which prescribes its grade, and any where that was measured. */
  readonly blocksIn?: readonly string[];
  /** Why the fault matters, in one line. */
  readonly why: Words;
  /** How such a fault is mended. Each finding has its own, more exact fix. */
  readonly fix: Words;
  /** Two small markdown documents: the rule finds something in the first, and nothing in the second. */
  readonly example: {
    readonly bad: string;
    readonly good: string;
    /** What the explorers found, for a rule that compares with the code. */
    readonly code?: Pick<Fact, "kind" | "key" | "value">;
  };
  check(input: ReviewInput): Iterable<Remark>;
}

/** A story or statement as a reader would look for it: `US-001 "Sign in"`. */
export function nameOf(item: Story | Statement, say: Say): string {
  const words = clip("title" in item ? item.title : item.text, 60);
  const quoted = say(`"${words}"`, `「${words}」`);
  if (item.id === null) return quoted;
  return words === item.id ? item.id : say(`${item.id} ${quoted}`, `${item.id}${quoted}`);
}

export function nameOfCriterion(story: Story, criterion: Criterion, say: Say): string {
  const place = story.criteria.indexOf(criterion) + 1;
  return say(
    `${criterion.id ?? `Criterion ${place}`} of ${nameOf(story, say)}`,
    `${nameOf(story, say)}の${criterion.id === null ? `${place} 番目の受け入れ基準` : ` ${criterion.id} `}`,
  );
}

/** What a finding's subject calls a story or statement: its words, which outlast moves and renumbering. */
export function subjectOf(item: Story | Statement): string {
  return "title" in item && !item.title.endsWith("…") ? item.title : item.text;
}

export function subjectOfCriterion(story: Story, criterion: Criterion): string {
  return `${subjectOf(story)}: ${criterion.text}`;
}
