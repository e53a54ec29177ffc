import { readFileSync } from "node:fs";
import * as z from "zod";
import { attempt, InputError } from "../src/errors.js";
import type { Git } from "./git.js";

export interface Commits {
  /** What is checked out, and is judged. */
  readonly head: string;
  /** The base branch, whose settings judge it. Absent outside a pull request, as is `fork`. */
  readonly base?: string;
  /** What the changes are counted from. */
  readonly fork?: string;
}

const Sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const Event = z.object({
  pull_request: z.object({ base: z.object({ sha: Sha }), head: z.object({ sha: Sha }) }).optional(),
  merge_group: z.object({ base_sha: Sha, head_sha: Sha }).optional(),
});

/** Works out from the event which commits matter, and fetches those that a shallow checkout lacks. */
export function commitsOf(git: Git): Commits {
  // Read from the object itself, as a shallow clone hides a commit's parents from `rev-parse`.
  const [header = ""] = git(["cat-file", "--batch"], "HEAD\n").split("\n\n", 1);
  const [head = ""] = header.split(" ", 1);
  const [first, second] = [...header.matchAll(/^parent (\w+)$/gm)].map(([, id]) => id);
  const proposal = proposalOf();
  if (!proposal) return { head };

  const isMerge = first !== undefined && second === proposal.head;
  if (!isMerge && head !== proposal.head) {
    throw new InputError(
      "wrong_checkout",
      `The checkout is at ${head.slice(0, 12)}, which is neither the pull request's last commit nor a merge of it. ` +
        "Give actions/checkout the pull request's ref, or start the job again from its latest push.",
    );
  }
  // The base branch may have moved on since the event, and the merge is then made on its new tip.
  const base = isMerge ? first : proposal.base;
  const isShallow = () => git(["rev-parse", "--is-shallow-repository"]) === "true";
  if (attempt(() => git(["cat-file", "-e", `${base}^{commit}`])) === undefined)
    fetch(git, [...(isShallow() ? ["--depth=1"] : []), "origin", base]);
  if (base === first) return { head, base, fork: base };

  if (isShallow()) fetch(git, ["--unshallow", "origin", base, head]);
  const fork = attempt(() => git(["merge-base", base, head]));
  if (fork) return { head, base, fork };
  throw new InputError("no_merge_base", "The pull request and its base have no commit in common. Rebase it.");
}

function proposalOf(): { base: string; head: string } | undefined {
  const { GITHUB_EVENT_PATH: path = "", GITHUB_EVENT_NAME: name = "" } = process.env;
  const { pull_request: pull, merge_group: group } =
    attempt(() => Event.parse(JSON.parse(readFileSync(path, "utf8")))) ?? {};
  if (pull) return { base: pull.base.sha, head: pull.head.sha };
  if (group) return { base: group.base_sha, head: group.head_sha };
  if (!/^(?:pull_request|merge_group)/.test(name)) return undefined;
  throw new InputError("bad_event", `The ${name} event names no base and head. Check GITHUB_EVENT_PATH.`);
}

function fetch(git: Git, args: readonly string[]): void {
  if (attempt(() => git(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...args])) !== undefined) return;
  throw new InputError(
    "no_base",
    'The checkout lacks the base branch, and it could not be fetched. Give actions/checkout "fetch-depth: 0".',
  );
}
