import { uniqueBy } from "../text/collections.js";
import { byText } from "../text/strings.js";
import { digestOf } from "./digests.js";
import { languageOf } from "./languages.js";
import { leftOutOf } from "./left-out.js";
import type { Repo, Skipped } from "./repo.js";
import { type Shard, shardSources } from "./shards.js";
import { type Workspace, workspacesOf } from "./workspaces.js";

export interface Scope {
  mode: "greenfield" | "brownfield";
  /** Whether the project is in a git repository. */
  git: boolean;
  total_files: number;
  total_loc: number;
  workspaces: Workspace[];
  shards: Shard[];
  skipped: Skipped[];
  /** Read like any other file, but a shell or a link needs them quoted. */
  odd_names: string[];
}

const ODD_NAME = /[\p{Cc}#\\"]|(?:^|\/)-/u;

/** Counts the product's source files and their non-blank lines. `skipped` holds what is known at the time of the call. */
export function scopeOf(repo: Repo): Scope {
  const { kept, left } = sortOut(repo);
  const sources = kept.flatMap((path) => {
    if (!languageOf(path)) return [];
    const { loc, fault } = digestOf(repo, path);
    if (fault) repo.skip(path, fault);
    return fault ? [] : { path, loc };
  });
  const workspaces = workspacesOf(kept, sources);
  const skipped = uniqueBy([...repo.skipped, ...left, ...repo.oversized], ({ path }) => path);
  return {
    mode: sources.length > 0 ? "brownfield" : "greenfield",
    git: repo.inGit,
    total_files: sources.length,
    total_loc: sources.reduce((sum, { loc }) => sum + loc, 0),
    workspaces,
    shards: shardSources(sources, workspaces),
    skipped: skipped.sort((a, b) => byText(a.path, b.path)),
    odd_names: kept.filter((path) => ODD_NAME.test(path)),
  };
}

/** Stops at the first source file of the product, so a job that needs no map does not read the whole repository. */
export function modeOf(repo: Repo): Scope["mode"] {
  const leftOut = leftOutOf(repo);
  const hasCode = repo.files.some((path) => languageOf(path) && !leftOut(path) && !digestOf(repo, path).fault);
  return hasCode ? "brownfield" : "greenfield";
}

/** The files that make up the product: no tests, fixtures or examples, and nothing vendored, generated or minified. */
export function productFiles(repo: Repo): readonly string[] {
  return sortOut(repo).kept;
}

// By the list of files, which every view of one repository shares.
const sorted = new WeakMap<Repo["files"], { kept: string[]; left: Set<Skipped> }>();

function sortOut(repo: Repo): { kept: string[]; left: Set<Skipped> } {
  const known = sorted.get(repo.files);
  if (known) return known;
  const leftOut = leftOutOf(repo);
  const kept: string[] = [];
  const left = new Set<Skipped>();
  for (const path of repo.files) {
    const out = leftOut(path);
    if (out) left.add(out);
    else kept.push(path);
  }
  sorted.set(repo.files, { kept, left });
  return { kept, left };
}
