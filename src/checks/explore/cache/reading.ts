import type { Repo } from "../../../repo/repo.js";
import { maskSecrets } from "../../../text/secrets.js";
import { sha256 } from "../../../text/strings.js";

type Pattern = [source: string, flags: string];

/** A look through many files for one pattern. It depends only on what the pattern finds. */
export interface Search {
  readonly paths: Pattern;
  readonly text: Pattern;
  /** A hash of the matches in each file that has any. Absent if those files were then read whole. */
  readonly matches?: [path: string, hash: string][];
}

/** All that a rule learnt of the repository, besides the list of its files, and all that it told it. */
export interface Read {
  readonly files: string[];
  readonly searches: Search[];
  readonly skipped: [path: string, reason: string][];
}

/** Notes what one rule reads, so that its result can be kept until one of those things changes. */
export class Reading {
  /** The repository, with every read noted. */
  readonly repo: Repo;
  readonly #files = new Set<string>();
  readonly #searches: Search[] = [];
  readonly #skipped = new Map<string, string>();

  constructor(whole: Repo) {
    const noted: Partial<Repo> = {
      // Asked so often that binding it each time would show.
      has: (path) => whole.has(path),
      read: (path) => {
        if (!whole.has(path)) return undefined;
        this.#files.add(path);
        return whole.read(path) ?? this.repo.skip(path, whole.whySkipped(path) ?? "unreadable");
      },
      sizeOf: (path) => {
        if (whole.has(path)) this.#files.add(path);
        return whole.sizeOf(path);
      },
      skip: (path, reason) => {
        // A parser's error may quote the file.
        this.#skipped.set(path, maskSecrets(reason));
        return whole.skip(path, reason);
      },
    };
    this.repo = new Proxy(whole, {
      get(_, key: keyof Repo) {
        const value = noted[key] ?? whole[key];
        return typeof value === "function" && !noted[key] ? value.bind(whole) : value;
      },
    });
  }

  get read(): Read {
    return { files: [...this.#files], searches: this.#searches, skipped: [...this.#skipped] };
  }

  /** For work that was done once and is shared. */
  include({ files, searches, skipped }: Read): void {
    for (const path of files) this.#files.add(path);
    for (const [path, reason] of skipped) this.#skipped.set(path, reason);
    this.#searches.push(...searches);
  }

  searched(paths: RegExp, text: RegExp, found?: ReadonlyMap<string, readonly string[]>): void {
    const matches = found && [...found].map(([path, list]): [string, string] => [path, hashOf(list)]);
    this.#searches.push({ paths: [paths.source, paths.flags], text: [text.source, text.flags], matches });
  }
}

/** Of each match, its first group, or the whole if there is none. */
export function capturesIn(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] ?? match[0]);
}

/** Whether a rule would learn all the same again, now that these files have other text. */
export function stillHolds({ files, searches }: Read, changed: ReadonlySet<string>, repo: Repo): boolean {
  if (files.some((path) => changed.has(path))) return false;
  return searches.every((search) => {
    const [paths, pattern, before] = [new RegExp(...search.paths), new RegExp(...search.text), new Map(search.matches)];
    return [...changed].every((path) => {
      if (!paths.test(path)) return true;
      const text = repo.read(path)?.text;
      if (text === undefined) return false;
      if (!search.matches) return text.search(pattern) < 0;
      const now = capturesIn(text, pattern);
      return before.get(path) === (now.length > 0 ? hashOf(now) : undefined);
    });
  });
}

function hashOf(matches: readonly string[]): string {
  return sha256(JSON.stringify(matches)).slice(0, 12);
}
