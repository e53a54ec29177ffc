import type { Evidence } from "../../reduce/shapes.js";
import { cite, type SourceFile, sourceFile } from "../../repo/cite.js";

/** Cites the first line that matches one of `patterns`, tried in order, or else the first that is not blank. */
export function citeFirst(file: SourceFile, ...patterns: RegExp[]): Evidence | undefined {
  for (const pattern of [...patterns, /\S/]) {
    const index = file.lines.findIndex((line) => pattern.test(line));
    if (index >= 0) return cite(file, index + 1);
  }
  return undefined;
}

export function isComment(line: string): boolean {
  return /^\s*(?:\/\/|\/?\*|#(?!\[)|--|<!--|\{\/\*)/.test(line);
}

/** Each line of these files on which `pattern` matches outside a comment. `name` is what its first group caught. */
export function* matchesIn(
  files: readonly SourceFile[],
  pattern: RegExp,
): Generator<{ name: string; evidence: Evidence }> {
  for (const file of files) {
    if (!pattern.test(file.text)) continue;
    for (const [index, line] of file.lines.entries()) {
      if (!pattern.test(line) || isComment(line)) continue;
      const match = pattern.exec(line.split(/\s(?:\/\/|#)\s/, 1)[0] ?? "");
      if (!match) continue;
      const [before] = /[A-Za-z_]*$/.exec(line.slice(Math.max(0, match.index - 30), match.index)) ?? [""];
      const [after] = /^[A-Za-z_]{0,30}/.exec(line.slice(match.index + match[0].length)) ?? [""];
      yield { name: match[1] ?? "", evidence: citeWords(file, index + 1, before + match[0] + after) };
    }
  }
}

export function firstMatch(files: readonly SourceFile[], pattern: RegExp): Evidence | undefined {
  const [first] = matchesIn(files, pattern);
  return first?.evidence;
}

export const COMPOSE = /(?:^|\/)(?:docker-)?compose(?:[.-][\w.-]{1,40})?\.ya?ml$/;

/** Quotes no more than `words`, for a line whose rest may hold a setting's value. */
export function citeWords(file: SourceFile, line: number, words: string): Evidence {
  return { path: file.path, line, quote: cite(sourceFile(file.path, words), 1).quote };
}

/** A line that starts with a word, so neither a comment nor a lone bracket. */
export const CODE_LINE = /^[\p{L}@<]/u;

/** Turns what `pattern` matches into spaces, so that lines and offsets stay as they were. */
export function blank(text: string, pattern: RegExp): string {
  return text.replace(pattern, (match) => match.replace(/[^\n]/g, " "));
}

/** Gives the line, counted from 1, of an offset in `text`. */
export function lineFinder(text: string): (offset: number) => number {
  const ends = [...text.matchAll(/\n/g)].map(({ index }) => index);
  return (offset) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

/** Blanks C-style comments, and leaves alone what only looks like one inside a string. */
export function blankComments(text: string): string {
  return text.replace(
    /"(?:[^"\\\n]|\\.){0,2000}"|'[^'\n]{0,2000}'|`[^`\n]{0,2000}`|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g,
    (match) => (match.startsWith("/") ? blank(match, /.+/g) : match),
  );
}

/** The same for Python and Ruby, where `//` divides and `/*` starts nothing. */
export function blankHashComments(text: string): string {
  return text.replace(/"(?:[^"\\\n]|\\.){0,2000}"|'[^'\n]{0,2000}'|#.*/g, (match) =>
    match.startsWith("#") ? blank(match, /.+/g) : match,
  );
}
