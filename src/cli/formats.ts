import { posix } from "node:path";
import { attempt } from "../errors.js";
import { withChanges } from "../reduce/changes.js";
import { pathWithin } from "../repo/repo.js";
import { annotationsOf } from "../report/github.js";
import { sarifOf } from "../report/sarif.js";
import type { Result } from "../swarm/result.js";
import { realPath } from "../text/file.js";
import type { Say } from "../text/locale.js";

/** A result as `--format sarif` or `--format github` prints it. */
export function formatted(format: string, given: Result, root: string, say: Say): string {
  const result = withChanges(given);
  // GitHub knows a file by its path in the repository, of which the project may be one folder.
  const workspace = process.env.GITHUB_WORKSPACE;
  const folder = workspace && attempt(() => pathWithin(realPath(workspace), realPath(root)));
  const locate = (path: string) => (folder ? posix.join(folder, path) : path);
  const lines =
    format === "sarif" ? [JSON.stringify(sarifOf(result, say, locate), null, 2)] : annotationsOf(result, say, locate);
  return lines.map((line) => `${line}\n`).join("");
}
