/** An `animaworks-ignore` comment is a waiver, so like the baseline it counts only once it is on the base branch. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../src/errors.js";
import { unpaired } from "../src/reduce/branch.js";
import { bareWords } from "../src/reduce/fingerprint.js";
import { type Silencer, silencersIn } from "../src/reduce/silence.js";
import { maskedLines, sourceFile } from "../src/repo/cite.js";
import { groupBy } from "../src/text/collections.js";
import { readText } from "../src/text/file.js";

const KEYWORD = /animaworks-ignore/gi;
const DISARMED = "animaworks-unmerged";

export interface Comment extends Silencer {
  /** What it waives. It may move with its line, even to another file, but not to other words. */
  readonly waives: string;
}

export function commentsIn(root: string, paths: readonly string[]): Comment[] {
  return paths.flatMap((path) => commentsOf(path, attempt(() => readText(join(root, path), path)) ?? ""));
}

/** Rewrites the comments that are not among the earlier ones so that they silence nothing, and gives them. */
export function disarmNew(root: string, paths: readonly string[], earlier: readonly Comment[]): Comment[] {
  const fresh = unpaired(commentsIn(root, paths), earlier, [
    ({ path, waives }) => `${path}\n${waives}`,
    ({ waives }) => waives,
  ]);
  for (const [path, own] of groupBy(fresh, (comment) => comment.path)) {
    const text = readText(join(root, path), path);
    const rows = new Set(own.map(({ line }) => line - 1));
    const lines = text.split("\n").map((line, row) => (rows.has(row) ? line.replace(KEYWORD, DISARMED) : line));
    // One may run over several lines, or have been hidden inside another. Then none in that file is believed.
    const isClean = unpaired(commentsOf(path, lines.join("\n")), earlier, [({ waives }) => waives]).length === 0;
    writeFileSync(join(root, path), isClean ? lines.join("\n") : text.replace(KEYWORD, DISARMED));
  }
  return fresh;
}

function commentsOf(path: string, text: string): Comment[] {
  if (text.search(KEYWORD) < 0) return [];
  const lines = maskedLines(sourceFile(path, text));
  return silencersIn({ path, text: lines.join("\n") }).map((silencer) => ({
    ...silencer,
    waives: `${silencer.names}\n${bareWords(lines[silencer.target - 1] ?? "")}`,
  }));
}
