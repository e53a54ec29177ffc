import type { Evidence } from "../reduce/shapes.js";
import { MASK, maskSecrets } from "../text/secrets.js";
import { clip } from "../text/strings.js";

/** A text file of the project. `path` is relative to it, with forward slashes. */
export interface SourceFile {
  readonly path: string;
  readonly text: string;
  readonly lines: readonly string[];
}

export function sourceFile(path: string, text: string): SourceFile {
  let lines: string[] | undefined;
  return {
    path,
    text,
    get lines() {
      lines ??= text.split("\n");
      return lines;
    },
  };
}

const masked = new WeakMap<SourceFile, readonly string[]>();

/**
 * A file as a model may see it: its own `lines`, if it has no secret. It is masked whole, since a line of a private key
 * looks harmless on its own.
 */
export function maskedLines(file: SourceFile): readonly string[] {
  let lines = masked.get(file);
  if (!lines) {
    const text = maskSecrets(file.text);
    lines = text === file.text ? file.lines : text.split("\n");
    masked.set(file, lines);
  }
  return lines;
}

const MAX_QUOTE = 240;

/**
 * Evidence for a line, counted from 1. The quote is the line itself, cut with `…` before a secret.
 * Of a long line it is the part around `words`.
 */
export function cite(file: SourceFile, line: number, words = ""): Evidence {
  const seen = maskedLines(file)[line - 1] ?? "";
  const safe = (seen === (file.lines[line - 1] ?? "") ? seen : `${seen.slice(0, seen.indexOf(MASK))}…`).trim();
  if (safe.length <= MAX_QUOTE) return { path: file.path, line, quote: safe };
  const at = Math.max(0, safe.indexOf(words));
  const start = at + words.length < MAX_QUOTE ? 0 : Math.max(0, at - MAX_QUOTE / 4);
  const rest = safe.slice(start).replace(/^[\udc00-\udfff]/, "");
  // No ellipsis here: in a quote it always stands for a secret.
  const quote = rest.length > MAX_QUOTE ? clip(rest, MAX_QUOTE).slice(0, -1) : rest;
  return { path: file.path, line, quote: quote.trim() };
}
