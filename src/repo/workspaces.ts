import { byText } from "../text/strings.js";
import { folderOf, nearestIn } from "./paths.js";

export interface Source {
  readonly path: string;
  readonly loc: number;
}

export interface Workspace {
  /** With a closing slash; the root is `./`. */
  path: string;
  ecosystems: string[];
  /** Its own source files, without those of workspaces inside it. */
  files: number;
  loc: number;
}

const MANIFESTS = Object.entries({
  npm: /^package\.json$/,
  python: /^(?:pyproject\.toml|setup\.py|Pipfile|requirements\.txt)$/,
  go: /^go\.mod$/,
  cargo: /^Cargo\.toml$/,
  maven: /^pom\.xml$/,
  gradle: /^build\.gradle(?:\.kts)?$/,
  bundler: /^Gemfile$/,
  composer: /^composer\.json$/,
  dotnet: /\.[cf]sproj$/,
});

/**
 * Each folder with a manifest and code of its own; none if the project is one package at its root. A list of members
 * is not asked for, since the commonest monorepo, a `frontend` beside a `backend`, has none.
 */
export function workspacesOf(paths: readonly string[], sources: readonly Source[]): Workspace[] {
  const found = new Map<string, Workspace>();
  for (const path of paths) {
    const folder = folderOf(path);
    const name = path.slice(folder.length);
    const ecosystem = MANIFESTS.find(([, manifest]) => manifest.test(name))?.[0];
    if (!ecosystem) continue;
    const workspace = found.get(folder) ?? { path: folder || "./", ecosystems: [], files: 0, loc: 0 };
    if (!workspace.ecosystems.includes(ecosystem)) workspace.ecosystems.push(ecosystem);
    found.set(folder, workspace);
  }
  for (const { path, loc } of sources) {
    const workspace = nearestIn(found, path);
    if (!workspace) continue;
    workspace.files++;
    workspace.loc += loc;
  }
  const all = [...found.values()].filter(({ files }) => files > 0).sort((a, b) => byText(a.path, b.path));
  return all.some(({ path }) => path !== "./") ? all : [];
}
