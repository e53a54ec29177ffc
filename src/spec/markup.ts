/** Turns markdown into rows. It is apart from them, as much that reads rows has no need of the parser. */
import MarkdownIt, { type Token } from "markdown-it";
import { InputError } from "../errors.js";
import { holdsOver } from "../text/size.js";
import { narrow, type Row, textOf } from "./rows.js";

// Each open bracket is searched to this depth, so a line of them is slow at the default of 100.
const INLINE = { html: true, maxNesting: 10 };
// An indented line is far more often a sloppy list than code.
const markdown = new MarkdownIt(INLINE).disable("code");
// Inline markup is parsed a line at a time below, which keeps line numbers exact.
const blocks = new MarkdownIt({ html: true }).disable(["code", "inline", "reference"]);

/** Past 100 levels the parser drops text without a word. A list takes two: itself and its item. */
const MAX_LEVEL = 96;
/** A line with more of them is no prose, and parsing it would fill the heap. It is kept as written. */
const MAX_MARKS = 20_000;

const FRONT_MATTER = /^---\n(?=[\w-]{1,60}:)[\s\S]{0,20000}?\n---(?=\n|$)/;
/** Some editors save a whole document inside a fence that is longer than those in it. */
const WRAPPED = /^(`{4,8})(?:mdc?|markdown)(\n[\s\S]*\n)\1\n{0,4}$/;
const CLOSING_TAG = /^ {0,8}<\/[a-z][\w-]{0,30}> {0,8}$/gm;
const TIGHT_HEADING = /^#{2,6}(?=[^#\s])/gm;
// Markdown takes neither for markup when it is typed in full width.
const WIDE_NUMBER = /^ {0,12}(?:[０-９]{1,6}[.．)）]|\d{1,6}[．）])(?![\d０-９]) ?/gm;
const WIDE_TABLE_RULE = /^\|[-|:： ]{3,5000}$/gm;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const INVISIBLE = /\u001b\[[\d;]{0,20}m|[\u00ad\u200b\u2060\ufeff]/g;
const TAG = /<\/?(?:br|b|i|u|p|a|em|strong|span|div|sub|sup|kbd|details|summary|ul|ol|li|img)\b[^<>]{0,300}>/gi;
const HIDDEN = /^#{2,6} |\bas an? |\bshall\b|\bmust\b|として/im;
const SILENCER = /^\s{0,40}<!-- ?animaworks-ignore[^>]{0,2000}-->\s{0,40}$/i;
const NUMBER = /^\d{1,4}[.)] /;
const CHECKBOX = /^\[[ xX✓~-]?\] /;
const SENTENCE = /[.。]$|^\W{0,4}(?:as an?|i want|so that|given|when|then|and|priority)\b/i;

/** `unclosedAt` is the line of a fence or comment that is never closed, and so hides headings or stories. */
export function markdownRows(text: string, shown: string): { rows: Row[]; unclosedAt?: number | undefined } {
  const rows: Row[] = [];
  const source = tidy(text)
    .replace(WRAPPED, "$2")
    .replace(FRONT_MATTER, lineEndsOf)
    .replace(TIGHT_HEADING, "$& ")
    .replace(WIDE_NUMBER, (marker) => `${narrow(marker).trimEnd()} `)
    .replace(WIDE_TABLE_RULE, narrow);
  // To markdown, a comment on a line of its own ends a list or a table. One that silences a finding must change nothing.
  const kept = [...source.split("\n").entries()].filter(([, written]) => !SILENCER.test(written));
  const lineAt = (index: number) => (kept[index]?.[0] ?? index) + 1;
  const tokens = blocks.parse(kept.map(([, written]) => written).join("\n"), {});
  let depth = 0;
  let item: Row["opens"];
  let headers: string[] | undefined;
  let cells: string[] | undefined;
  let rowLine = 0;
  let unclosedAt: number | undefined;
  const addLines = (kind: "text" | "code", content: string, first: number) => {
    let opens: Row["opens"] = item ?? "block";
    const lines = content.split("\n");
    // Under a line of text, markdown starts a list only at 1. People carry the count on from the last section.
    const isList = kind === "text" && depth === 0 && lines.filter((written) => NUMBER.test(written)).length > 1;
    for (const [i, written] of lines.entries()) {
      const row =
        isList && NUMBER.test(written)
          ? toRow(kind, written.replace(NUMBER, ""), lineAt(first + i), 1, "number")
          : toRow(kind, written, lineAt(first + i), isList && i > 0 ? (rows.at(-1)?.level ?? 0) : depth, opens);
      if (row.text === "") continue;
      rows.push(row);
      item = opens = undefined;
    }
  };
  for (const [i, token] of tokens.entries()) {
    const start = token.map?.[0] ?? 0;
    const line = lineAt(start);
    if (token.level > MAX_LEVEL) {
      throw new InputError(
        "too_deep",
        `${shown}:${line}: nested deeper than the limit of ${MAX_LEVEL / 2} lists or ${MAX_LEVEL} quotes. Flatten it.`,
      );
    }
    if (isUnclosed(token) && HIDDEN.test(token.content)) unclosedAt ??= line;
    if (token.type === "list_item_open") [depth, item] = [depth + 1, /[.)]/.test(token.markup) ? "number" : "bullet"];
    else if (token.type === "list_item_close") [depth, item] = [depth - 1, undefined];
    else if (token.type === "fence") addLines("code", token.content, start + 1);
    else if (token.type === "html_block")
      addLines("text", withoutComments(token.content, true).replace(CLOSING_TAG, ""), start);
    else if (token.type === "table_open") headers = undefined;
    else if (token.type === "tr_open") [cells, rowLine] = [[], line];
    else if (token.type === "tr_close" && cells) {
      if (headers) rows.push(tableRow(cells, headers, rowLine, depth));
      else headers = cells.map((cell) => toRow("text", cell, rowLine, 0).key);
      cells = undefined;
    } else if (token.type === "inline") {
      const content = withoutComments(token.content, false);
      const parent = tokens[i - 1];
      // A rule of dashes straight under a paragraph is meant as a rule, though markdown makes a heading of it.
      const isHeading =
        parent?.type === "heading_open" &&
        (parent.markup.startsWith("#") || !(content.includes("\n") || SENTENCE.test(content)));
      if (cells) cells.push(content);
      else if (isHeading) rows.push(toRow("heading", content, line, Number(parent.tag.slice(1)), "block"));
      else addLines("text", content, start);
    }
  }
  return { rows: rows.filter((row) => row.text !== ""), unclosedAt };
}

function isUnclosed({ type, content, map }: Token): boolean {
  if (type === "html_block") return content.lastIndexOf("<!--") > content.lastIndexOf("-->");
  // A closed fence spans its content and two more lines.
  return type === "fence" && map !== null && map[1] - map[0] < content.replace(/\n$/, "").split("\n").length + 2;
}

/** Pasted text brings unseen characters, and after `#` or `-` markdown takes only a plain space. */
export function tidy(text: string): string {
  return text.replace(INVISIBLE, "").replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, " ");
}

