import type { SourceFile } from "../repo/cite.js";
import type { Row } from "./rows.js";
import type { Step } from "./steps.js";

/** The one model that every requirements format is read into. Lines count from 1. */
export interface Document {
  readonly path: string;
  readonly format: string;
  readonly file: SourceFile;
  /** The language of a Gherkin file's keywords: `en`, `ja`, `fr`. */
  readonly language?: string;
  /** Markdown and plain text line by line, less markup and comments, for what lies outside the stories. */
  readonly rows?: readonly Row[];
  readonly stories: readonly Story[];
  /** Free-standing statements: `FR-001`, an NFR, a "shall" line. */
  readonly requirements: readonly Statement[];
  /** Lines that look like requirements and were not read. */
  readonly unread?: readonly Unread[];
}

export interface Unread {
  readonly line: number;
  /** What the line looks like. `unclosed` opens a fence or a comment that hides the rest of the file. */
  readonly kind: "story" | "criterion" | "statement" | "unclosed";
}

export interface Statement {
  /** As the document writes it (`US-001`, `AC-001-1`, `Requirement 3`), or `null` if it gives none. */
  readonly id: string | null;
  /** Plain text on one line, without markup. */
  readonly text: string;
  readonly line: number;
  /** The last line that belongs to it. For a story, the end of its criteria and notes. */
  readonly endLine: number;
  /** Its own words line by line, less code spans. For a story, the telling alone. */
  readonly prose: readonly Prose[];
  /** Set on a free-standing statement whose id or heading calls it non-functional. */
  readonly nonFunctional?: boolean;
}

export interface Prose {
  readonly line: number;
  readonly text: string;
  /** In Gherkin, the kind of step that the line is or carries on, in whatever language. */
  readonly step?: Step;
}

export interface Story extends Statement {
  /** Its heading without the id, or else the start of its text. Never blank. */
  readonly title: string;
  readonly criteria: readonly Criterion[];
  /** Ids of other stories that it names. */
  readonly references: readonly Reference[];
  /** As the document writes it (`MVP`, `P1`). */
  readonly priority?: string;
  /** The heading that it stands under, such as its epic. */
  readonly section?: string;
}

export interface Criterion extends Statement {
  /** Set only where the document labels it. */
  readonly kind?: "normal" | "failure" | "boundary" | "alternative";
}

export interface Reference {
  readonly id: string;
  /** `depends_on`: this story waits for that one. `blocks`: that one waits for this. */
  readonly type: "depends_on" | "blocks" | "mentions";
  readonly line: number;
}

/** Each story followed by its criteria, and then the free-standing statements. */
export function statementsOf({ stories, requirements }: Pick<Document, "stories" | "requirements">): Statement[] {
  return [...stories.flatMap((story) => [story, ...story.criteria]), ...requirements];
}

/** The lines that open these statements or hold their words. */
export function linesHeldBy(statements: readonly Statement[]): Set<number> {
  return new Set(statements.flatMap(({ line, prose }) => [line, ...prose.map((part) => part.line)]));
}
