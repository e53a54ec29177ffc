/** Which files decide how strict the gate is, and how one commit's are laid over another's. */
import { posix } from "node:path";
import { InputError } from "../src/errors.js";
import { type Entry, type Git, LINK, type Tree, treeOf } from "./git.js";
import type { Inputs } from "./inputs.js";

const BASELINE = ".work/baseline.json";
/** A bare `agents` or `prompts` is a link. */
const WORDING = /^(?:agents(?:\/[^/]+\.ya?ml)?|prompts(?:\/.+\.md)?)$/is;
const RESERVED = /^(?:config\.json|\.work)(?:\/|$)/i;
/** They can mark code as vendored, or the whole project as ignored. */
const MARKS = /(?:^|\/)\.git(?:attributes|ignore)$/i;

export interface Place extends Pick<Inputs, "config" | "baseline"> {
  /** The project's folder in the repository: `""`, or `apps/shop/`. */
  readonly prefix: string;
}

/** The gate's files in a commit, by the paths at which the review looks for them. */
export function settingsIn(git: Git, commit: string, tree: Tree, { prefix, config, baseline }: Place): Tree {
  const found = new Map<string, Entry>();
  // A link is followed within its own commit, or the pull request could edit what it leads to.
  const follow = (path: string) => {
    const [id = "", type] = git(["cat-file", "--batch-check", "--follow-symlinks"], `${commit}:${path}\n`).split(" ");
    return { id, type };
  };
  const take = (to: string, from: string, entry: Entry | undefined) => {
    const { id, type } = entry && entry.mode !== LINK ? { ...entry, type: "blob" } : follow(from);
    if (type === "blob") found.set(to, { mode: "100644", id });
    else if (type === "tree" && !to.slice(prefix.length).includes("/") && WORDING.test(to.slice(prefix.length))) {
      for (const [name, inner] of treeOf(git, id))
        if (WORDING.test(`${to.slice(prefix.length)}/${name}`)) take(`${to}/${name}`, `${from}/${name}`, inner);
    } else {
      throw new InputError(
        "not_found",
        `${from} is no file of commit ${commit.slice(0, 12)}, nor a link to one. Check the path, or merge the file first.`,
      );
    }
  };
  for (const [path, entry] of tree) {
    if (path.startsWith(prefix) && WORDING.test(path.slice(prefix.length))) take(path, path, entry);
    else if (MARKS.test(path)) found.set(path, entry);
  }
  // A named config takes the usual one's place, so that it too can set no endpoint, queue or MCP server.
  for (const [usual, named] of [["config.json", config] as const, [BASELINE, baseline] as const]) {
    const from = posix.join(prefix, named ?? usual);
    if (named || tree.has(from)) take(prefix + usual, from, tree.get(from));
  }
  return found;
}

/** A tree's files, with these settings in place of its own. */
export function withSettings(tree: Tree, settings: Tree, prefix: string): Tree {
  // To a runner with Windows or macOS, `Config.json` and `conﬁg.json` are that file too.
  const folder = prefix.normalize("NFKC").toLowerCase();
  const isSetting = (path: string) => {
    const bare = path.normalize("NFKC").toLowerCase();
    const inner = bare.startsWith(folder) ? bare.slice(folder.length) : "";
    return WORDING.test(inner) || RESERVED.test(inner) || MARKS.test(bare);
  };
  return new Map([...[...tree].filter(([path]) => !isSetting(path)), ...settings]);
}

/** The paths whose content differs, or that only one has. */
export function differing(a: Tree, b: Tree): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path)?.id !== b.get(path)?.id).sort();
}
