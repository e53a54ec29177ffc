import * as z from "zod";
import { messageOf } from "../../errors.js";
import { git } from "../../repo/git.js";
import { cleanPath, defineTool, filesUnder, refusal, type ToolContext, textWithin } from "./tool.js";

const MAX_FILES = 200;

// No colon, which would name a file's content, and no leading dash, which would be an option.
const Revision = z.string().regex(/^\w[\w./~^-]{0,200}$/, "expected a commit, branch or tag, such as HEAD~3");
const Path = z.string().nullish().describe("A file or folder. Leave out for the whole project.");

export const gitLog = defineTool(
  "git_log",
  "Lists the latest commits, newest first.",
  z.object({ path: Path, count: z.int().min(1).max(200).nullish().describe("How many. Leave out for 20.") }),
  ({ path, count }, context) =>
    reading(context, cleanPath(path), (run, folder) =>
      run("log", `-${count ?? 20}`, "--no-show-signature", "--date=short", "--format=%h %ad %an: %s", "--", folder),
    ),
);

export const gitDiff = defineTool(
  "git_diff",
  "Shows what changed between two commits, or since one.",
  z.object({
    from: Revision.nullish().describe("Leave out for HEAD."),
    to: Revision.nullish().describe("Leave out for the files as they are now."),
    path: Path,
  }),
  ({ from, to, path }, context) =>
    reading(context, cleanPath(path), async (run, folder) => {
      const commits = [from ?? "HEAD", ...(to ? [to] : [])].map((revision) => `${revision}^{commit}`);
      const diff = (...args: string[]) =>
        run(
          "diff",
          "--no-ext-diff",
          "--no-textconv",
          "--ignore-submodules",
          "--no-renames",
          "--no-color",
          "--relative",
          ...commits,
          ...args,
        );
      const changed = (await diff("--name-only", "-z", "--", folder)).split("\0").filter(Boolean);
      // History is shown only of files that could be read today, so a secret that was once committed stays unseen.
      const shown = new Set(changed.filter((file) => context.repo.has(file)).slice(0, MAX_FILES));
      const others = changed.filter((file) => !shown.has(file));
      const note =
        others.length > 0 ? `Also changed or deleted, and not shown: ${others.slice(0, 50).join(", ")}\n` : "";
      return note + (shown.size > 0 ? await diff("--", ...shown) : "");
    }),
);

type Git = (...args: string[]) => Promise<string>;

async function reading(
  { repo, job, allowance }: ToolContext,
  path: string,
  read: (run: Git, folder: string) => Promise<string>,
) {
  if (path !== "" && filesUnder(repo, path).length === 0) return refusal(repo, path);
  try {
    return (
      textWithin(await read((...args) => git(repo.root, args, job.run.signal), path || "."), allowance) || "Nothing."
    );
  } catch (error) {
    job.run.signal.throwIfAborted();
    return `Error: ${/^(?:fatal|error|warning): (.*)/m.exec(messageOf(error))?.[1] ?? "git could not be run"}`;
  }
}
