import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../src/errors.js";
import { realPath } from "../src/text/file.js";
import { type Git, gitIn, type Tree } from "./git.js";

/** Files are written as they are stored: no filter runs, and a `.gitattributes` cannot recode them. */
const AS_STORED = "* -text -filter -ident -working-tree-encoding\n";

/** A repository of the action's own that borrows the checkout's objects, so that the workspace is left as it was. */
export class Copy {
  /** The project in it. */
  readonly root: string;
  readonly #git: Git;

  /** @param at its `HEAD`, beyond which it has no history */
  constructor(
    private readonly top: string,
    private readonly prefix: string,
    source: { objects: string; at: string },
  ) {
    this.root = resolve(top, prefix);
    mkdirSync(top);
    this.#git = gitIn(top);
    this.#git(["init", "--quiet", "--template=", ...(source.at.length > 40 ? ["--object-format=sha256"] : [])]);
    mkdirSync(join(top, ".git/info"));
    const files = {
      "objects/info/alternates": `${source.objects}\n`,
      "info/attributes": AS_STORED,
      shallow: `${source.at}\n`,
      HEAD: `${source.at}\n`,
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(top, ".git", name), text);
  }

  /** Makes these its files, in place of those before. */
  show(tree: Tree): void {
    const index = join(this.top, ".git/next-index");
    const staging = gitIn(this.top, { GIT_INDEX_FILE: index });
    const rows = [...tree].map(([path, { mode, id }]) => `${mode} ${id}\t${path}\0`);
    rmSync(index, { force: true });
    staging(["update-index", "-z", "--index-info"], rows.join(""));
    this.#git(["read-tree", "--reset", "-u", staging(["write-tree"])]);

    if (existsSync(this.root) && realPath(this.root) !== this.root) throw linkFault(this.prefix);
    mkdirSync(this.root, { recursive: true });
  }
}

/** It could lead to a folder with laxer settings. */
export function linkFault(path: string): InputError {
  return new InputError("linked_project", `${path} is reached by a link. Give its real folder as the input "path".`);
}
