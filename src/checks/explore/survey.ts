import type { SourceFile } from "../../repo/cite.js";
import { digestOf } from "../../repo/digests.js";
import { folderOf } from "../../repo/paths.js";
import type { Repo } from "../../repo/repo.js";
import { productFiles } from "../../repo/scope.js";
import type { Say } from "../../text/locale.js";
import { capturesIn, type Read, Reading } from "./cache/reading.js";
import type { ScriptCache } from "./cache/scripts.js";
import { readManifests } from "./manifests/index.js";
import type { Manifest } from "./manifests/manifest.js";
import type { GrammarName } from "./syntax/languages.js";
import { type Parse, Scripts } from "./syntax/parser.js";

const ANYTHING = /^/;

/** What the rules of one run share. Each part is worked out when it is first asked for. */
export class Shared {
  readonly scripts: Scripts;
  readonly #filesAt = new Map<string, { files: SourceFile[]; unreadable: string[] }>();
  #manifests?: { all: Manifest[]; read: Read };

  constructor(
    readonly repo: Repo,
    readonly say: Say,
    cache?: ScriptCache,
  ) {
    this.scripts = new Scripts(repo, cache);
  }

  filesAt(pattern: RegExp): { files: readonly SourceFile[]; unreadable: readonly string[] } {
    const known = this.#filesAt.get(String(pattern));
    if (known) return known;
    const [files, unreadable]: [SourceFile[], string[]] = [[], []];
    for (const path of productFiles(this.repo).filter((one) => pattern.test(one))) {
      // Only a file with a digest is watched for changes.
      digestOf(this.repo, path);
      const file = this.repo.read(path);
      if (file) files.push(file);
      else unreadable.push(path);
    }
    this.#filesAt.set(String(pattern), { files, unreadable });
    return { files, unreadable };
  }

  get manifests(): { all: Manifest[]; read: Read } {
    if (!this.#manifests) {
      const reading = new Reading(this.repo);
      const all = readManifests(reading.repo, productFiles(this.repo), this.say);
      this.#manifests = { all, read: reading.read };
    }
    return this.#manifests;
  }
}

/** One rule's view of the repository. What the rule asks for here decides when its cached result is out of date. */
export class Survey {
  readonly repo: Repo;
  readonly say: Say;
  readonly paths: readonly string[];
  readonly reading: Reading;
  /** Set when the rule asked for a script whose grammar was not loaded. It is then run again. */
  lacks?: GrammarName;
  readonly #shared: Shared;
  #manifests?: Manifest[];

  constructor(shared: Shared) {
    this.#shared = shared;
    this.reading = new Reading(shared.repo);
    this.repo = this.reading.repo;
    this.say = shared.say;
    this.paths = productFiles(shared.repo);
  }

  /** Name the files that are sure to be needed. The function also parses others, one by one. */
  readonly parser = async (files: readonly SourceFile[]): Promise<Parse> => {
    const { scripts } = this.#shared;
    await scripts.prepare(files);
    return (file) => {
      const parsed = scripts.get(file);
      if (typeof parsed === "string") {
        this.lacks = parsed;
        throw new Error(`The grammar of ${parsed} is not loaded.`);
      }
      if (parsed.fault) this.repo.skip(file.path, parsed.fault);
      return parsed.script;
    };
  };

  /**
   * The product's readable files whose path matches.
   * @param holding what their text must match. Better than filtering afterwards: an edit to any other file then leaves
   * the rule's result standing.
   */
  files(pattern: RegExp, holding = ANYTHING): SourceFile[] {
    const files = this.#search(pattern);
    this.reading.searched(pattern, holding);
    if (holding === ANYTHING) return [...files];
    return files.filter(({ path, text }) => text.search(holding) >= 0 && this.repo.read(path));
  }

  /**
   * By path, the first group of each match of a global pattern. An edit that leaves the matches as they were leaves
   * the rule's result standing.
   */
  matches(pattern: RegExp, sought: RegExp): Map<string, string[]> {
    const found = new Map<string, string[]>();
    for (const { path, text } of this.#search(pattern)) {
      const matches = capturesIn(text, sought);
      if (matches.length > 0) found.set(path, matches);
    }
    this.reading.searched(pattern, sought, found);
    return found;
  }

  #search(pattern: RegExp): readonly SourceFile[] {
    const { files, unreadable } = this.#shared.filesAt(pattern);
    for (const path of unreadable) this.repo.read(path);
    return files;
  }

  get manifests(): readonly Manifest[] {
    if (!this.#manifests) {
      const { all, read } = this.#shared.manifests;
      this.reading.include(read);
      this.#manifests = all;
    }
    return this.#manifests;
  }

  /** The folders of the npm workspaces that depend on a package, each ending in a slash, or "" for the root. */
  workspacesWith(name: string): string[] {
    return this.manifests
      .filter(({ ecosystem, dependencies }) => ecosystem === "npm" && dependencies.some((one) => one.name === name))
      .map(({ file }) => folderOf(file.path));
  }
}
