/** The parts of an existing document that its findings touch, and the document once they are rewritten. */
import * as z from "zod";
import type { Document, Statement, Story } from "../spec/document.js";
import { MARKDOWN } from "../spec/format.js";
import { groupBy } from "../text/collections.js";
import { MASK, maskSecrets } from "../text/secrets.js";
import { namedIn, type Remark } from "./remarks.js";
import { entriesFor } from "./shapes.js";

/** A story, a statement or a single line. `from` and `to` count from 1; past the last line, it is the end of the file. */
export interface Passage {
  readonly path: string;
  readonly from: number;
  readonly to: number;
  readonly lines: readonly string[];
  /** The id of its story or statement, unless the finding is that it should change or go. */
  readonly keeps: string | null;
  readonly remarks: readonly Remark[];
}

export interface Edit {
  readonly passage: Passage;
  readonly lines: readonly string[];
}

const MAX_NOTES = 30;

export function nameOf({ path, from }: Passage): string {
  return `${path}:${from}`;
}

export function passagesOf(documents: readonly Document[], remarks: readonly Remark[]): Passage[] {
  // A person's comment cites no line: it is about the stories that it names, or else about all.
  const comments = remarks.filter(({ places }) => places.length === 0);
  const named = new Map(comments.map((remark) => [remark, namedIn(remark.text, documents)]));
  return documents.flatMap((document) => {
    const all = [...document.stories, ...document.requirements];
    return passagesIn(document, remarks, (remark) =>
      named.has(remark)
        ? all.flatMap((it) => ((named.get(remark)?.has(it) ?? true) ? it.line : []))
        : remark.places.flatMap(({ path, line }) => (path === document.path ? line : [])),
    );
  });
}

function passagesIn(document: Document, remarks: readonly Remark[], linesOf: (remark: Remark) => number[]): Passage[] {
  const { path, file } = document;
  const statements = statementsOf(document);
  const end = file.text.trimEnd().split("\n").length + 1;
  const spans = remarks.flatMap((remark) => {
    const within = linesOf(remark).map(
      (line) => statements.find((it) => it.line <= line && line <= it.endLine) ?? line,
    );
    // What a whole document lacks may belong at its end.
    const isLack = ["missing", "nfr"].includes(remark.category) && within.some((it) => typeof it === "number");
    return [...new Set([...within, ...(isLack ? [end] : [])])].map((span) => ({ span, remark }));
  });
  const passages = [...groupBy(spans, ({ span }) => span)].map(([span, same]) => {
    const { line: from, endLine: to, id } = typeof span === "number" ? { line: span, endLine: span, id: null } : span;
    const own = same.map(({ remark }) => remark);
    const mayGo = own.some(({ category, rule }) => category === "duplicate" || /\bid\b/.test(rule));
    const lines = from === end ? [] : file.lines.slice(from - 1, to);
    return { path, from, to: from + lines.length - 1, lines, keeps: mayGo ? null : id, remarks: own };
  });
  return passages.sort((a, b) => a.from - b.from);
}

/** A story comes before a statement that lies within it, so that passages never overlap. */
function statementsOf({ stories, requirements }: Document): Statement[] {
  return [...stories.map(withoutLongNotes), ...requirements];
}

/** A story's file may go on for pages of tasks and records, which a model should not have to copy. */
function withoutLongNotes(story: Story): Statement {
  const { line, endLine, prose, criteria } = story;
  const last = Math.max(line, prose.at(-1)?.line ?? 0, criteria.at(-1)?.endLine ?? 0);
  return endLine - last > MAX_NOTES ? { ...story, endLine: last } : story;
}

export function editsReply(passages: readonly Passage[]) {
  const edit = z.object({
    passage: z.enum(passages.map(nameOf)),
    lines: z.array(z.string().max(4000)).max(400).describe("All of its lines as they would stand. None deletes it"),
  });
  return z.object({ edits: entriesFor("passage", passages.map(nameOf), edit) });
}

/** The edits that change something and may stand, and what is wrong with the others. */
export function editsIn(reply: z.infer<ReturnType<typeof editsReply>>, passages: readonly Passage[]) {
  const given = new Map(reply.edits.map(({ passage, lines }) => [passage, lines]));
  const faults: string[] = [];
  const edits = passages.flatMap((passage): Edit[] => {
    const name = nameOf(passage);
    const text = given.get(name)?.join("\n");
    if (text === undefined) return [];
    const tidy = maskSecrets(text).replace(/[^\P{Cc}\n\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, "");
    const fault = faultIn(passage, tidy);
    if (fault) faults.push(`${name} ${fault}`);
    return fault || tidy === passage.lines.join("\n") ? [] : [{ passage, lines: tidy === "" ? [] : tidy.split("\n") }];
  });
  return { value: edits, faults };
}

function faultIn({ path, lines, keeps }: Passage, text: string): string | undefined {
  const old = lines.join("\n");
  const added = (pattern: RegExp, of = (it: string) => it) => {
    const known = new Set(of(old).match(pattern));
    return of(text)
      .match(pattern)
      ?.find((it) => !known.has(it));
  };
  if (keeps !== null && old.includes(keeps) && !text.includes(keeps)) return `must keep its id, ${keeps}.`;
  if (text.includes(MASK)) return "must not hold a secret.";
  if (added(/animaworks-ignore[^\n]*/gi)) return "must mend the finding, not silence it.";
  const outsideCode = (it: string) => it.replace(/`[^`\n]*`/g, "");
  const markup = MARKDOWN.test(path) && added(/(?<!\\)<[a-z!/?][^\n>]{0,80}|!\[[^\n)]{0,200}/gi, outsideCode);
  return markup ? `must not add HTML or images, such as ${markup}. Put it in backquotes.` : undefined;
}

export function edited(lines: readonly string[], edits: readonly Edit[]): string {
  let all = [...lines];
  for (const { passage, lines: written } of edits.toSorted((a, b) => b.passage.from - a.passage.from)) {
    const isEnd = passage.lines.length === 0;
    const gap = isEnd && written[0]?.trim() ? [""] : [];
    all = [...all.slice(0, passage.from - 1), ...gap, ...written, ...all.slice(passage.to)];
  }
  return all.join("\n");
}

/** Whether `after` still reads as `before` did wherever it was not edited, and has lost nothing that was to stay. */
export function isIntact(before: Document, after: Document, edits: readonly Edit[]): boolean {
  const editOf = ({ line }: Statement) => edits.find(({ passage }) => passage.from <= line && line <= passage.to);
  const left = statementsOf(after);
  const [texts, ids] = [new Set(left.map(({ text }) => text)), new Set(left.map(({ id }) => id))];
  return statementsOf(before).every((statement) => {
    const passage = editOf(statement)?.passage;
    return passage ? passage.keeps === null || ids.has(passage.keeps) : texts.has(statement.text);
  });
}
