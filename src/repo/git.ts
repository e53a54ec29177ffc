import { execFile, execFileSync } from "node:child_process";
import { promisify } from "node:util";
import { errno, InputError } from "../errors.js";
import { MB } from "../text/file.js";
import { clip, oneLine } from "../text/strings.js";
import { isRecord } from "../text/values.js";
import { folderOf } from "./paths.js";
import { programPath } from "./programs.js";

/** A repository's own files must not get git to run a program, nor pass a folder of theirs off as a repository. */
export const GIT_GUARDS = ["-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit"];

const READING = [
  ...GIT_GUARDS,
  "-c",
  "core.hooksPath=/dev/null",
  "-c",
  "core.quotePath=false",
  "--no-optional-locks",
  "--literal-pathspecs",
];

/** How git is started in a folder: in English, and with no console window flashing up on Windows. */
export function gitOptions(cwd: string, variables: Record<string, string> = {}) {
  // A hook in a linked worktree gets GIT_DIR alone, with which git would take any folder for the repository's top.
  const GIT_DIR = process.env.GIT_WORK_TREE ? process.env.GIT_DIR : undefined;
  return { cwd, windowsHide: true, env: { ...process.env, GIT_DIR, LC_ALL: "C", ...variables } };
}

/** Runs a git command that only reads. Rejects with git's own words. */
export async function git(root: string, args: readonly string[], signal: AbortSignal): Promise<string> {
  const run = async (words: readonly string[], variables: Record<string, string> = {}) => {
    const offline = gitOptions(root, { GIT_ALLOW_PROTOCOL: "", ...variables });
    const options = { ...offline, signal, timeout: 20_000, maxBuffer: 32 * MB };
    return (await promisify(execFile)(programPath("git"), [...READING, ...words], options)).stdout;
  };
  // To compare a file as it is now, git would pass it through any program that `.git/config` names as a filter.
  const names = (await run(["config", "--list", "--name-only", "-z"])).split("\0");
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const filters = names.filter((name) => name.startsWith("filter."));
  const blanks = filters.flatMap((name, i) => [
    [`GIT_CONFIG_KEY_${first + i}`, name],
    [`GIT_CONFIG_VALUE_${first + i}`, ""],
  ]);
  return run(args, { ...Object.fromEntries(blanks), GIT_CONFIG_COUNT: String(first + filters.length) });
}

/** The files that git tracks under `root`, and their folders with a closing slash. None if git cannot say. */
export function trackedPaths(root: string): Set<string> {
  const paths = new Set<string>();
  try {
    const options = {
      ...gitOptions(root),
      encoding: "utf8",
      stdio: "pipe",
      timeout: 20_000,
      maxBuffer: 256 * MB,
    } as const;
    for (const file of execFileSync(programPath("git"), [...READING, "ls-files", "-z"], options).split("\0")) {
      for (let path = file; path !== "" && !paths.has(path); path = folderOf(path)) paths.add(path);
    }
  } catch {
    // Then `.gitignore` alone decides.
  }
  return paths;
}

/** Reads stored objects only, so no filter or diff driver runs, and a partial clone fetches nothing. */
async function plumbing(root: string, args: readonly string[], input = ""): Promise<Buffer> {
  const offline = gitOptions(root, { GIT_ALLOW_PROTOCOL: "" });
  const options = { ...offline, timeout: 120_000, maxBuffer: 512 * MB, encoding: "buffer" } as const;
  const running = promisify(execFile)(programPath("git"), [...READING, ...args], options);
  // Git may end before it has read its input, and then says why itself.
  running.child.stdin?.on("error", () => {}).end(input);
  return (await running).stdout;
}

function wordsOf(error: unknown): string {
  return clip(oneLine(String((isRecord(error) && String(error.stderr ?? "")) || error)), 300);
}

/** The commit at which the checked-out branch left another. */
export interface Fork {
  readonly commit: string;
  /** The project's folder in the repository: `""`, or `apps/shop/`. */
  readonly prefix: string;
  /** The id of each file's content, by its path in the repository. */
  readonly blobs: ReadonlyMap<string, string>;
}

export async function forkFrom(root: string, ref: string): Promise<Fork> {
  const ask = async (...args: string[]) => (await plumbing(root, args)).toString().replace(/\n$/, "");
  const place = await ask("rev-parse", "--is-shallow-repository", "--show-prefix").catch((error) => {
    const cause =
      errno(error) === "ENOENT"
        ? "git is not installed. Install it"
        : /not a git repository/.test(wordsOf(error))
          ? `${root} is not in a git repository. Run it in a clone`
          : `git says: ${wordsOf(error)}. Mend that`;
    throw new InputError("no_git", `--since needs git's history, and ${cause}, or leave --since out.`);
  });
  const [isShallow, prefix] = [place.startsWith("true"), place.slice(place.indexOf("\n") + 1)];
  const deepen =
    "The clone is shallow: run `git fetch --unshallow`, or in GitHub Actions check out with fetch-depth: 0.";
  const commitOf = async (name: string) =>
    name.startsWith("-") ? "" : ask("rev-parse", "--verify", "--quiet", `${name}^{commit}`).catch(() => "");

  const other = await commitOf(ref);
  if (!/^[0-9a-f]+$/.test(other)) {
    const next = (await commitOf(`origin/${ref}`))
      ? `Did you mean "origin/${ref}"?`
      : isShallow
        ? deepen
        : "Check its name with `git branch -a`, or fetch it.";
    throw new InputError("unknown_ref", `--since: git knows no branch, tag or commit named "${ref}". ${next}`);
  }
  const commit = await ask("merge-base", other, "HEAD").catch(() => {
    const next = isShallow ? deepen : "Name the branch that this one was made from.";
    throw new InputError("no_merge_base", `--since: "${ref}" and HEAD have no commit in common. ${next}`);
  });
  const listed = await ask("ls-tree", "-r", "-z", "--full-tree", commit).catch((error) => {
    throw incomplete(commit, wordsOf(error));
  });
  const blobs = listed.split("\0").flatMap((entry): [string, string][] => {
    const [, id, path] = /^100\d{3} blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return id && path ? [[path.normalize("NFC"), id]] : [];
  });
  return { commit, prefix, blobs: new Map(blobs) };
}

/** The contents with these ids, in one call of git. */
export async function readBlobs(root: string, { commit }: Fork, ids: readonly string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (ids.length === 0) return contents;
  const all = await plumbing(root, ["cat-file", "--batch"], `${ids.join("\n")}\n`).catch((error) => {
    throw incomplete(commit, wordsOf(error));
  });
  let at = 0;
  for (const id of ids) {
    const start = all.indexOf("\n", at) + 1;
    const size = Number(all.toString("latin1", at, start).split(" ")[2]);
    if (!Number.isInteger(size)) throw incomplete(commit, `${id} is missing`);
    contents.set(id, all.subarray(start, start + size));
    at = start + size + 1;
  }
  return contents;
}

function incomplete(commit: string, cause: string): InputError {
  return new InputError(
    "incomplete_clone",
    `--since cannot read the files of commit ${commit.slice(0, 12)} (${cause}). Use a full clone, made without --filter.`,
  );
}
