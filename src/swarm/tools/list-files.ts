import * as z from "zod";
import { groupBy } from "../../text/collections.js";
import { cleanPath, defineTool, filesUnder, linesWithin, listWithin, refusal } from "./tool.js";

export const listFiles = defineTool(
  "list_files",
  "Lists the project's files under a folder. A large folder is summed up by its subfolders.",
  z.object({ path: z.string().nullish().describe("A folder, relative to the project. Leave out for the root.") }),
  ({ path }, { repo, allowance }) => {
    const folder = cleanPath(path);
    const files = filesUnder(repo, folder);
    return files.length > 0 || folder === "" ? outline(files, allowance) : refusal(repo, folder);
  },
);

/** The files themselves if they fit, or else their folders with counts, as deep as fits. */
export function outline(files: readonly string[], allowance: number): string {
  const toDepth = (depth: number) =>
    [...groupBy(files, (path) => path.split("/", depth).join("/"))].map(([start, inside]) =>
      inside.length === 1 ? inside[0] : `${start}/ (${inside.length} files)`,
    );
  const fits = (lines: readonly string[]) => linesWithin(lines, allowance).length === lines.length;
  if (fits(files)) return files.join("\n");
  let lines = toDepth(1);
  for (let depth = 2; depth <= 12; depth++) {
    const deeper = toDepth(depth);
    if (!fits(deeper) && lines.length > 1) break;
    lines = deeper;
  }
  return listWithin(lines, allowance);
}