function tableRow(sources: readonly string[], headers: readonly string[], line: number, depth: number): Row {
  const cells = sources.map((source, i) => {
    const rows = source
      .split(/<br ?\/?>/i)
      .map((part) => toRow("text", part.trim().replace(/^(?:[-•・]|\d{1,3}\. )/, ""), line, 1, "bullet"))
      .filter((row) => row.text !== "");
    return { header: headers[i] ?? "", rows, text: textOf(rows) };
  });
  return { ...toRow("text", sources.join(" "), line, depth, "block"), kind: "cells", cells };
}

export function toRow(kind: Row["kind"], source: string, line: number, level: number, opens?: Row["opens"]): Row {
  const marked = source
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim()
    .replace(CHECKBOX, "");
  const [text, prose] = kind === "code" ? [marked, marked.replace(/`[^`]{0,300}`/g, "…")] : withoutMarkup(marked);
  const bold = /^(\*\*|__)[^*]{1,200}\1 ?(?:[(（][^()（）]{0,60}[)）])?[:：]?$/.test(marked);
  return { kind, line, text, key: narrow(text), prose, level, opens, bold };
}

function withoutMarkup(source: string): [text: string, prose: string] {
  // Bold is by far the commonest markup, and next to Japanese punctuation the parser would leave it in.
  const light = source.includes("`") ? source : source.replaceAll("**", "").trim();
  if (!/[*_`[<\\&~]/.test(light) || holdsOver(light, "*_`[<\\&~", MAX_MARKS)) return [light, light];
  let text = "";
  let prose = "";
  for (const token of markdown.parseInline(light, {})[0]?.children ?? []) {
    const isCode = token.type === "code_inline";
    const words = isCode ? token.content : token.content.replaceAll("**", "").replace(TAG, " ");
    text += words;
    prose += isCode ? "…" : words;
  }
  return [text.replace(/ {2,}/g, " ").trim(), prose.trim()];
}

/** Keeps the line ends. Only a block's comment may run on unclosed; in a paragraph that is just text. */
function withoutComments(content: string, isBlock: boolean): string {
  let kept = "";
  let from = 0;
  for (let at = content.indexOf("<!--"); at >= 0; at = content.indexOf("<!--", from)) {
    const close = content.indexOf("-->", at);
    if (close < 0 && !isBlock) break;
    const end = close < 0 ? content.length : close + 3;
    const comment = content.slice(at, end);
    kept += content.slice(from, at) + (content[at - 1] === "`" ? comment : lineEndsOf(comment));
    from = end;
  }
  return kept + content.slice(from);
}

function lineEndsOf(text: string): string {
  return text.replace(/[^\n]+/g, "");
}
