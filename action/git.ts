import { execFileSync } from "node:child_process";
import { InputError } from "../src/errors.js";
import { GIT_GUARDS, gitOptions } from "../src/repo/git.js";
import { programPath } from "../src/repo/programs.js";
import { MB } from "../src/text/file.js";
import { clip, oneLine } from "../src/text/strings.js";
import { isRecord } from "../src/text/values.js";

export type Git = (args: readonly string[], input?: string) => string;

export interface Entry {
  readonly mode: string;
  readonly id: string;
}

/** By each file's path. */
export type Tree = ReadonlyMap<string, Entry>;

export const LINK = "120000";

export function gitIn(cwd: string, variables: Record<string, string> = {}): Git {
  // The workspace of a job in a container belongs to another user.
  const settings = [...GIT_GUARDS, "-c", "safe.directory=*", "-c", "core.longpaths=true"];
  const usual = gitOptions(cwd, { GIT_TERMINAL_PROMPT: "0", ...variables });
  return (args, input = "") => {
    try {
      const options = { ...usual, input, encoding: "utf8", stdio: "pipe", maxBuffer: 512 * MB } as const;
      return execFileSync(programPath("git"), [...settings, ...args], options).replace(/\n$/, "");
    } catch (error) {
      const said = clip(oneLine(String((isRecord(error) && error.stderr) || error)), 300);
      throw new InputError(
        "git_failed",
        `git failed: ${said}. Run actions/checkout first, without "sparse-checkout" or "filter".`,
      );
    }
  };
}

export function treeOf(git: Git, id: string): Tree {
  const rows = git(["ls-tree", "-r", "-z", "--full-tree", id]).split("\0");
  return new Map(
    rows.flatMap((row) => {
      const [, mode, id, path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(row) ?? [];
      return mode && id && path ? [[path, { mode, id }]] : [];
    }),
  );
}
