import type { SourceFile } from "../repo/cite.js";
import type { Document } from "./document.js";
import { MARKDOWN, markdownFormat } from "./format.js";
import { markLists } from "./lists.js";
import { markdownRows } from "./markup.js";
import { plainRows } from "./plain.js";
import { headingsAbove } from "./rows.js";
import { readStatements } from "./statements.js";
import { readStories } from "./stories.js";
import { findUnread } from "./unread.js";

/** Markdown or plain text. Throws only if it is nested past the limit. */
export function readMarkdown(file: SourceFile): Document {
  const { path } = file;
  const isPlain = !MARKDOWN.test(path) && !/^#{2,6} \S/m.test(file.text);
  const { rows: bare, unclosedAt } = isPlain ? { rows: plainRows(file.lines) } : markdownRows(file.text, path);
  const above = headingsAbove(bare);
  const rows = markLists(bare, above, isPlain);
  const stories = readStories(rows, above);
  const requirements = readStatements(rows, above, stories, isPlain);
  const unread = findUnread(rows, above, stories, requirements);
  if (unclosedAt) unread.unshift({ line: unclosedAt, kind: "unclosed" });
  const format = isPlain ? "plain" : markdownFormat(rows, stories);
  return { path, format, file, rows, stories, requirements, unread };
}
