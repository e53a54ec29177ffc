import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { errno, InputError } from "../errors.js";
import { writeWhole } from "../log/atomic.js";
import { matchId } from "../log/ids.js";
import { sweep } from "../log/owner.js";
import { GIT_GUARDS, gitOptions } from "../repo/git.js";
import { programPath } from "../repo/programs.js";
import { pathWithin, projectPath, Repo, relativePath } from "../repo/repo.js";

const GITIGNORE = "*\n!.gitignore\n!baseline.json\n";

/** The `.work/` folder. A cloned repository may have shipped one, so its links are refused and its files doubted. */
export class Work {
  readonly folder: string;
  #tracked: ReadonlySet<string> | "unknown" | undefined;

  constructor(
    readonly root: string,
    named?: string,
  ) {
    this.folder = resolve(root, named === undefined ? ".work" : projectPath(root, named));
    if (pathWithin(this.folder, root) !== undefined) {
      throw new InputError("invalid_work", `--work ${named} holds the project itself. Name a folder of its own.`);
    }
    if (!existsSync(this.folder) && named !== undefined) return;
    const stat = lstatSync(this.folder, { throwIfNoEntry: false });
    if (stat?.isSymbolicLink() && named === undefined) this.#refuseLink(this.folder);
    if (stat?.isFile()) {
      throw new InputError("invalid_work", `${this.shown()} is a file. Move it away, or name a folder with --work.`);
    }
    if (stat) this.#refuseLinksIn(this.folder);
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  /** A path in it as users see it: relative to the project if it is inside. */
  shown(...parts: string[]): string {
    return pathWithin(this.root, this.path(...parts)) ?? this.path(...parts);
  }

  get planLog(): string {
    return this.path("plan", "events.jsonl");
  }

  get waiverLog(): string {
    return this.path("waivers", "events.jsonl");
  }

  get teamFolder(): string {
    return this.path("team");
  }

  /** The project's files as they are now, without this folder. */
  openRepo(): Repo {
    return new Repo(this.root, [this.folder]);
  }

  /** Call before the first write. */
  prepare(): void {
    if (!existsSync(this.path(".gitignore"))) writeWhole(this.path(".gitignore"), GITIGNORE);
  }

  /** Clears away what killed processes were writing. A run's own folder is swept when its log is next written. */
  sweep(): void {
    sweep(this.folder, (name) => name !== "runs");
  }

  runLog(id: string): string {
    const folder = this.path("runs", id);
    if (existsSync(folder)) this.#refuseLinksIn(folder);
    return join(folder, "events.jsonl");
  }

  /** Oldest first. A run that died before its first event is not one. */
  runIds(): string[] {
    const hasEvents = (id: string) =>
      (lstatSync(this.path("runs", id, "events.jsonl"), { throwIfNoEntry: false })?.size ?? 0) > 0 ||
      existsSync(this.path("runs", id, "events.jsonl.head"));
    const entries = existsSync(this.path("runs")) ? readdirSync(this.path("runs"), { withFileTypes: true }) : [];
    return entries.flatMap((entry) => (entry.isDirectory() && hasEvents(entry.name) ? entry.name : [])).sort();
  }

  /** The run whose id starts so, or the latest of those made here. A refresh stands in only while there is no other. */
  findRun(prefix: string | undefined): string {
    const ids = this.runIds();
    const id =
      prefix === undefined
        ? (ids.findLast((it) => !this.isRefresh(it) && this.believes(this.path("runs", it, "events.jsonl"))) ??
          ids.at(-1))
        : matchId(prefix, ids, "run");
    if (id !== undefined) return id;
    throw prefix === undefined
      ? new InputError("no_runs", `${this.shown("runs")} holds no run yet. Start one with \`animaworks run\`.`)
      : new InputError(
          "unknown_run",
          `No run in ${this.shown("runs")} is named "${prefix}". \`animaworks runs\` lists them.`,
        );
  }

  /** Marks a run that is about to begin as one of the daemon's refreshes. */
  markRefresh(id: string): void {
    writeWhole(this.path("runs", id, "refresh"), "");
  }

  /** Oldest first, with any that died before their first event. */
  refreshIds(): string[] {
    return entriesOf(this.path("runs"))
      .flatMap(({ name }) => (this.isRefresh(name) ? name : []))
      .sort();
  }

  isRefresh(id: string): boolean {
    return existsSync(this.path("runs", id, "refresh"));
  }

  /** False for a file that git tracks: it came from whoever wrote the repository, not from a run on this machine. */
  believes(path: string): boolean {
    this.#tracked ??= trackedIn(this.folder);
    return this.#tracked !== "unknown" && !this.#tracked.has(relativePath(this.folder, path).toLowerCase());
  }

  #refuseLinksIn(folder: string): void {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) this.#refuseLink(path);
      if (entry.isFIFO()) {
        throw new InputError("invalid_work", `${relativePath(this.root, path)} is a pipe, not a file. Remove it.`);
      }
      // A run's folder is looked through when it is opened, so that old runs cost nothing.
      if (entry.isDirectory() && folder !== this.path("runs")) this.#refuseLinksIn(path);
    }
  }

  #refuseLink(path: string): never {
    throw new InputError(
      "symlink_in_work",
      `${relativePath(this.root, path)} is a symbolic link, which could lead a write out of the work folder. Remove it.`,
    );
  }
}

// Another process's lock may vanish while we look.
function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function trackedIn(folder: string): ReadonlySet<string> | "unknown" {
  try {
    const args = [...GIT_GUARDS, "-c", "safe.directory=*", "ls-files", "-z", "--recurse-submodules"];
    const options = { ...gitOptions(folder), encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 } as const;
    const listed = execFileSync(programPath("git"), args, options);
    return new Set(listed.toLowerCase().split("\0"));
  } catch (error) {
    const noGit = errno(error) === "ENOENT" || /not a git repository/.test(String(error));
    return noGit ? new Set() : "unknown";
  }
}
