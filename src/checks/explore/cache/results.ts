import { digestOf, recallDigests, type StoredDigests, storedDigests } from "../../../repo/digests.js";
import type { Repo } from "../../../repo/repo.js";
import { productFiles } from "../../../repo/scope.js";
import { sha256 } from "../../../text/strings.js";
import { parseOrUndefined } from "../../../text/values.js";
import type { Found } from "../facts.js";
import { type Read, stillHolds } from "./reading.js";
import { ScriptCache } from "./scripts.js";
import type { Store } from "./store.js";

interface Result {
  readonly found: Found;
  readonly read: Read;
  /** What it added on seeing what the other rules found, and the hash of that. */
  readonly against?: { readonly others: string; readonly added: Found };
}

/** Results, and the state of the files that they all hold for. In one entry, so that the two cannot part. */
interface Stored {
  readonly listing: string;
  readonly digests: StoredDigests;
  readonly results: [key: string, result: Result][];
}

/**
 * What the last run worked out and is still true. A rule's result is kept until a file is added or removed, or
 * something that the rule read changes.
 */
export class ExploreCache {
  readonly scripts: ScriptCache;
  readonly #listing: string;
  readonly #results: Map<string, Result>;
  #isAhead: boolean;

  constructor(
    private readonly repo: Repo,
    private readonly store: Store,
  ) {
    this.scripts = new ScriptCache(store);
    const stored = parseOrUndefined(store.get("rules") ?? "") as Stored | undefined;
    const { saved, changed } = recallDigests(repo, stored?.digests ?? []);
    this.#listing = sha256([...repo.files, "", ...productFiles(repo)].join("\0"));
    const results = stored?.listing === this.#listing ? stored.results : [];
    const edited = new Set(changed);
    this.#results = new Map(results.filter(([, { read }]) => stillHolds(read, edited, repo)));
    this.#isAhead = saved.length > 0;
  }

  /** Also tells the repository again which files the rule could not use. */
  get(key: string): Result | undefined {
    const result = this.#results.get(key);
    for (const [path, reason] of result?.read.skipped ?? []) this.repo.skip(path, reason);
    return result;
  }

  set(key: string, result: Result): void {
    for (const path of result.read.files) digestOf(this.repo, path);
    this.#results.set(key, result);
    this.#isAhead = true;
  }

  save(): void {
    if (!this.#isAhead || this.repo.hasDrifted) return;
    const digests = storedDigests(this.repo);
    const current = new Set(digests.map(([, , { hash }]) => hash));
    this.scripts.save((hash) => current.has(hash));
    const stored: Stored = { listing: this.#listing, digests, results: [...this.#results] };
    this.store.set("rules", JSON.stringify(stored));
    this.#isAhead = false;
  }
}
