import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { type Clauses, clausesOf } from "../../../spec/clauses.js";
import type { Document, Story } from "../../../spec/document.js";
import { CSV, GHERKIN, OWN_FORMAT } from "../../../spec/format.js";
import { narrow } from "../../../spec/rows.js";
import { remembered } from "../../../text/remembered.js";
import { ownWords, wordsOf } from "../words.js";

/** A story with its telling taken apart. Code and quoted text are left out. */
export interface Told extends Clauses {
  readonly story: Story;
  readonly text: string;
}

const FREE_PROSE = new Set(["spec-kit", "openspec", GHERKIN]);
const CAPABILITY_FORMATS = new Set(["kiro", "bmad", ...FREE_PROSE]);

export const tellingsOf = remembered(({ stories }: Document): readonly Told[] =>
  stories.map((story) => {
    const text = ownWords(wordsOf(story.prose));
    return { story, text, ...clausesOf(text) };
  }),
);

/** The other formats tell a journey or an obligation in free prose, and have no template to break. */
export function hasTemplate({ format }: Document): boolean {
  return !FREE_PROSE.has(format);
}

/** In these formats a story is a whole capability by convention, and its criteria are the units of work. */
function tellsCapabilities({ format }: Document): boolean {
  return CAPABILITY_FORMATS.has(format);
}

/** A line of a backlog: the sentence is all that a team has to estimate and build from. */
export function isBare(story: Story, document: Document): boolean {
  return story.criteria.length === 0 && document.format !== OWN_FORMAT && !tellsCapabilities(document);
}

export function isUntitled({ text, title }: Story): boolean {
  return text.startsWith(title.replace(/…$/, ""));
}

/** Only where the sentence is the whole record, or the format is ours, does its form matter in every detail. */
export function isHeldToForm(story: Story, document: Document): boolean {
  const { format } = document;
  return (
    format === OWN_FORMAT || ((format === "plain" || format === CSV) && isUntitled(story) && isBare(story, document))
  );
}

/** The line of the telling that has these words, or else its first. */
export function citeTelling({ file }: Document, { prose, line }: Story, words = ""): Evidence[] {
  const part = prose.find(({ text }) => narrow(text).includes(words)) ?? prose[0];
  return [cite(file, part?.line ?? line, words)];
}

/** Whether so many of a document's stories do a thing that the rest stand out. */
export function isTheRule(count: number, all: number): boolean {
  return count >= 2 && count >= all * (2 / 3);
}
