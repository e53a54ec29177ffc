import { groupBy } from "../text/collections.js";
import { folderOf, lastName, nearestIn } from "./paths.js";
import type { Source, Workspace } from "./workspaces.js";

export interface Shard {
  id: string;
  /** Files, and folders with a closing slash. None lies in another, of this shard or any other. */
  paths: string[];
  files: number;
  loc: number;
}

const SHARD_FILES = 150;
const SHARD_LINES = 20_000;
/** Every explorer's model reads every shard, so each one more costs a round of calls. */
const MAX_SHARDS = 4;

/** A file or folder that goes into a shard whole. */
interface Unit {
  readonly path: string;
  readonly files: number;
  readonly loc: number;
}

type Size = Pick<Unit, "files" | "loc">;
const weightOf = ({ files, loc }: Size) => files / SHARD_FILES + loc / SHARD_LINES;
const sizeOf = (units: readonly Size[]): Size => ({
  files: units.reduce((sum, unit) => sum + unit.files, 0),
  loc: units.reduce((sum, unit) => sum + unit.loc, 0),
});

/** Neighbours in the order of paths, of about equal weight. A small project is the one shard `all`. */
export function shardSources(sources: readonly Source[], workspaces: readonly Workspace[]): Shard[] {
  const files = sources.map(({ path, loc }) => ({ path, loc, files: 1 }));
  const total = sizeOf(files);
  const count = Math.min(MAX_SHARDS, Math.ceil(Math.max(total.files / SHARD_FILES, total.loc / SHARD_LINES)));
  const roots = new Set(workspaces.map(({ path }) => path));
  // A folder is kept whole at some cost to the balance, and a workspace at more.
  const fits = (unit: Unit) =>
    count <= 1 || weightOf(unit) / weightOf(total) <= (roots.has(unit.path) ? Math.min(2 / count, 0.85) : 1.5 / count);
  const groups = divide(unitsOf(files, 0, fits), count);
  const taken = new Set<string>();
  return groups.map((units) => {
    const name = groups.length === 1 ? "all" : nameOf(units);
    let id = name;
    for (let n = 2; taken.has(id); n++) id = `${name}-${n}`;
    taken.add(id);
    return { id, paths: units.map(({ path }) => path), ...sizeOf(units) };
  });
}

/** Gives the shard of any file. One that is in none, such as a manifest at the root, goes with the code nearest to it. */
export function shardFinder(shards: readonly Shard[]): (path: string) => Shard | undefined {
  const table = new Map<string, Shard>();
  for (const shard of shards) {
    for (const path of shard.paths) {
      for (let at = path; !table.has(at); at = folderOf(at)) table.set(at, shard);
    }
  }
  return (path) => nearestIn(table, path);
}

/** @param from the length of the folder that all the files are in */
function unitsOf(files: readonly Unit[], from: number, fits: (unit: Unit) => boolean): Unit[] {
  const children = groupBy(files, ({ path }) => path.slice(0, path.indexOf("/", from) + 1) || path);
  return [...children].flatMap(([path, inside]) => {
    const unit = { path, ...sizeOf(inside) };
    return !path.endsWith("/") || fits(unit) ? unit : unitsOf(inside, path.length, fits);
  });
}

function divide(units: readonly Unit[], count: number): (readonly Unit[])[] {
  if (count <= 1 || units.length <= 1) return [units];
  const total = weightOf(sizeOf(units));
  let [cut, miss, before, sum] = [0, Number.POSITIVE_INFINITY, 0, 0];
  for (const [i, unit] of units.slice(0, -1).entries()) {
    sum += weightOf(unit);
    const shares = Math.min(count - 1, Math.max(1, Math.round((sum / total) * count)));
    const off = Math.abs((sum / total) * count - shares);
    if (off < miss) [cut, miss, before] = [i + 1, off, shares];
  }
  // Crumbs beside one large workspace are not worth calls of their own.
  if (miss > 0.75) return [units];
  return [...divide(units.slice(0, cut), before), ...divide(units.slice(cut), count - before)];
}

/** After its heaviest part, or the folder above if that is a file or has a name that every project uses. */
function nameOf(units: readonly Unit[]): string {
  const { path } = units.reduce((a, b) => (weightOf(b) > weightOf(a) ? b : a));
  let folder = path.endsWith("/") ? path : folderOf(path);
  while (/\/(?:src|main|java|lib|app)\/$/.test(folder)) folder = folderOf(folder);
  return (lastName(folder).match(/[\p{L}\p{N}_]+/gu) ?? ["root"]).join("-").slice(0, 40);
}
