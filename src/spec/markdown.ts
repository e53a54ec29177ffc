import type { SourceFile } from "../repo/cite.js";
import type { Document } from "./document.js";
import { markdownFormat } from "./format.js";
import { headingsAbove, markdownRows, plainRows } from "./rows.js";
import { readStatements } from "./statements.js";
import { readStories } from "./stories.js";

export const MARKDOWN = /\.(?:md|markdown|mdx)$/i;

/** Markdown or plain text. Never throws. */
export function readMarkdown(file: SourceFile): Document {
  const { path } = file;
  const isPlain = !MARKDOWN.test(path) && !/^#{2,6} \S/m.test(file.text);
  const rows = isPlain ? plainRows(file.lines) : markdownRows(file.text);
  const above = headingsAbove(rows);
  const stories = readStories(rows, above);
  const requirements = readStatements(rows, above, stories, isPlain);
  return { path, format: isPlain ? "plain" : markdownFormat(rows, stories), file, rows, stories, requirements };
}
