import { join, resolve } from "node:path";
import { distrustProject, trustProject } from "../src/config/trust.js";
import { attempt, InputError } from "../src/errors.js";
import { operations } from "../src/ops/table.js";
import { relativePath } from "../src/repo/repo.js";
import type { Document } from "../src/spec/document.js";
import { readBaseline } from "../src/swarm/baseline-file.js";
import { type Invocation, openProject } from "../src/swarm/project.js";
import { loadRequirements } from "../src/swarm/requirements.js";
import type { Result } from "../src/swarm/result.js";
import { checkRoles } from "../src/swarm/scene.js";
import { Team } from "../src/swarm/team.js";
import { readText, realPath } from "../src/text/file.js";
import type { Say } from "../src/text/locale.js";
import { type Comment, commentsIn, disarmNew } from "./comments.js";
import { type Commits, commitsOf } from "./commits.js";
import { Copy, linkFault } from "./copy.js";
import { gitIn, LINK, type Tree, treeOf } from "./git.js";
import type { Inputs } from "./inputs.js";
import { removedDocuments, statementsOf } from "./removals.js";
import { differing, settingsIn, withSettings } from "./settings.js";

export interface Judgement {
  readonly result: Result;
  readonly report: string;
  readonly say: Say;
  readonly commits: Commits;
  readonly prefix: string;
  /** The pull request's edits of the settings, and its new comments, which did not count. */
  readonly setAside: { readonly settings: readonly string[]; readonly comments: readonly Comment[] };
  /** Why its own settings would stop every review once merged. */
  readonly broken: string | undefined;
  readonly removed: readonly string[];
  /** How many stories and requirements fewer there are. */
  readonly fewer: number;
}

/** Reviews the checked-out commit in a copy under `scratch`, with the base branch's settings laid over its own. */
export async function judge(inputs: Inputs, scratch: string): Promise<Judgement> {
  const { git, prefix, objects } = checkoutOf(inputs.path);
  const commits = commitsOf(git);
  const { head, base = head, fork = head } = commits;
  const place = { ...inputs, prefix };
  const [now, before] = [treeOf(git, head), treeOf(git, fork)];
  const ownSettings = () => settingsIn(git, head, now, place);
  const isGuarded = commits.base !== undefined && !inputs.isTrusted;
  const settings = isGuarded ? settingsIn(git, base, base === fork ? before : treeOf(git, base), place) : ownSettings();

  const copy = new Copy(join(scratch, "copy"), prefix, { objects, at: fork });
  const { root } = copy;
  const invocation: Invocation = { root, model: inputs.key ? inputs.model : false, warn() {} };
  const editedIn = (tree: Tree) =>
    differing(before, now)
      .filter((path) => path.startsWith(prefix) && tree.has(path) && tree.get(path)?.mode !== LINK)
      .map((path) => path.slice(prefix.length));

  let [edited, broken]: [string[], string | undefined] = [[], undefined];
  if (isGuarded) {
    try {
      const own = ownSettings();
      edited = differing(base === fork ? settings : (attempt(() => settingsIn(git, fork, before, place)) ?? own), own);
      if (edited.length > 0) {
        copy.show(own);
        checkSettings(invocation);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      broken = error.message;
    }
    copy.show(withSettings(before, settings, prefix));
  }
  const earlier = isGuarded && {
    documents: await documentsOf(invocation),
    comments: commentsIn(root, editedIn(before)),
  };

  copy.show(withSettings(now, settings, prefix));
  const comments = earlier ? disarmNew(root, editedIn(now), earlier.comments) : [];
  const [was, is] = earlier ? [earlier.documents, await documentsOf(invocation)] : [[], []];
  const since = inputs.scope === "changes" ? commits.fork : undefined;
  const result = await review(invocation, since);
  return {
    result,
    report: readText(join(root, ".work/07_review_unified.md"), "the report", Number.POSITIVE_INFINITY),
    say: openProject(invocation).say,
    commits,
    prefix,
    setAside: { settings: edited, comments },
    broken,
    removed: removedDocuments(was, is),
    fewer: was.flatMap(statementsOf).length - is.flatMap(statementsOf).length,
  };
}

function checkoutOf(path: string) {
  const folder = resolve(realPath(process.env.GITHUB_WORKSPACE ?? "."), path);
  const real = attempt(() => realPath(folder));
  if (real === undefined) throw new InputError("not_found", `${path} is not in the workspace. Check the input "path".`);
  if (real !== folder) throw linkFault(path);
  const git = gitIn(folder);
  const [top = "", objects = ""] = git(["rev-parse", "--show-toplevel", "--git-path", "objects"]).split("\n");
  const inner = relativePath(realPath(top), realPath(folder));
  return { git, prefix: inner && `${inner}/`, objects: resolve(folder, objects) };
}

function checkSettings(invocation: Invocation): void {
  const project = openProject(invocation);
  checkRoles(project, new Team(project));
  readBaseline(project.work);
}

async function documentsOf(invocation: Invocation): Promise<readonly Document[]> {
  const project = openProject(invocation);
  return (await loadRequirements({ ...project, repo: project.work.openRepo() }, [])).documents;
}

/** The settings are those that the maintainers merged, so they may name a model and raise a cap. */
async function review(invocation: Invocation, since: string | undefined): Promise<Result> {
  trustProject(invocation.root);
  try {
    return await operations.review.call(invocation, { files: [], since });
  } finally {
    distrustProject(invocation.root);
  }
}
