import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { errno } from "../errors.js";
import { decode } from "../text/decode.js";
import { MB, realPath } from "../text/file.js";
import { byText, sha256 } from "../text/strings.js";
import { type SourceFile, sourceFile } from "./cite.js";
import { trackedPaths } from "./git.js";
import { type IgnoreFile, isIgnored, outerIgnores, readIgnoreFile } from "./ignores.js";

const MAX_SOURCE_BYTES = 2 * MB;
const TOO_LARGE = `larger than ${MAX_SOURCE_BYTES / MB} MB`;

/** Never part of a project's own text, whatever `.gitignore` says. */
const FOREIGN_FOLDERS = new Set([".git", ".hg", ".svn", ".work", "node_modules", "__pycache__", ".venv"]);
const SECRET_FOLDER = /^\.(?:envs?|ssh|aws|gnupg|kube|animaworks)$/i;
const SECRET_FILES = [
  /^\.env(?:$|[._-])|\.env$|^\.envrc$|^\.dev\.vars/i,
  /^\.(?:npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials)$/i,
  /^id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*$/i,
  /^(?:kubeconfig|\.?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml))?)$/i,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfstate(?:\.backup)?)$/i,
];

export interface Skipped {
  readonly path: string;
  readonly reason: string;
}

type Stamp = Pick<fs.Stats, "size" | "mtimeMs" | "ctimeMs" | "ino">;

interface Walk {
  readonly hidden: ReadonlySet<string>;
  /** What git tracks, each folder with a closing slash. */
  readonly tracked: ReadonlySet<string>;
  readonly links: string[];
}

/**
 * A read-only view of a project. Only listed files can be read, and the list leaves out whatever git ignores,
 * files of secrets, and links that lead outside: so no path, from a rule or a model, escapes.
 */
export class Repo {
  readonly root: string;
  /** Relative paths with forward slashes, sorted. */
  readonly files: readonly string[];
  /** Those that were looked through, the root as `""`. */
  readonly folders: string[] = [];
  readonly inGit: boolean;
  /** A file was saved between being listed and being read, so what was read is of no one moment. */
  hasDrifted = false;
  readonly #listedAt = Date.now();
  readonly #stamps = new Map<string, Stamp>();
  readonly #skipped = new Map<string, string>();
  readonly #read = new Map<string, SourceFile>();

