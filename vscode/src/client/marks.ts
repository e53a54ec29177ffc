import { readFile, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { isCounted } from "../../../src/reduce/gate.js";
import type { Evidence, Finding } from "../../../src/reduce/shapes.js";
import { decode } from "../../../src/text/decode.js";

/** Where a finding that cites no file of the project is told of. */
export const REPORT = ".work/07_review_unified.md";
const MAX_FILE = 8 * 2 ** 20;
const LEVELS = { P0: "Error", P1: "Warning", P2: "Information" } as const;

/** Part of a line, counted from 0 as editors do. */
export interface Span {
  readonly path: string;
  readonly line: number;
  readonly from: number;
  readonly to: number;
  readonly quote: string;
}

export interface Mark {
  readonly finding: Finding;
  /** What the gate does not count is only a hint. */
  readonly level: (typeof LEVELS)[keyof typeof LEVELS] | "Hint";
  readonly at: Span;
  readonly others: readonly Span[];
}

/** Each finding at its place in the files as they are saved, which is what was reviewed. */
export async function marksOf(root: string, findings: readonly Finding[]): Promise<Mark[]> {
  const files = new Map<string, string[] | undefined>();
  for (const { path } of findings.flatMap(({ evidence }) => evidence)) {
    if (!files.has(path)) files.set(path, await linesOf(root, path));
  }
  const spanOf = ({ path, line, quote }: Evidence): Span | undefined => {
    const text = files.get(path)?.[line - 1];
    if (text === undefined) return undefined;
    // A quote is cut with "…" before a secret.
    const words = [quote, quote.replace(/…$/, "")].find((it) => it !== "" && text.includes(it)) ?? text.trim();
    const from = text.indexOf(words);
    return { path, line: line - 1, from, to: from + words.length, quote };
  };
  return findings.map((finding) => {
    const [at = { path: REPORT, line: 0, from: 0, to: 0, quote: "" }, ...others] = finding.evidence.map(spanOf);
    const level = isCounted(finding) ? LEVELS[finding.severity] : "Hint";
    return { finding, level, at, others: others.filter((span) => span !== undefined) };
  });
}

/** A model may cite any path at all, so only the project's own files are read. */
async function linesOf(root: string, path: string): Promise<string[] | undefined> {
  const file = resolve(root, path);
  if (isAbsolute(path) || relative(root, file).split(sep)[0] === "..") return undefined;
  try {
    const found = await stat(file);
    return found.isFile() && found.size <= MAX_FILE ? decode(await readFile(file))?.split("\n") : undefined;
  } catch {
    return undefined;
  }
}
