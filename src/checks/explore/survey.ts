import { posix } from "node:path";
import type { SourceFile } from "../../repo/cite.js";
import type { Repo } from "../../repo/repo.js";
import { productFiles } from "../../repo/scope.js";
import type { Say } from "../../text/locale.js";
import { readManifests } from "./manifests/index.js";
import type { Manifest } from "./manifests/manifest.js";
import { createParser, type Parse } from "./syntax/parser.js";

/** What the rules of one run share. Each part is worked out when it is first asked for. */
export class Survey {
  readonly paths: readonly string[];
  #manifests?: Manifest[];
  /** Name the files that are sure to be needed. The function also parses others of their languages, one by one. */
  readonly parser: (files: readonly SourceFile[]) => Promise<Parse>;

  constructor(
    readonly repo: Repo,
    readonly say: Say,
  ) {
    this.paths = productFiles(repo);
    this.parser = createParser(repo);
  }

  /** The product's readable files whose path matches. */
  files(pattern: RegExp): SourceFile[] {
    return this.paths.flatMap((path) => (pattern.test(path) && this.repo.read(path)) || []);
  }

  get manifests(): readonly Manifest[] {
    this.#manifests ??= readManifests(this.repo, this.paths, this.say);
    return this.#manifests;
  }

  /** The folders of the npm workspaces that depend on a package, each ending in a slash, or "" for the root. */
  workspacesWith(name: string): string[] {
    return this.manifests
      .filter(({ ecosystem, dependencies }) => ecosystem === "npm" && dependencies.some((one) => one.name === name))
      .map(({ file }) => file.path.slice(0, -posix.basename(file.path).length));
  }
}