  /** @param hidden absolute paths to leave out, such as a work folder under another name */
  constructor(root: string, hidden: readonly string[] = []) {
    this.root = realPath(root);
    const ignores = outerIgnores(this.root);
    this.inGit = ignores !== undefined;
    const walk: Walk = {
      hidden: new Set(hidden.map((path) => relativePath(this.root, path))),
      tracked: this.inGit ? trackedPaths(this.root) : new Set(),
      links: [],
    };
    this.#walk("", ignores ?? [], walk);
    for (const link of walk.links) this.#follow(link);
    this.files = [...this.#stamps.keys()].sort(byText);
  }

  /** What was left out and why. Grows as files are read and found wanting. */
  get skipped(): Skipped[] {
    return [...this.#skipped].map(([path, reason]) => ({ path, reason })).sort((a, b) => byText(a.path, b.path));
  }

  has(path: string): boolean {
    return this.#stamps.has(path);
  }

  whySkipped(path: string): string | undefined {
    for (let at = path; at !== ""; at = at.slice(0, Math.max(0, at.lastIndexOf("/")))) {
      const reason = this.#skipped.get(at);
      if (reason !== undefined) return reason;
    }
    return undefined;
  }

  /** Notes a file that could not be used, such as a broken manifest, for the scope manifest. */
  skip(path: string, reason: string): undefined {
    this.#skipped.set(path, reason);
  }

  /** `undefined` if the file is not listed, is binary, is too large or cannot be read. */
  read(path: string): SourceFile | undefined {
    const known = this.#read.get(path);
    const stamp = this.#stamps.get(path);
    if (known || !stamp) return known;
    if (stamp.size > MAX_SOURCE_BYTES) return this.skip(path, TOO_LARGE);
    try {
      const bytes = this.#bytesOf(path, stamp);
      if (typeof bytes === "string") return this.skip(path, bytes);
      const text = decode(bytes);
      if (text === undefined) return this.skip(path, "binary");
      const file = sourceFile(path, text);
      this.#read.set(path, file);
      return file;
    } catch (error) {
      return this.skip(path, `unreadable (${errno(error)})`);
    }
  }

  /** Listed files that no read would take, whether or not one was tried. */
  get oversized(): Skipped[] {
    return this.files
      .filter((path) => this.sizeOf(path) > MAX_SOURCE_BYTES)
      .map((path) => ({ path, reason: TOO_LARGE }));
  }

  sizeOf(path: string): number {
    return this.#stamps.get(path)?.size ?? 0;
  }

  /** Changes whenever a listed file is added, removed or saved. */
  stamp(): string {
    return sha256(
      this.files.map((path) => `${path}\0${this.sizeOf(path)} ${this.#stamps.get(path)?.mtimeMs}`).join("\0"),
    );
  }

  /** Changes whenever the file does. `undefined` for one so fresh that a second save could get the same time. */
  stampOf(path: string): string | undefined {
    const stamp = this.#stamps.get(path);
    if (!stamp) return undefined;
    const { size, mtimeMs, ctimeMs, ino } = stamp;
    const tickMs = mtimeMs % 1000 === 0 && ctimeMs % 10 === 0 ? 2000 : 50;
    return ctimeMs + tickMs > this.#listedAt ? undefined : `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
  }

  /** The file's content, or why it is refused. */
  #bytesOf(path: string, listed: Stamp): Buffer | string {
    const full = `${this.root}/${path}`;
    // Without waiting, in case a pipe has taken the file's place.
    const fd = fs.openSync(full, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const now = fs.fstatSync(fd);
      if (now.ino !== listed.ino || now.ctimeMs !== listed.ctimeMs) {
        this.hasDrifted = true;
        // A checkout during a long run may have put a link where the listed file was.
        if (!now.isFile() || !this.has(pathWithin(this.root, realPath(full)) ?? "")) return "a link, not followed";
        if (now.size > MAX_SOURCE_BYTES) return TOO_LARGE;
      }
      return fs.readFileSync(fd);
    } finally {
      fs.closeSync(fd);
    }
  }

  #walk(folder: string, outer: readonly IgnoreFile[], walk: Walk): void {
    this.folders.push(folder);
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(`${this.root}/${folder}`, { withFileTypes: true });
    } catch (error) {
      this.#unreadable(folder.slice(0, -1), error);
      return;
    }
    const hasRules = entries.some((entry) => entry.name === ".gitignore" && entry.isFile());
    const ignores = hasRules
      ? [readIgnoreFile(join(this.root, folder, ".gitignore"), (path) => path.slice(folder.length)), ...outer]
      : outer;
    for (const entry of entries) {
      const path = folder + entry.name;
      if (FOREIGN_FOLDERS.has(entry.name) || walk.hidden.has(path)) continue;
      const spelt = entry.isDirectory() ? `${path}/` : path;
      if (!walk.tracked.has(spelt) && isIgnored(ignores, spelt)) this.skip(path, "ignored by .gitignore");
      else if (holdsSecrets(entry)) this.skip(path, "may hold secrets");
      else if (entry.isDirectory()) this.#walk(spelt, ignores, walk);
      else if (entry.isSymbolicLink()) walk.links.push(path);
      else if (entry.isFile()) this.#add(path);
      else this.skip(path, "not a regular file");
    }
  }

  #add(path: string): void {
    try {
      const { size, mtimeMs, ctimeMs, ino, mode } = fs.statSync(`${this.root}/${path}`);
      this.#stamps.set(path, { size, mtimeMs, ctimeMs, ino });
      if ((mode & 0o444) !== 0o444) fs.accessSync(`${this.root}/${path}`, fs.constants.R_OK);
    } catch (error) {
      this.#unreadable(path, error);
    }
  }

  #unreadable(path: string, error: unknown): void {
    this.skip(path, path.includes("\uFFFD") ? "its name is not UTF-8" : `unreadable (${errno(error)})`);
  }

  // A link counts only if it leads to a file that is listed in its own right.
  #follow(link: string): void {
    try {
      const target = pathWithin(this.root, realPath(join(this.root, link)));
      if (target !== undefined && this.has(target)) this.#add(link);
      else this.skip(link, target === undefined ? "a link that leads outside the project" : "a link, not followed");
    } catch (error) {
      this.skip(link, errno(error) === "ELOOP" ? "a loop of links" : "a broken link");
    }
  }
}

/** `path` relative to `root`, with forward slashes, or `undefined` if it lies outside. Both are absolute. */
export function pathWithin(root: string, path: string): string | undefined {
  const inner = relativePath(root, path);
  return inner === ".." || inner.startsWith("../") || isAbsolute(inner) ? undefined : inner;
}

export function relativePath(root: string, path: string): string {
  return relative(root, path).split(sep).join("/");
}

/**
 * A path that the user typed, as the project's own list spells it. It may differ in letter case, or come by a link
 * to the project, as every path under `/tmp` does on macOS. One that lies outside is only made relative.
 */
export function projectPath(root: string, name: string): string {
  const given = resolve(root, name);
  const [typed, real] = [relativePath(root, given), pathWithin(root, realAsFarAsItExists(given))];
  const bare = (path: string) => path.normalize().toLowerCase();
  return real !== undefined && (pathWithin(root, given) === undefined || bare(real) === bare(typed)) ? real : typed;
}

function realAsFarAsItExists(path: string): string {
  if (fs.existsSync(path)) return realPath(path);
  return dirname(path) === path ? path : join(realAsFarAsItExists(dirname(path)), basename(path));
}

function holdsSecrets(entry: fs.Dirent): boolean {
  return (entry.isDirectory() ? [SECRET_FOLDER] : SECRET_FILES).some((pattern) => pattern.test(entry.name));
}
