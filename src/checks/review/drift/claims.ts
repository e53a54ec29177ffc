import type { Evidence, Fact } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Document, Statement, Story } from "../../../spec/document.js";
import { narrow } from "../../../spec/rows.js";
import { isDone } from "./done.js";

/** A story's telling, a criterion or a free-standing statement: something said of the product. */
export interface Claim {
  readonly file: SourceFile;
  readonly statement: Statement;
  /** Its words, code spans included. */
  readonly text: string;
  readonly story: Story | undefined;
  /** Whether its story or document says that it is built. */
  isDone(): boolean;
}

/** A document from elsewhere, named on the command line, says nothing of this project's code. */
export function isOfProject({ path }: Document): boolean {
  return !/^(?:\.\.\/|\/|[a-z]:)/i.test(path);
}

export function claimsOf(document: Document): Claim[] {
  const { file, stories, requirements } = document;
  if (!isOfProject(document)) return [];
  const claim = (statement: Statement, story?: Story): Claim => ({
    file,
    statement,
    text: narrow(statement.text),
    story,
    isDone: () => isDone(document, story ?? statement),
  });
  return [
    ...stories.flatMap((story) => [story, ...story.criteria].map((statement) => claim(statement, story))),
    ...requirements.map((statement) => claim(statement)),
  ];
}

/** Cites the line of the claim that holds these words. */
export function citeClaim({ file, statement: { line, endLine } }: Claim, words: string): Evidence {
  const at = file.lines.slice(line - 1, endLine).findIndex((text) => narrow(text).includes(words));
  return cite(file, line + Math.max(0, at), words);
}

/** Only what code has checked can stand against a requirement. */
export function factsOf(facts: readonly Fact[], kind: string): Fact[] {
  return facts.filter((fact) => fact.kind === kind && fact.verified && fact.evidence.length > 0);
}
