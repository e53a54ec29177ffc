import type { Evidence, Fact } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Document, Statement, Story } from "../../../spec/document.js";
import { narrow } from "../../../spec/rows.js";
import { remembered } from "../../../text/remembered.js";
import { shortAmong } from "../short.js";
import { isDone } from "./done.js";

/** A story's telling, a criterion or a free-standing statement: something said of the product. */
export interface Claim {
  readonly file: SourceFile;
  readonly statement: Statement;
  /** Its words, code spans included. */
  readonly text: string;
  readonly story: Story | undefined;
  /** It stands in a plan or a draft of a long project, much of which is rightly not built yet. */
  readonly isPlanned: boolean;
  /** Whether its story or document says that it is built. */
  isDone(): boolean;
}

/** A document from elsewhere, named on the command line, says nothing of this project's code. */
export function isOfProject({ path }: Document): boolean {
  return !/^(?:\.\.\/|\/|[a-z]:)/i.test(path);
}

const PLAN = /(?:^|[/_-])(?:prd|epics?|planning)(?![a-z])/i;
const DRAFT = /^\W{0,6}status\W{1,8}draft\b/im;

/** The claims of each document. Four rules read them, and they are made once. */
export const claimsOf = remembered((documents: readonly Document[]): readonly (readonly Claim[])[] => {
  const isShort = shortAmong(documents);
  const isPlan = ({ path, file }: Document) => PLAN.test(path) || DRAFT.test(file.text.slice(0, 1000));
  return documents.map((document) => claimsIn(document, isPlan(document) && !isShort(document)));
});

function claimsIn(document: Document, isPlanned: boolean): Claim[] {
  const { file, stories, requirements } = document;
  if (!isOfProject(document)) return [];
  const claim = (statement: Statement, story?: Story): Claim => ({
    file,
    statement,
    text: narrow(statement.text),
    story,
    isPlanned,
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

/** How an `uncovered` fact says, in either language, that parts of a kind went unread. A language may hold any kind. */
const UNREAD = {
  endpoint: /routes|ルート|language|言語/,
  page: /pages|ページ|language|言語/,
  entity: /entities|エンティティ|language|言語/,
};

/** All the parts of a kind that the code has, or none if some may have gone unread. Only then is an absence news. */
export function allOf(facts: readonly Fact[], kind: keyof typeof UNREAD): Fact[] {
  return factsOf(facts, "uncovered").some(({ value }) => UNREAD[kind].test(value)) ? [] : factsOf(facts, kind);
}
