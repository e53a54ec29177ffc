import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { MB, readText } from "../text/file.js";

export interface IgnoreFile {
  /** A path of the project as this file would spell it. */
  readonly spell: (path: string) => string;
  readonly rules: Ignore;
}

export function readIgnoreFile(file: string, spell: IgnoreFile["spell"]): IgnoreFile {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true });
  try {
    if (lstatSync(file).isFile()) rules.add(readText(file, file, MB));
  } catch {
    // Git too goes on without an ignore file that it cannot read.
  }
  return { spell, rules };
}

/** What the git repository around the project ignores, nearest first; `undefined` if it is in none. */
export function outerIgnores(root: string): IgnoreFile[] | undefined {
  const ignores: IgnoreFile[] = [];
  let above = "";
  for (let folder = root; ; folder = dirname(folder)) {
    const prefix = above;
    const add = (name: string) => ignores.push(readIgnoreFile(join(folder, name), (path) => prefix + path));
    if (folder !== root) add(".gitignore");
    if (existsSync(join(folder, ".git"))) {
      add(".git/info/exclude");
      // A project in an ignored folder is no part of that repository, and would otherwise look empty.
      return folder !== root && isIgnored(ignores, "") ? undefined : ignores;
    }
    if (dirname(folder) === folder) return undefined;
    above = `${basename(folder)}/${above}`;
  }
}

/** The nearest `.gitignore` that has an opinion decides. */
export function isIgnored(ignores: readonly IgnoreFile[], path: string): boolean {
  for (const { spell, rules } of ignores) {
    const { ignored, unignored } = rules.test(spell(path));
    if (ignored || unignored) return ignored;
  }
  return false;
}
