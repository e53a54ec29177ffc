/** The folder that holds a file or folder, with its closing slash; `""` for the root. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

/** The last name of a path, without a closing slash. */
export function lastName(path: string): string {
  return path.slice(folderOf(path).length).replace(/\/$/, "");
}

/** What a table holds for the path, or else for the nearest folder above it. */
export function nearestIn<T>(table: ReadonlyMap<string, T>, path: string): T | undefined {
  let at = path;
  while (at !== "" && !table.has(at)) at = folderOf(at);
  return table.get(at);
}

/** A glob that was typed with Windows' separators. In one that has a slash, a backslash stays an escape. */
export function withSlashes(glob: string): string {
  return glob.includes("/") ? glob : glob.replace(/\\(?![()[\]])/g, "/");
}
